"""A fragment as `set` commands."""

from collections.abc import Iterator

from ...model.vlans import Vlans, spans
from ...switch.config import Interface
from ...switch.fragment import Fragment
from .baseline import is_modelled
from .bridge import DEVICE_COUNT, Bridge
from .gateways import our_statements
from .overlay_commands import insertions
from .rails import statements_for
from .reader import STANDARD_MTU
from .secrecy import is_public
from .service import as_line, service_of
from .spelling import numbered_members
from .statements import Statement, leaves, set_lines
from .syntax import MEMBERS, link_settings


def junos_fragment(fragment: Fragment, bridge: Bridge) -> str:
    statements = leaves({*filter(is_public, _statements(fragment, bridge)), *_switch_wide(fragment, bridge)})
    lines = [*set_lines(statements), *insertions(statements, bridge), *(f"# {note}" for note in fragment.notes)]
    return "".join(f"{line}\n" for line in lines)


def _statements(fragment: Fragment, bridge: Bridge) -> Iterator[Statement]:
    for vlan, name in fragment.vlans.items():
        # One that comes from a list of IDs is the network team's.
        if vlan not in bridge.vlans or bridge.index.value(*bridge.vlan_root(name), "vlan-id") == str(vlan):
            yield (*bridge.vlan_root(name), "vlan-id", str(vlan))
    yield from (statement for each in (*fragment.vrfs, *fragment.vnis) for statement in each.syntax)
    yield from (statement for each in fragment.gateways for statement in our_statements(each))
    yield from (statement for each in fragment.interfaces for statement in _of_interface(each))
    for port in fragment.marked:
        yield ("interfaces", port.name, "description", port.description)
        yield from [] if port.enabled else [("interfaces", port.name, "disable")]
    yield from (statement for port, vlans in fragment.additions for statement in _members(port, vlans))


def _switch_wide(fragment: Fragment, bridge: Bridge) -> Iterator[Statement]:
    if any((each.mtu or 0) > STANDARD_MTU for each in fragment.gateways):
        yield from ((*option.split(), value) for option, value in fragment.options.items())
    # A switch that has gone back may lack some of them.
    if numbers := [int(each.name.removeprefix("ae")) for each in fragment.interfaces if each.is_channel]:
        yield (*DEVICE_COUNT, str(max(bridge.device_count, max(numbers) + 1)))


def _of_interface(interface: Interface) -> Iterator[Statement]:
    name, syntax = interface.name, interface.syntax
    others = set(link_settings(name, syntax.own))
    for statement in syntax.own:
        text = " ".join(statement[2:])
        if text in interface.lines or (statement not in others and (statement[0] != "interfaces" or is_modelled(text))):
            yield statement
    yield from statements_for(name, interface.routing) if interface.routing else ()
    yield from (each for each in service_of(name, syntax.mentions) if as_line(each) in interface.lines)


def _members(uplink: Interface, vlans: Vlans) -> Iterator[Statement]:
    """We add a VLAN only by its number, so one that the uplink has in any other way is not ours."""
    return (("interfaces", uplink.name, *MEMBERS, span) for span in spans(vlans & numbered_members(uplink.syntax.own)))
