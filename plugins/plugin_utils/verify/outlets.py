"""Whether a switch can take a server's traffic any further."""

from ..base.codes import Code
from ..model.vlans import format_vlans
from ..switch.config import Interface, Status
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_uplink
from ..switch.resolve.ownership import is_free
from ..switch.result import Outlet


def uplinks_of(facts: SwitchFacts) -> list[Interface]:
    """Its uplinks and its peer link. A port-channel stands for its members."""
    config = facts.config
    uplinks = [each for each in config.interfaces.values() if not each.parent and is_uplink(facts, config, each)]
    # A glob also takes in the spare ports beside the uplinks.
    return [each for each in uplinks if each.barred or not is_free(facts, each)] or uplinks


def outlet_of(facts: SwitchFacts, status: Status) -> Outlet:
    config, uplinks = facts.config, uplinks_of(facts)
    live = [each for each in uplinks if _may_be_up(facts, status, each)]
    outward = [each for each in live if not each.is_peer_link]
    vlans = None
    if outward and all(each.switching or each.is_unaddressed for each in live):
        carried = (vlan for each in live if each.switching for vlan in each.switching.vlans)
        vlans = format_vlans({*carried, *config.gateways, *(config.vlans_with_vni or ()), facts.dialect.default_vlan})
    return Outlet(
        is_cut_off=not outward and any(not each.is_peer_link for each in uplinks),
        has_peer_link=any(each.is_peer_link for each in live),
        pair=pair_of(facts),
        vlans=vlans,
        is_switching=not any(fault.code is Code.NOT_SWITCHING for fault in status.faults),
    )


def pair_of(facts: SwitchFacts) -> str | None:
    """A name that is the same on both switches of an entry in rackwire_switch_pairs."""
    names = facts.settings.identity.names
    return next((f"{pair.first} {pair.second}" for pair in facts.settings.pairs if pair.names & names), None)


def _may_be_up(facts: SwitchFacts, status: Status, uplink: Interface) -> bool:
    """A table that could not be read blames no port."""
    ports = facts.config.members(uplink.name) if uplink.is_channel else [uplink]
    tables = [status.up, status.bundled] if uplink.is_channel else [status.up]
    names = (port.name for port in ports if uplink.enabled and port.enabled and port.name not in status.states)
    return any(all(table is None or name in table for table in tables) for name in names)
