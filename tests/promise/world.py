"""The site as it really is, and what Ironic and the inventory say of it once the outstanding mistakes are laid over."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from itertools import count

from tests.lab.models import models_that_can
from tests.promise.clock import DAY, HOUR, Clock
from tests.promise.gpus import RAILS, Gpu, add_rails
from tests.promise.ironic import KINDS
from tests.promise.servers import PHASE_VLANS, PROVISIONING, RENTED_VLANS, SHARED_VLAN, Cable, Customs, Need, Server
from tests.promise.switches import Leaf

API_VLANS = (20, 22)
CONTROL_VLAN = 30
# Those that the network team creates beforehand, on some switches.
READY_VLANS = sorted({*PHASE_VLANS.values(), *API_VLANS, CONTROL_VLAN, SHARED_VLAN, *RENTED_VLANS})
PORTS_IN_USE = 20
_FIRST_RAIL_PORT, _FIRST_BMC_PORT = 33, 41
# Each network's subnets, by the start of their addresses on a segment.
_PREFIXES = {"ctl": ("10.1.{}.",), "api": ("10.2.{}.", "fd00:2:{}::")}


@dataclass(eq=False)
class Mistake:
    """Something that is wrong until it is mended. It never alters the truth, so to mend it is to forget it."""

    kind: str
    description: str
    edit_records: Callable | None = None
    edit_variables: Callable | None = None  # is given the variables by host, with the shared ones under "all"
    down: str | None = None  # a switch that is out of reach
    swapped: tuple = ()  # two switches, each of which has the other's address
    must_be_named: Callable | None = None  # gives the word, if any, that an error must now have
    mend: Callable | None = None  # for one that was made on a switch, and so is not mended by being forgotten


@dataclass(frozen=True)
class Address:
    """One that a server holds, with the gateway that it sends to."""

    network: str
    address: str
    gateway: str


@dataclass(frozen=True)
class Tenancy:
    """The last deployment that a run has served on a switch port."""

    server: Server
    deployment: int
    tenant: str
    vlans: frozenset
    former: "Tenancy | None" = None  # of the tenant before this one


class World:
    has_evpn = False

    def __init__(self, random):
        self.clock = Clock()
        self.customs = Customs(
            tenant_field=random.choice(["lessee", "lessee", "lessee", "owner", None]),
            has_instances=random.random() < 0.5,
            clears_lessee=random.random() < 0.5,
            has_owners=random.random() < 0.5,
        )
        self._nic_numbers = count(1)
        self._server_numbers = count(1)
        self.leaves = {leaf.name: leaf for leaf in self._draw_leaves(random)}
        self.segments = sorted({leaf.segment for leaf in self.leaves.values()})
        # Deployed nodes often stay on the VLAN that they were provisioned on.
        control_vlan = random.choice([CONTROL_VLAN, PROVISIONING])
        self.vlans = {segment: {"ctl": control_vlan, "api": API_VLANS[0]} for segment in self.segments}
        self.subports = random.choice([["api"], ["api"], []])
        self.api_options = {}
        self.servers = []
        self.gpus = []  # the rules for rails and for quarantines judge these
        self.has_residents = False  # its GPU servers and BMCs stay from one step to the next
        self.bmcs = {}  # by Server, the Cable of its BMC, which is none of its `cables`
        self.mistakes = []
        self.tenancies = {}  # by Leaf and port
        self.disputed_vlans = set()  # a mistake gave them to a tenant that does not rent them
        self.changes = {}  # by ID, the cabled ports whose forwarding each changed
        self.abandoned_holds = []  # (Cable, VLANs) of quarantined servers that have been deleted
        self.keeps_fragments = False
        self.past_records = []  # what Ironic held at earlier moments, for old exports
        # What has happened since the last run that set everything right, beyond ordinary life.
        self.unusual_events = set()
        self.interruptions = set()

    def __str__(self):
        return f"{self.customs}: {', '.join(leaf.description for leaf in self.leaves.values())}"

    def add_server(self, leaves, random, *, has_spare=False, **options):
        """Rack a server with one cable to each of these leaves, or return None if they have no room."""
        if any(len(self.free_ports(leaf)) < len(leaves) for leaf in leaves):
            return None
        server = Server(next(self._server_numbers), [], created_at=self.clock.advance(0) - 90 * DAY, **options)
        self.set_state(server, server.state)
        self.servers.append(server)
        for leaf in leaves:
            server.cables.append(Cable(next(self._nic_numbers), leaf, random.choice(self.free_ports(leaf)[:4])))
        server.cables[-1].is_spare = has_spare
        return server

    def add_gpu(self, leaves):
        """Rack a server with a rail to each of these leaves."""
        slot, created_at = len(self.gpus), self.clock.advance(0) - 90 * DAY
        gpu = Gpu(next(self._server_numbers), [], created_at=created_at, slot=slot, in_vrf=self.has_evpn)
        for number, leaf in enumerate(leaves, start=_FIRST_RAIL_PORT + RAILS * slot):
            gpu.cables.append(Cable(next(self._nic_numbers), leaf, leaf.model.port(number)))
        self.set_state(gpu, gpu.state)
        self.gpus.append(gpu)
        return gpu

    @property
    def everyone(self):
        return [*self.servers, *self.gpus]

    def rails(self):
        return [(gpu, cable) for gpu in self.gpus for cable in gpu.cables]

    def add_spare_cable(self, server, leaf, port):
        server.cables.append(Cable(next(self._nic_numbers), leaf, port, is_spare=True))

    def add_bmc(self, server, leaf):
        self.bmcs[server] = Cable(next(self._nic_numbers), leaf, leaf.model.port(_FIRST_BMC_PORT + len(self.bmcs)))

    def remove_server(self, server):
        self.servers.remove(server)
        if self.bmcs.pop(server, None):
            self.unusual_events.add("deletion of a BMC")

    def set_state(self, server, state):
        server.state, server.state_since, server.is_staged = state, self.clock.advance(2), False
        if state in ("rescue wait", "service wait"):
            server.settles_at = server.state_since + HOUR

    def let_settle(self, servers):
        """A redeploy within the hour would look like the end of a rescue or a service, as docs/safety.md says."""
        if any(server.settles_at > self.clock.advance(0) for server in servers):
            self.clock.advance(HOUR)
            for server in self.everyone:
                server.is_staged = False

    def replace_switch(self, leaf, without=()):
        """All that was recorded on the old one is gone with it."""
        leaf.replace_switch(without)
        self.tenancies = {place: each for place, each in self.tenancies.items() if place[0] is not leaf}
        self.abandoned_holds = [(cable, vlans) for cable, vlans in self.abandoned_holds if cable.leaf is not leaf]
        if any(cable.leaf is leaf for cable in self.bmcs.values()):
            self.unusual_events.add("new port of a BMC")
        for server, cable in (*self.cables(), *self.rails()):
            if cable.leaf is leaf:
                cable.is_served = False
                # Without the record in Ironic, only a bond gets its quarantine back, from its other half.
                has_other_half = server.is_running and server.is_bonded and len(server.leaves) > 1
                if server.quarantine and not (server.is_quarantined_in_ironic or has_other_half):
                    server.quarantine = "unsure"

    def let_switches_hear_servers(self):
        for leaf in self.leaves.values():
            cables = (cable for server in self.everyone if server.is_running for cable in server.used_cables)
            macs = {cable.port: cable.mac for cable in cables if cable.leaf is leaf} | leaf.strangers
            leaf.switch.learned_macs = {mac: port for port, mac in macs.items()}

    @property
    def is_sound(self):
        """Whether the last run set everything right, and only ordinary life has happened since."""
        return not (self.mistakes or self.unusual_events or self.interruptions)

    @property
    def has_news(self):
        """Whether Ironic has changed since the last run that set everything right."""
        return self.records() != self.past_records[-1]

    @property
    def mistake_kinds(self):
        return {mistake.kind for mistake in self.mistakes}

    def cables(self):
        return [(server, cable) for server in self.servers for cable in server.cables]

    def free_ports(self, leaf):
        taken = {cable.port for _, cable in self.cables() if cable.leaf is leaf}
        taken |= {cable.port for cable, _ in self.abandoned_holds if cable.leaf is leaf}
        return [port for number in range(1, PORTS_IN_USE + 1) if (port := leaf.model.port(number)) not in taken]

    def translates(self, leaf):
        """Whether it can translate a tag to any tenant's VLAN. With VNIs, some models can only on certain hardware."""
        has_vnis = self.has_evpn or (leaf.switch.peer and leaf.model.can("esi_lag"))
        return leaf.model.can("translation") and not (has_vnis and leaf.model.can("esi_lag"))

    def leaves_on(self, segment):
        return [leaf for leaf in self.leaves.values() if leaf.segment == segment]

    def routed_need(self, server):
        vlans = self.vlans[server.segment]
        return Need(vlans["ctl"], frozenset(vlans[name] for name in self.subports), is_bundled=server.is_bonded)

    def addresses_of(self, server):
        if not server.is_routed:
            return []
        # Half of them are in the upper half of their subnet, which a shrunken prefix leaves out.
        host = server.number + (130 if server.number % 2 else 10)
        prefixes = [(name, prefix.format(server.segment)) for name in _PREFIXES for prefix in _PREFIXES[name]]
        return [Address(name, f"{prefix}{host}", f"{prefix}1") for name, prefix in prefixes]

    def true_records(self, server):
        addresses = {}
        for each in self.addresses_of(server):
            addresses.setdefault(each.network, []).append(each.address)
        records = server.records(addresses, self.customs)
        if bmc := self.bmcs.get(server):
            record = {"uuid": bmc.uuid, "address": bmc.mac, "local_link_connection": bmc.link, "category": "bmc"}
            records["ports"].append(records["ports"][0] | record | {"portgroup_uuid": None, "extra": {}})
        return records

    def records(self):
        """What Ironic holds now."""
        each_servers = [self.true_records(server) for server in self.everyone]
        records = {kind: [record for own in each_servers for record in own[kind]] for kind in KINDS}
        for mistake in self.mistakes:
            if mistake.edit_records:
                mistake.edit_records(records)
        return records

    def variables(self):
        """What the inventory says now, by host, with the shared variables under "all"."""
        variables = {"all": self._shared_variables()}
        if self.gpus:
            add_rails(variables["all"], self)
        variables |= {name: self._own_variables(leaf) for name, leaf in self.leaves.items()}
        for mistake in self.mistakes:
            if mistake.edit_variables:
                mistake.edit_variables(variables)
        return variables

    def leaf_reached_as(self, host):
        for mistake in self.mistakes:
            if host in mistake.swapped:
                return self.leaves[next(name for name in mistake.swapped if name != host)]
        return self.leaves[host]

    def is_down(self, leaf):
        return any(mistake.down == leaf.name for mistake in self.mistakes)

    def _shared_variables(self):
        return {
            "rackwire_ironic_cloud": "site",
            **{f"rackwire_{phase}_network": f"access/native_vlan={vlan}" for phase, vlan in PHASE_VLANS.items()},
            "rackwire_allowed_vlans": "9-49,100-399",
            **({"rackwire_shared_vlans": [SHARED_VLAN]} if self.customs.tenant_field else {}),
            "rackwire_denied_ports": [leaf.model.port(47) for leaf in self.leaves.values()],
            "rackwire_switch_pairs": [["pair-a", "pair-b"]],
            "rackwire_manage_gateways": True,
            "rackwire_networks": [self._network("ctl"), self._network("api") | self.api_options],
            "rackwire_profiles": [self._profile("bond"), self._profile("pxe")],
        }

    def _network(self, name):
        subnets = []
        for segment in self.segments:
            for pattern in _PREFIXES[name]:
                prefix = pattern.format(segment)
                version, cidr = (6, f"{prefix}/64") if ":" in prefix else (4, f"{prefix}0/24")
                subnet = {
                    "name": f"{name}_leaf{segment}_v{version}",
                    "segment": f"leaf{segment}",
                    "vlan": self.vlans[segment][name],
                    "cidr": cidr,
                    "gateway_ip": f"{prefix}1",
                }
                subnets.append(subnet)
        return {"name": name, "subnets": subnets}

    def _profile(self, link):
        links = [{"link": link, "network": "ctl", "subports": list(self.subports)}]
        return {"name": f"compute-{link}", "match": f"resource_class == 'compute-{link}'", "links": links}

    def _own_variables(self, leaf):
        variables = {
            "rackwire_switch_id": leaf.chassis_id,
            "rackwire_uplinks": leaf.model.uplink,
            "rackwire_segment": f"leaf{leaf.segment}",
        }
        if leaf.baseline:
            variables["rackwire_port_lines"] = list(leaf.baseline)
        if leaf.port_classes:
            variables["rackwire_port_classes"] = deepcopy(leaf.port_classes)
        if not self.is_gateway(leaf):
            variables["rackwire_manage_gateways"] = False
        neighbours = self.leaves_on(leaf.segment)
        if len(neighbours) > 1 and leaf.model.can("shared_gateways"):
            host = 2 + neighbours.index(leaf)
            prefixes = [pattern.format(leaf.segment) for patterns in _PREFIXES.values() for pattern in patterns]
            variables["rackwire_gateway_addresses"] = [f"{prefix}{host}" for prefix in prefixes]
        return variables

    def is_gateway(self, leaf):
        """Each switch that can is its segment's gateway."""
        return leaf.model.can("gateways" if len(self.leaves_on(leaf.segment)) == 1 else "shared_gateways")

    def _draw_leaves(self, random):
        """Two switches on their own, which may share a segment, and a pair."""
        first = random.choice(models_that_can("gateways"))
        second = random.choice([first, *random.choices(models_that_can(), k=2)])
        paired = random.choice(models_that_can("gateways", "pairs"))
        may_share = second.can("shared_gateways") and first.gateway_protocol == second.gateway_protocol
        leaves = [
            Leaf("tor-1", 1, first, 1, timed_commit=random.random() < 0.5),
            Leaf(
                "tor-2",
                2,
                second,
                random.choice([1 if may_share else 2, 2]),
                timed_commit=random.random() < 0.5,
                vlans=READY_VLANS,
            ),
            Leaf("pair-a", 3, paired, 3, pair_vlans=READY_VLANS),
            Leaf("pair-b", 4, paired, 3, pair_vlans=READY_VLANS),
        ]
        leaves[2].switch.pair_with(leaves[3].switch)
        return leaves
