"""The site's simulated switches: how each model starts, and snapshots of what a switch forwards."""

import re
from dataclasses import dataclass, replace

from tests.lab.fabric import join
from tests.lab.leaves import OWN_VLAN, OWN_VRF
from tests.lab.overlay import Overlay
from tests.lab.switch import Neighbour
from tests.promise.servers import JUMBO

UPLINK_VLAN = 50


@dataclass(frozen=True)
class Snapshot:
    ports: dict
    gateways: dict
    vlans: set
    running: str
    saved: str
    overlay: Overlay
    peer_link_vlans: frozenset
    routed: dict

    def view_of(self, kind, key):
        """A VLAN's VNI or gateway, a routed port, or a VRF. A switch may pick the VLAN of an L3 VNI anew by itself.

        So it may the RD of a VRF, unless its configuration spells that out.
        """
        vrfs = {
            name: replace(each, vlan=None) for name, each in self.overlay.vrfs.items() if each.vlan not in self.vlans
        }
        views = {"VRF": self.overlay.vrfs | vrfs, "VNI": self.overlay.vlans, "gateway": self.gateways}
        view = (views | {"routed port": self.routed})[kind].get(key)
        is_picked = kind == "VRF" and view and view.rd and not re.search(rf"{re.escape(view.rd)}\b", self.running)
        return replace(view, rd=None) if is_picked else view

    def has_line(self, port, line):
        """Whether the port or its port-channel has this line, after its name or indented below it."""
        names = "|".join(re.escape(name) for name in (port, self.ports[port].channel) if name)
        stanzas = re.findall(rf"^\S.* (?:{names})(?: .*)?$(?:\n .*)*", self.running, re.MULTILINE)
        return any(each.endswith(f" {line}") for stanza in stanzas for each in stanza.splitlines())


class Leaf:
    """A lab switch, and its place at the site. `model` is a Profile of the lab."""

    def __init__(self, name, number, model, segment, *, timed_commit=False, pair_vlans=(), vlans=(), evpn=None):
        """`evpn` makes it a VTEP, and has the keywords for the model's `evpn_leaf`."""
        self.name = name
        self.number = number
        self.model = model
        self.segment = segment
        self.chassis_id = f"00:1b:54:aa:00:{number:02x}"
        timer_setup = model.timer_setup() if timed_commit else ""
        # Without a peer link, a pair shares its VLANs by their VNIs, which a leaf's are left to get.
        shared = pair_vlans if evpn is None or model.can("peer_link") else ()
        pair_setup = model.pair_setup(*shared, side=(number + 1) % 2) if pair_vlans else ""
        self.has_timer = model.can("timed_commit") or bool(timer_setup)
        self._day_zero = _starting_config(model) + timer_setup + pair_setup + (model.vlans(*vlans) if vlans else "")
        self.evpn = evpn
        if evpn is not None:
            place = {"index": (number + 1) // 2, "side": (number + 1) % 2} if pair_vlans else {"index": 100 + number}
            self.evpn = place | evpn
        # Some snippets name a VLAN as the lab would have, which is not as the collection names its own.
        self.has_own_vlans = bool(vlans or pair_vlans or self.evpn)
        self.later_setup = ""  # the network team's too, so that a replacement gets it
        self.switch = self._new_switch()
        self.made_by_hand = self.precedents()  # each is a kind and a key, as for `Snapshot.view_of`
        self.first_mtu = self.switch.ports()[self.model.port(1)].mtu
        # Of the last run that changed it without trouble: each kind of command, and those from the first change on.
        self.usual_commands = []
        self.usual_commands_after_change = []
        self.strangers = {}  # by port: the MAC of a server that Ironic does not know to be there
        self.baseline = []  # its rackwire_port_lines
        self.port_classes = []
        self.harmful_lines = set()  # those of them that restart a link or drop traffic
        self.before_interruption = None  # a Snapshot, for as long as a timer may bring it back
        traits = (" with a timed commit" if timer_setup else "") + (f", {evpn.get('style')}" if evpn else "")
        self.description = f"{name} ({model.name}{traits}, segment {segment})"

    def precedents(self):
        return [("VNI", OWN_VLAN), ("gateway", OWN_VLAN), ("VRF", OWN_VRF)] if self.evpn else []

    def starting_config(self, without=()):
        """All that the network team configures, less these prerequisites of EVPN."""
        evpn = self.model.evpn_leaf(**self.evpn | ({"without": without} if without else {})) if self.evpn else ""
        return self._day_zero + evpn + self.later_setup

    def _new_switch(self, without=(), **options):
        config = self.starting_config(without)
        switch = self.model.switch(hostname=self.name, config=config, chassis_id=self.chassis_id, **options)
        _name_vrfs_as_the_inventory_does(switch, self.model)
        switch.neighbours[self.model.uplink] = Neighbour(
            "00:1b:54:ff:00:01", f"Ethernet{self.number}", "spine-1", capabilities=frozenset({"bridge", "router"})
        )
        return switch

    def replace_switch(self, without=(), **options):
        """Put a new switch in its place, with only what the network team configures, less these prerequisites."""
        old, self.switch, self.before_interruption = self.switch, self._new_switch(without, **options), None
        self.made_by_hand = self.precedents()
        if old.peer:
            self.switch.pair_with(old.peer)
        if old.joined:
            old.joined.remove(old)
            join(self.switch, *old.joined)

    def snapshot(self):
        switch = self.switch
        forwarding = switch.ports(), switch.gateways(), switch.vlans()
        fabric = (switch.overlay(), switch.peer_link_vlans()) if self.evpn else (Overlay(), frozenset())
        return Snapshot(*forwarding, switch.running_config(), switch.saved_config(), *fabric, switch.routed_ports())

    def has_any(self, kind, key, vni):
        """Whether it has that VRF or a VNI for that VLAN, or uses this VNI for anything."""
        state = self.snapshot()
        views = (*state.overlay.vlans.values(), *state.overlay.vrfs.values())
        return bool(state.view_of(kind, key)) or vni in {view.vni for view in views}

    def let_timers_run_out(self):
        self.switch.wait(3 * 3600)
        self.before_interruption = None


def _name_vrfs_as_the_inventory_does(switch, model):
    """Where a family wants a prefix before a VRF's name, the switch's views get the names without it."""
    if not (prefix := model.vrf_name("x").removesuffix("x")):
        return

    def renaming(views):
        return lambda: {
            key: replace(each, vrf=each.vrf and each.vrf.removeprefix(prefix)) for key, each in views().items()
        }

    def overlay(view=switch.overlay):
        return replace(view(), vrfs={name.removeprefix(prefix): each for name, each in view().vrfs.items()})

    switch.overlay, switch.gateways, switch.routed_ports = (
        overlay,
        renaming(switch.gateways),
        renaming(switch.routed_ports),
    )


def _starting_config(model):
    """Routing, LLDP, and an uplink that is a trunk with jumbo frames."""
    config = model.routing() + model.jumbo_frames() + model.lldp() + model.vlans(UPLINK_VLAN)
    config += model.trunk_port(model.uplink, None, UPLINK_VLAN)
    if model.can("port_mtu"):
        config += model.mtu(model.uplink, JUMBO)
    return config
