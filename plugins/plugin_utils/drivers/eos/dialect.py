"""What an EOS switch can be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.routing import Routing
from ...model.vlans import DEFAULT_VLAN, Vlans
from ...switch.config import ExpressedGateway, Interface, SwitchConfig, WantedInterface
from ...switch.driver import require_room
from ..cli.baseline import with_lines
from ..cli.dialect import CliDialect
from ..cli.gateways import ROUTING
from ..cli.ports import parked_vlan, port_spans, with_channel_group, with_settings, with_switching
from ..cli.routing import as_routed, as_switched, for_its_layer, routing_of
from ..cli.settings import ALLOWED_VLANS, MTU, SWITCHED
from ..cli.stanza import PortTable, Stanza
from ..cli.translation import keeps_tags, with_tags
from .gateways import GRAMMAR, LARGEST_MTU, express_gateway
from .overlay import EosOverlay
from .platform import INDIVIDUAL_FALLBACK, Platform
from .ports import (
    CHANNEL,
    LONGEST_DESCRIPTION,
    MAPPINGS,
    NO_NATIVE_VLAN,
    PARKED_IN_STYLE,
    PORTFAST,
    TABLE,
    VLAN_ROWS,
    interface_of,
)
from .translation import TranslationTrial, with_seals

_HIGHEST_NUMBER = 2000  # of a port-channel and of an MLAG, on every release
_MOST_MEMBERS = 16  # on the smallest models


@dataclass(frozen=True)
class EosDialect(CliDialect):
    channel_prefix = CHANNEL
    longest_description = LONGEST_DESCRIPTION
    svi_grammar = GRAMMAR
    # A switched port passes frames of this size, whatever its `mtu` says.
    default_mtu = LARGEST_MTU
    channel_numbers = range(1, _HIGHEST_NUMBER + 1)

    platform: Platform
    internal_vlans: Mapping[int, str]  # those that the switch has taken for itself, each with what for
    takes_interface_mtu: bool
    trial: TranslationTrial

    @property
    def table(self) -> PortTable:
        return TABLE

    @property
    def overlay(self) -> EosOverlay:
        return self.platform.overlay

    def shown_table(self, interface: Interface) -> PortTable:
        return self.platform.defaults.as_shown(TABLE, interface.syntax, is_channel=interface.is_channel)

    def interface_of(self, name: str, stanza: Stanza, config: SwitchConfig) -> Interface:
        return interface_of(name, stanza, self.platform.context_of(name))

    def ranges(self, names: list[str]) -> list[str]:
        """Ports with lanes stay single, since a range over those means different things on different models."""
        plain = ",".join(span for _, span in port_spans(name for name in names if "/" not in name))
        return [*([f"Ethernet{plain}"] if plain else []), *(name for name in names if "/" in name)]

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        if user := self.internal_vlans.get(vlan):
            # The switch would give the ID up, and interrupt that port to do so.
            message = f"VLAN {vlan} is missing, and the switch uses that ID internally, for {user}"
            raise Refusal(Code.VLAN_UNAVAILABLE, message, "Use another VLAN, or move `vlan internal order`.")
        return name or ""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        require_room(joining, _MOST_MEMBERS)
        if (wanted.pair_id or 0) > _HIGHEST_NUMBER:
            message = f"{wanted.pair_id} is too high for an MLAG's ID"
            raise Refusal(Code.SWITCH_LIMIT, message, f"Store one up to {_HIGHEST_NUMBER}.")
        current = config.interfaces.get(wanted.name) or self.interface_of(wanted.name, TABLE.blank, config)
        stanza = with_settings(TABLE, current.syntax, wanted)
        stanza = self._with_vlans(stanza, current, wanted, _parked_vlan(wanted, config))
        if not (wanted.parent or keeps_tags(current, wanted)):
            stanza = with_tags(MAPPINGS, stanza, wanted)
            if wanted.translation:
                self.trial.require_passed(wanted)
                stanza = with_seals(stanza, wanted, config, frozenset(self.internal_vlans))
        if not wanted.is_channel and (wanted.parent, wanted.aggregation) != (current.parent, current.aggregation):
            stanza = with_channel_group(stanza, wanted, CHANNEL)
        if wanted.switching and (channel := config.interfaces.get(wanted.parent or "")):
            stanza = _falling_back_to(stanza, channel.syntax)
        stanza = (
            self._as_rail(stanza, wanted, wanted.routing, config) if wanted.routing else as_switched(stanza, current)
        )
        return self.interface_of(wanted.name, with_lines(TABLE, stanza, current, for_its_layer(TABLE, wanted)), config)

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        return express_gateway(claim, description, config, self.platform, takes_mtu=self.takes_interface_mtu)

    def _as_rail(self, stanza: Stanza, wanted: WantedInterface, routing: Routing, config: SwitchConfig) -> Stanza:
        """Routing is never turned on here: it would join every VLAN that has an address."""
        if routing_of(stanza) != routing and not routing.vrf:
            for line in (ROUTING[each.version] for each in routing.prefixes):
                if line not in config.options:
                    message = f"a rail needs `{line}`, which the switch lacks"
                    raise Refusal(Code.FEATURE_MISSING, message, "Have the network team enable it.")
        mtu = None if wanted.mtu == self.platform.routed_mtu and not stanza[MTU] else wanted.mtu
        if not self.takes_interface_mtu:
            if (mtu or 0) > self.platform.routed_mtu:
                message = f"MTU {mtu} is above the {self.platform.routed_mtu} that all routed ports of this model have"
                raise Refusal(Code.MTU_UNSUPPORTED, message, "Ask for less, or have `interface defaults` raised.")
            mtu = None
        if (mtu or 0) > LARGEST_MTU:
            raise Refusal(Code.MTU_UNSUPPORTED, f"MTU {mtu} is too large for a rail", f"Use at most {LARGEST_MTU}.")
        return as_routed(TABLE, stanza, routing, wanted.lines).having(PORTFAST, None).having(MTU, mtu)

    def _with_vlans(self, stanza: Stanza, current: Interface, wanted: WantedInterface, parked: int) -> Stanza:
        if wanted.parent:
            return _without_vlans(stanza) if wanted.edge or wanted.parent != current.parent else stanza
        if not wanted.switching or (wanted.switching == current.switching and not wanted.edge):
            return stanza
        self._require_ungrouped(wanted.switching.vlans - (current.switching.vlans if current.switching else set()))
        if wanted.switching.extends(current.switching) and not wanted.edge:
            return stanza.having(ALLOWED_VLANS, wanted.switching.vlans)
        return with_switching(stanza, wanted.switching, parked).having(PORTFAST, "edge")

    def _require_ungrouped(self, vlans: Vlans) -> None:
        if grouped := vlans & self.platform.trunk_groups.keys():
            raise self.platform.trunk_groups[min(grouped)].refusal(frozenset({min(grouped)}))


def _parked_vlan(wanted: WantedInterface, config: SwitchConfig) -> int:
    """The native VLAN for a trunk that is to have no untagged one. `tag` serves where it carries each candidate."""
    parked = int(wanted.other_half.removeprefix(PARKED_IN_STYLE)) if wanted.other_half else parked_vlan(wanted, config)
    return NO_NATIVE_VLAN if {parked, DEFAULT_VLAN} <= wanted.vlans else parked


def _without_vlans(member: Stanza) -> Stanza:
    """A member's own VLANs wake when it leaves its port-channel, also if someone takes it out by hand."""
    for row in VLAN_ROWS:
        member = member.having(row, row.default)
    return member.having(SWITCHED, True)


def _falling_back_to(member: Stanza, channel: Stanza) -> Stanza:
    """A member that forwards by its own lines when it hears no LACP must have those of its port-channel."""
    if INDIVIDUAL_FALLBACK in channel.others:
        for row in (*VLAN_ROWS, SWITCHED):
            member = member.having(row, channel[row])
    return member
