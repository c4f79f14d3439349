"""Picks what is ours out of a switch's configuration, for its fragment. It goes by the switch, and not by the run."""

from collections.abc import Iterator
from dataclasses import replace

from ..model.claims import SwitchIntent
from ..model.last_known import LastKnown, highest_revision
from ..model.marker import Marker
from ..model.overlay import bears_our_name
from ..model.states import State
from ..model.switchport import Mode
from ..model.vlans import ALL_VLANS, Vlans, format_vlans, parse_vlans
from .config import Gateway, Interface
from .fragment import Fragment
from .kinds import PORTS
from .overlay import Vni, Vrf
from .resolve.baseline import channel_lines
from .resolve.facts import SwitchFacts
from .resolve.gone_back import Behind
from .resolve.guards import is_uplink
from .states import state_of


def fragment_of(facts: SwitchFacts, intent: SwitchIntent) -> Fragment:
    config, fabric = facts.config, facts.settings.fabric
    interfaces = (config.interfaces[name] for name in PORTS.in_order(config.interfaces))
    marked = [(each, marker) for each in interfaces if (marker := facts.marker(each))]
    ours = [_with_our_lines(facts, each, marker) for each, marker in marked if marker.kind]
    gateways = tuple(each for _, each in sorted(config.gateways.items()) if facts.marker(each))
    vrfs = tuple(each for _, each in sorted(config.vrfs.items()) if facts.has_made(each))
    named = frozenset(vlan for vlan, name in config.vlans.items() if bears_our_name(name, fabric, vlan))
    vlans = named | _needed_vlans(facts, intent, ours) if facts.settings.policy.manage_vlans else named
    of_vrfs = frozenset(each.vlan for each in vrfs if each.vlan)
    return Fragment(
        notes=(),
        vlans={vlan: config.vlans[vlan] for vlan in sorted(vlans - of_vrfs)},
        named_vlans=named,
        vrfs=vrfs,
        vnis=tuple(each for _, each in sorted(config.vnis.items()) if facts.has_made(each)),
        options={key: value for key, value in config.options.items() if key in {g.restarted_by for g in gateways}},
        gateways=gateways,
        interfaces=tuple(sorted(ours, key=lambda each: not each.is_channel)),
        marked=tuple(each for each, marker in marked if not marker.kind),
        additions=tuple(_additions(facts, vlans | of_vrfs)) if facts.settings.policy.manage_vlans else (),
    )


def record_of(facts: SwitchFacts, fragment: Fragment, behind: Behind) -> LastKnown:
    """What the next run is to hold the switch against. For all that is still `behind`, that is what this one did."""
    config, known = facts.config, facts.last_known or LastKnown()
    ports = (*fragment.interfaces, *fragment.marked)
    things: tuple[Interface | Gateway | Vni | Vrf, ...] = (*ports, *fragment.gateways, *fragment.vnis, *fragment.vrfs)
    states = {each.name: state for each in things if (state := state_of(each, config))}
    states |= {each.name: State(each.description, False) for each in fragment.marked if _is_held(facts, each)}
    if any(behind.values()):
        states = {name: each for name, each in states.items() if not (_goes_with_ports(each) or behind.get(name))}
        states |= {name: each for name, each in known.states.items() if name in behind or _goes_with_ports(each)}
    for name in (name for name, state in behind.items() if not state and _is_held(facts, config.interfaces[name])):
        del states[name]
    # A first fragment is later than all that the journal has.
    earlier = max(known.unrevised_holds.values(), default=0) if known.revision is None else known.revision
    revision = max(earlier, highest_revision(states.values()))
    return LastKnown({name: states[name] for name in PORTS.in_order(states)}, revision, format_vlans(fragment.vlans))


def may_lack_peers_vlans(facts: SwitchFacts, intent: SwitchIntent) -> bool:
    """Whether it may have VLANs for its peer's servers, and neither the peer nor an earlier fragment says which."""
    has_earlier = facts.last_known and facts.last_known.revision is not None
    is_paired = facts.shares_vlans_with_peer and bool(facts.settings.pairs)
    return is_paired and not (has_earlier or facts.knowing(intent).peer_side)


def _goes_with_ports(state: State) -> bool:
    return bool(state.overlay) or state.routers is not None or state.members is not None


def _is_held(facts: SwitchFacts, port: Interface) -> bool:
    return bool((marker := facts.marker(port)) and marker.held and not marker.kind)


def _with_our_lines(facts: SwitchFacts, interface: Interface, marker: Marker) -> Interface:
    """A setting of the baseline counts whatever its value, since a new one may be waiting for consent."""
    if not (rules := facts.family.line_rules):
        return replace(interface, lines=())
    baseline = (*facts.settings.baseline(marker.port_class)[0], *channel_lines(facts, marker.port_class))
    settings = set(map(rules.setting, baseline))
    return replace(interface, lines=tuple(line for line in interface.lines if rules.setting(line) in settings))


def _needed_vlans(facts: SwitchFacts, intent: SwitchIntent, ours: list[Interface]) -> Vlans:
    """Those of our ports, gateways and VNIs, and of the peer's ports. Without the peer, all earlier ones stay."""
    config, peer = facts.config, facts.knowing(intent).peer_side
    vlans = {vlan for each in ours if not each.parent for vlan in each.vlans}
    vlans.update(vlan for vlan, each in config.gateways.items() if facts.marker(each))
    vlans.update(vlan for vlan, each in config.vnis.items() if facts.has_made(each))
    if facts.shares_vlans_with_peer:
        vlans.update(*map(parse_vlans, (*peer.local_needs.values(), *peer.needs.values()) if peer else ()))
        if facts.last_known and not (peer and intent.is_for_whole_switch):
            vlans |= parse_vlans(facts.last_known.vlans)
    return frozenset(vlans & config.vlans.keys()) - {facts.dialect.default_vlan}


def _additions(facts: SwitchFacts, vlans: Vlans) -> Iterator[tuple[Interface, Vlans]]:
    for name in PORTS.in_order(facts.config.interfaces):
        port = facts.config.interfaces[name]
        has_list = port.switching and port.switching.mode is Mode.TRUNK and not port.vlans >= ALL_VLANS
        if has_list and not port.parent and port.vlans & vlans and is_uplink(facts, facts.config, port):
            yield port, port.vlans & vlans
