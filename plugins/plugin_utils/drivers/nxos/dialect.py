"""What an NX-OS switch can be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.routing import Routing
from ...model.switchport import Aggregation, Mode
from ...model.vlans import format_vlans
from ...switch.config import ExpressedGateway, Interface, SwitchConfig, WantedInterface
from ...switch.driver import require_room
from ..cli.baseline import with_lines
from ..cli.dialect import CliDialect
from ..cli.ports import parked_vlan, port_spans, with_channel_group, with_settings, with_switching
from ..cli.routing import as_routed, as_switched, for_its_layer, require_nothing_lost
from ..cli.settings import ALLOWED_VLANS, MODE, MTU, SWITCHED
from ..cli.stanza import PortTable, Stanza
from ..cli.translation import keeps_tags
from ..cli.traps import require_untagged
from .gateways import DEFAULT_MTU, GRAMMAR, express_gateway
from .overlay import NxosOverlay
from .platform import HIGHEST_VTP_VLAN, Platform
from .ports import (
    CHANNEL,
    CHANNEL_LINES,
    LINK_LINES,
    LONGEST_DESCRIPTION,
    MAPPINGS,
    PARKED_IN_STYLE,
    PORT_TYPE,
    TABLE,
    interface_of,
)
from .translation import Product, with_mappings

_MOST_MEMBERS = 32
_RANGES_PER_LINE = 8


@dataclass(frozen=True)
class NxosDialect(CliDialect):
    channel_prefix = CHANNEL
    longest_description = LONGEST_DESCRIPTION
    svi_grammar = GRAMMAR
    channel_numbers = range(1, 4097)

    platform: Platform
    product: Product

    @property
    def table(self) -> PortTable:
        if not self.platform.fixed_mtu:
            return TABLE
        return replace(TABLE, restated_on_leaving=tuple(row for row in TABLE.restated_on_leaving if row is not MTU))

    @property
    def default_mtu(self) -> int:
        return self.platform.fixed_mtu or DEFAULT_MTU

    @property
    def overlay(self) -> NxosOverlay:
        return self.platform.overlay

    def shown_table(self, interface: Interface) -> PortTable:
        return self.platform.defaults.as_shown(TABLE, interface.syntax, is_channel=interface.is_channel)

    def interface_of(self, name: str, stanza: Stanza, config: SwitchConfig) -> Interface:
        return interface_of(name, stanza, self.platform.context_of(name))

    def ranges(self, names: list[str]) -> list[str]:
        parts = [stem + span for stem, span in port_spans(names)]
        return [", ".join(parts[at : at + _RANGES_PER_LINE]) for at in range(0, len(parts), _RANGES_PER_LINE)]

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        if vlan in self.platform.reserved_vlans:
            hint = f"Use one outside {format_vlans(self.platform.reserved_vlans - {4095})}."
            raise Refusal(Code.VLAN_UNAVAILABLE, f"the switch reserves VLAN {vlan}", hint)
        if vlan <= HIGHEST_VTP_VLAN:
            for refusal in self.platform.vtp_refusals:
                raise Refusal(refusal.code, f"it needs VLAN {vlan}, and {refusal.message}", refusal.hint)
        return name or ""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        require_room(joining, _MOST_MEMBERS)
        if wanted.aggregation is Aggregation.LACP:
            self.platform.require_feature("lacp", "an LACP port-channel")
        current = config.interfaces.get(wanted.name) or self.interface_of(wanted.name, TABLE.blank, config)
        stanza = with_settings(TABLE, current.syntax, wanted)
        if wanted.switching and not wanted.edge and wanted.switching.extends(current.switching):
            stanza = stanza.having(ALLOWED_VLANS, wanted.switching.vlans)
        elif wanted.switching and (wanted.edge or wanted.switching != current.switching):
            other_half, _, parked = (wanted.other_half or "").partition(PARKED_IN_STYLE)
            stanza = with_switching(stanza, wanted.switching, int(parked or parked_vlan(wanted, config)))
            stanza = stanza.having(PORT_TYPE, _port_type(current, wanted, other_half))
        if not keeps_tags(current, wanted):
            stanza = self._with_tags(stanza, wanted, config)
        stanza = as_switched(stanza, current)
        if wanted.routing:
            stanza, wanted = self._as_rail(stanza, wanted, wanted.routing), for_its_layer(TABLE, wanted)
        elif wanted.mtu != stanza[MTU]:
            stanza = stanza.having(MTU, wanted.mtu if wanted.parent else self._port_mtu(wanted.mtu, stanza[MTU]))
        if joining and not config.members(wanted.name):
            stanza = _taking_lines(stanza, joining[0].syntax)
        if not wanted.is_channel and (wanted.parent, wanted.aggregation) != (current.parent, current.aggregation):
            stanza = with_channel_group(stanza, wanted, CHANNEL)
            stanza = _handing_lines(stanza, current, wanted, config)
        else:
            stanza = with_lines(TABLE, stanza, current, wanted)
        expressed = self.interface_of(wanted.name, stanza, config)
        require_untagged(wanted, expressed, self.platform.native_tagging)
        return expressed

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        return express_gateway(claim, description, config, self.platform)

    def _as_rail(self, stanza: Stanza, wanted: WantedInterface, routing: Routing) -> Stanza:
        """A routed port takes any MTU."""
        routed = as_routed(TABLE, stanza, routing, wanted.lines).having(PORT_TYPE, None)
        if stanza[SWITCHED]:
            require_nothing_lost(TABLE, routed)
        if self.platform.fixed_mtu:
            return routed.having(MTU, self._port_mtu(wanted.mtu, None))
        return routed.having(MTU, None if wanted.mtu == DEFAULT_MTU else wanted.mtu)

    def _with_tags(self, stanza: Stanza, wanted: WantedInterface, config: SwitchConfig) -> Stanza:
        if channel := config.interfaces.get(wanted.parent or ""):
            return MAPPINGS.given(stanza, channel.syntax[MAPPINGS])
        return with_mappings(stanza, wanted, config, self.product)

    def _port_mtu(self, wanted: int | None, current: int | None) -> int | None:
        """A switched port is sure to take only the default and the jumbo MTU. A larger one than asked does no harm."""
        if not wanted or wanted <= self.default_mtu:
            return None
        if self.platform.fixed_mtu:
            message = f"MTU {wanted} is above the {self.default_mtu} that every port of this model has"
            raise Refusal(Code.MTU_UNSUPPORTED, message, "Ask for less, or have its `network-qos` policy raised.")
        if wanted > self.platform.jumbo_mtu:
            message = f"MTU {wanted} is above the switch's `system jumbomtu`"
            raise Refusal(Code.MTU_UNSUPPORTED, message, f"Use at most {self.platform.jumbo_mtu}.")
        return current if current and current > wanted else self.platform.jumbo_mtu


def _port_type(current: Interface, wanted: WantedInterface, other_half: str) -> str | None:
    """A member's has no effect. A vPC keeps its own if it can, since one half goes down while the two differ."""
    stanza: Stanza = current.syntax
    mode = wanted.switching.mode if wanted.switching else None
    if wanted.parent:
        return stanza[PORT_TYPE] if wanted.parent == current.parent else None
    usual, of_other_mode = ("edge trunk", "edge") if mode is Mode.TRUNK else ("edge", "edge trunk")
    if current.pair_id and stanza[MODE] == mode:
        # A run that is killed just after the line for the mode leaves the other mode's, on this half alone.
        peers_mode, _, peers_type = (wanted.peers_style or "").partition(PARKED_IN_STYLE)[0].partition(" ")
        peer_ends_as_usual = bool(peers_mode) and (peers_mode != mode or peers_type == usual)
        return usual if stanza[PORT_TYPE] == of_other_mode and peer_ends_as_usual else stanza[PORT_TYPE]
    other_mode, _, other_type = other_half.partition(" ")
    if other_mode == mode:
        return other_type or None
    return usual


def _taking_lines(channel: Stanza, first_member: Stanza) -> Stanza:
    """An empty port-channel takes what the first port must share with it, or would lose by joining."""
    lines = channel[CHANNEL_LINES] or first_member[CHANNEL_LINES]
    return channel.having(LINK_LINES, first_member[LINK_LINES]).having(CHANNEL_LINES, lines)


def _handing_lines(port: Stanza, current: Interface, wanted: WantedInterface, config: SwitchConfig) -> Stanza:
    """A port that joins leaves some lines to its port-channel, and one that leaves takes them back.

    The baseline comes before the comparison with the port-channel, and after the lines that come back.
    """
    if not wanted.parent:
        left = config.interfaces.get(current.parent or "")
        port = port.having(CHANNEL_LINES, left.syntax[CHANNEL_LINES]) if left else port
        return with_lines(TABLE, port, current, wanted)
    port = with_lines(TABLE, port, current, wanted)
    channel: Stanza = config.interfaces[wanted.parent].syntax
    if differing := (port[LINK_LINES] ^ channel[LINK_LINES]) | (port[CHANNEL_LINES] - channel[CHANNEL_LINES]):
        message = f"it differs from the rest of {wanted.parent} in `{min(differing)}`"
        raise Refusal(Code.MEMBERS_DIFFER, message, "Set that on all of the bond's ports, or on none.")
    return port.having(CHANNEL_LINES, frozenset())
