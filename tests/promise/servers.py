"""The truth about each server, and the records that Ironic holds for it when nobody has made a mistake."""

from copy import deepcopy
from dataclasses import dataclass, field
from uuid import UUID

from tests.promise.clock import as_timestamp

IDLE, PROVISIONING, CLEANING, MAINTAINING = 9, 10, 11, 12
PHASE_VLANS = {
    "idle": IDLE,
    "provisioning": PROVISIONING,
    "cleaning": CLEANING,
    "inspection": MAINTAINING,
    "rescuing": MAINTAINING,
    "servicing": MAINTAINING,
}
RUNNING_STATES = ("active", "rescue")
DEPLOYED_STATES = (*RUNNING_STATES, "rescue wait", "service wait")
# The states that show a node to be torn down or in another phase, each with that phase.
PHASES = {
    "available": "idle",
    "deleting": "idle",
    "clean failed": "idle",
    "clean wait": "cleaning",
    "inspect wait": "inspection",
    "wait call-back": "provisioning",
    "rescue wait": "rescuing",
    "service wait": "servicing",
}
TENANT_VLANS = {"red": (100, 102, 104), "green": (200, 202, 204), "blue": (300, 302, 304)}
RENTED_VLANS = frozenset(vlan for vlans in TENANT_VLANS.values() for vlan in vlans)
SHARED_VLAN = 150
# What tenants choose for tags: numbers that mean nothing, or are someone's VLANs.
ANY_TAGS = (70, 71, 72, PROVISIONING, *sorted(RENTED_VLANS), SHARED_VLAN)
BMC_VLAN = 45
JUMBO = 9000
LINK = "link"


def make_uuid(number):
    return str(UUID(int=number << 96 | number))


@dataclass(frozen=True)
class Customs:
    """What a site's Ironic is told of who uses a node."""

    tenant_field: str | None = None  # "lessee", "owner", or None at a site with no tenants
    has_instances: bool = False  # a deploy sets instance_uuid
    clears_lessee: bool = False  # a deploy set the lessee, so the tear-down clears it
    has_owners: bool = False  # leased nodes belong to one of two projects

    def fields(self, server):
        is_in_use = server.state in (*DEPLOYED_STATES, "deleting")
        fields = {"owner": None, "lessee": None, "instance_uuid": None}
        if self.has_instances and is_in_use:
            fields["instance_uuid"] = make_uuid(100_000 + 1000 * server.number + server.deployment)
        if self.tenant_field == "owner":
            fields["owner"] = server.tenant
        elif self.tenant_field == "lessee":
            fields["lessee"] = server.tenant if is_in_use or not self.clears_lessee else None
            fields["owner"] = f"project-{server.number % 2}" if self.has_owners else None
        return fields

    def shows_redeploy(self, server, former_tenant):
        return self.has_instances or (bool(self.tenant_field) and server.tenant != former_tenant)

    def __str__(self):
        tenants = f"tenants by {self.tenant_field}" if self.tenant_field else "no tenants"
        return f"{tenants}, {'with' if self.has_instances else 'no'} instance_uuid"


@dataclass(frozen=True)
class Need:
    """What a server needs of the switch port at the end of a cable."""

    untagged: int | None
    tagged: frozenset = frozenset()
    mtu: int | None = None
    is_bundled: bool = False
    tags: frozenset = frozenset()  # pairs of a tag and a VLAN; one counts while its VLAN is tagged

    @property
    def translation(self):
        return {tag: vlan for tag, vlan in sorted(self.tags) if vlan in self.tagged and tag != vlan}

    @property
    def ways(self):
        """Each tag that it sends, with its VLAN. None is for untagged frames."""
        plain = {vlan: vlan for vlan in sorted(self.tagged - set(self.translation.values()))}
        return ({None: self.untagged} if self.untagged else {}) | plain | self.translation

    @property
    def vlans(self):
        return self.tagged | {self.untagged} - {None}

    @property
    def first_vlan(self):
        return self.untagged or min(self.tagged)

    @property
    def services(self):
        tags = {vlan: tag for tag, vlan in self.translation.items()}
        return _services(self.untagged, self.tagged, tags, self.mtu or 0, self.is_bundled)

    def as_settings(self):
        settings = {"mode": "trunk" if self.tagged else "access", "native_vlan": self.untagged or "none"}
        if self.tagged:
            settings["allowed_vlans"] = sorted(self.tagged)
        if self.translation:
            settings["vlan_translation"] = {str(tag): vlan for tag, vlan in self.translation.items()}
        if self.mtu:
            settings["mtu"] = self.mtu
        if self.is_bundled:
            settings["aggregation_mode"] = "lacp"
        return settings

    def __str__(self):
        return ", ".join(sorted(self.services - {LINK}))


def services_of(port):
    """What a lab switch's port gives the server on it, in the same words as Need.services."""
    if not port.enabled or port.routed:
        return frozenset()
    if port.suspended:
        return frozenset({LINK})
    return _services(port.untagged, port.tagged, port.rewriting.outward, port.mtu, bool(port.channel and port.lacp))


def vlans_passing(port):
    return port.vlans if port.enabled and not (port.routed or port.suspended) else frozenset()


def _services(untagged, tagged, tags, mtu, is_bundled):
    services = {LINK, "bond membership" if is_bundled else "no bond"}
    services.update(
        f"tagged VLAN {vlan} by tag {tags[vlan]}" if vlan in tags else f"tagged VLAN {vlan}" for vlan in tagged
    )
    if untagged:
        services.add(f"untagged VLAN {untagged}")
    if mtu >= JUMBO:
        services.add(f"MTU {JUMBO}")
    return frozenset(services)


@dataclass(eq=False)
class Cable:
    number: int  # of the NIC, from which its UUID and MAC follow
    leaf: object
    port: str
    is_spare: bool = False  # plugged in, but no tenant uses it
    is_served: bool = False  # a run has given this tenant what it needs on this switch port
    told_of: float = 0  # the node's latest change of state that a run on this port has surely seen

    @property
    def uuid(self):
        return make_uuid(self.number)

    @property
    def mac(self):
        return f"52:54:00:00:{self.number.to_bytes(2).hex(':')}"

    @property
    def link(self):
        return {"switch_id": self.leaf.chassis_id, "port_id": self.port, "switch_info": self.leaf.name}

    def __str__(self):
        return f"{self.leaf.name} {self.port}"


@dataclass(eq=False)
class Server:
    number: int
    cables: list
    is_bonded: bool = False
    is_routed: bool = False  # its settings come from a profile, and it holds addresses
    state: str = "available"
    created_at: float = 0
    state_since: float = 0
    deployment: int = 0  # counts its deploys
    alias: str | None = None  # a name in place of the usual one
    has_settings: bool = True  # in Ironic; one that was set up by hand has none until it is imported
    is_staged: bool = False
    settles_at: float = 0  # an hour after a rescue or a service began
    physical_network: str | None = None  # of all its NICs
    written: dict = field(default_factory=dict)  # what runs wrote into `extra`, by the record's UUID
    tenant: str | None = None  # the present one, or the last
    need: Need | None = None  # of that tenant; Ironic keeps it after a tear-down
    ever_needed: set = field(default_factory=set)  # every service that this tenant has needed
    former_vlans: set = field(default_factory=set)  # of tenants who have left
    lingering_tenants: set = field(default_factory=set)  # those whose VLANs no run has yet had to take away
    quarantine: str | None = None  # "held", or "unsure" after a run that failed to impose or lift it
    is_quarantined_in_ironic: bool = False  # the run that imposed it could write there

    @property
    def name(self):
        return self.alias or f"srv-{self.number:02}"

    @property
    def uuid(self):
        return make_uuid(1000 + self.number)

    @property
    def is_running(self):
        return self.state in RUNNING_STATES

    @property
    def is_unproven(self):
        return not self.is_running and self.state not in PHASES

    @property
    def segment(self):
        return self.cables[0].leaf.segment

    @property
    def leaves(self):
        return list(dict.fromkeys(cable.leaf for cable in self.used_cables))

    @property
    def used_cables(self):
        return [cable for cable in self.cables if not cable.is_spare]

    def set_need(self, need):
        self.need = need
        self.ever_needed |= need.services

    def present_need(self, cable):
        """What the cable needs in the server's present state, or None where the manual promises nothing."""
        if self.is_running:
            return None if cable.is_spare else self.need
        if self.is_staged:
            return Need(PROVISIONING)
        return Need(PHASE_VLANS[PHASES[self.state]]) if self.state in PHASES else None

    def records(self, addresses, customs):
        """Its node, ports and portgroups. `addresses` are those that it holds, by network."""
        node = {
            "uuid": self.uuid,
            "name": self.name,
            "provision_state": self.state,
            "provision_updated_at": as_timestamp(self.state_since),
            "created_at": as_timestamp(self.created_at),
            "maintenance": False,
            "driver_info": {},
            "resource_class": f"compute-{'bond' if self.is_bonded else 'pxe'}" if self.is_routed else "general",
            **customs.fields(self),
            "shard": f"shard-{self.number // 2 % 2}",
            "extra": {},
        }
        if addresses:
            node["extra"]["rackwire"] = {"version": 1, "segment": f"leaf{self.segment}", "addresses": addresses}
        has_settings = self.has_settings and self.need and not self.is_routed
        groups = []
        if self.is_bonded:
            group = {
                "uuid": make_uuid(2000 + self.number),
                "node_uuid": self.uuid,
                "name": f"{self.name}-bond0",
                "mode": "802.3ad",
                "standalone_ports_supported": True,
                "extra": {"portchannel": self.need.as_settings()} if has_settings else {},
            }
            groups.append(group)
        ports = []
        for cable in self.cables:
            has_own_settings = has_settings and not self.is_bonded and not cable.is_spare
            port = {
                "uuid": cable.uuid,
                "node_uuid": self.uuid,
                "address": cable.mac,
                "pxe_enabled": cable is self.cables[0],
                "portgroup_uuid": groups[0]["uuid"] if groups else None,
                "local_link_connection": cable.link,
                "extra": {"switchport": self.need.as_settings()} if has_own_settings else {},
            }
            ports.append(port | ({"physical_network": self.physical_network} if self.physical_network else {}))
        for record in (node, *ports, *groups):
            written = self.written.get(record["uuid"], {})
            record["extra"] |= {key: deepcopy(value) for key, value in written.items() if value is not None}
        return {"nodes": [node], "ports": ports, "portgroups": groups}
