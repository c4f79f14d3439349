"""What an IOS switch can be told, and in which lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.switching import Switching
from ...model.switchport import Aggregation, Mode
from ...model.translation import UNTRANSLATED
from ...switch.config import ExpressedGateway, Interface, SwitchConfig, WantedInterface
from ...switch.driver import require_room
from ...switch.fragment import Fragment
from ..cli.baseline import with_lines
from ..cli.dialect import CliDialect
from ..cli.ports import parked_vlan, with_channel_group, with_settings, with_switching
from ..cli.settings import ALLOWED_VLANS, MTU
from ..cli.stanza import PortTable, Stanza
from ..cli.translation import keeps_tags
from ..cli.traps import native_tagging, require_untagged
from .gateways import express_gateway
from .platform import Platform
from .ports import (
    CHANNEL,
    ENCAPSULATION,
    LONGEST_DESCRIPTION,
    NONEGOTIATE,
    PORTFAST,
    interface_of,
    interface_ranges,
    port_table,
)
from .svi import GRAMMAR, VRRP_VERSION
from .translation import require_unmapped, with_mappings
from .vlans import RESERVED_VLANS


@dataclass(frozen=True)
class IosDialect(CliDialect):
    channel_prefix = CHANNEL
    longest_description = LONGEST_DESCRIPTION
    svi_grammar = GRAMMAR

    platform: Platform
    mapping_counts: Mapping[str, int]  # by interface, as it was read

    @property
    def table(self) -> PortTable:
        return port_table(edge_keyword=self.platform.edge_keyword)

    def interface_of(self, name: str, stanza: Stanza, config: SwitchConfig) -> Interface:
        return interface_of(name, stanza, config.options)

    def ranges(self, names: list[str]) -> list[str]:
        return interface_ranges(names)

    @property
    def default_mtu(self) -> int:
        return self.platform.system_mtu

    @property
    def channel_numbers(self) -> range:
        return range(1, self.platform.highest_group + 1)

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        self.platform.vlans.require_creatable(vlan, existing)
        return name or f"VLAN{vlan:04}"

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        require_room(joining, 8 if wanted.aggregation is Aggregation.STATIC else 16)
        current = config.interfaces.get(wanted.name) or interface_of(wanted.name, self.table.blank, config.options)
        if wanted.parent and wanted.switching and (wanted.edge or wanted.translation != current.translation):
            # Only the port-channel has the mappings.
            wanted = replace(wanted, switching=replace(wanted.switching, translation=UNTRANSLATED))
        stanza = with_settings(self.table, current.syntax, wanted)
        if any(port.syntax[NONEGOTIATE] for port in joining) and not config.members(wanted.name):
            stanza = stanza.having(NONEGOTIATE, True)
        if wanted.switching and current.switching and not wanted.edge and wanted.switching.extends(current.switching):
            # A port that negotiates counts its access VLAN too, which its list may leave out on purpose.
            added = wanted.switching.vlans - current.switching.vlans
            stanza = stanza.having(ALLOWED_VLANS, stanza[ALLOWED_VLANS] | added)
        elif wanted.switching and (wanted.edge or wanted.switching != current.switching):
            stanza = self._as_edge_port(stanza, wanted.switching, parked_vlan(wanted, config))
        if not keeps_tags(current, wanted):
            stanza = with_mappings(stanza, wanted, config, self.platform, self.mapping_counts)
        if wanted.mtu != current.mtu:
            stanza = stanza.having(MTU, self._port_mtu(wanted.mtu))
        if not wanted.is_channel and (wanted.parent, wanted.aggregation) != (current.parent, current.aggregation):
            if wanted.parent:
                _require_compatible(stanza, config.interfaces[wanted.parent], wanted.aggregation)
            stanza = with_channel_group(stanza, wanted, CHANNEL)
        expressed = interface_of(wanted.name, with_lines(self.table, stanza, current, wanted), config.options)
        require_untagged(wanted, expressed, native_tagging(config.options))
        return expressed

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        require_unmapped(claim.vlan, config)
        return express_gateway(claim, description, config, self.platform)

    def fragment(self, fragment: Fragment) -> str:
        """A VTP client takes no VLAN, and a shared address needs its version of VRRP."""
        vlans = {} if self.platform.vlans.vtp_mode == "client" else fragment.vlans
        options = {VRRP_VERSION: "v3"} if any(each.syntax.groups for each in fragment.gateways) else {}
        return super().fragment(replace(fragment, vlans=vlans, options=options))

    def _as_edge_port(self, stanza: Stanza, switching: Switching, parked: int) -> Stanza:
        if reserved := [vlan for vlan in RESERVED_VLANS if vlan in switching.vlans]:
            raise Refusal(Code.VLAN_UNAVAILABLE, f"IOS reserves VLAN {reserved[0]}", "Use VLANs outside 1002-1005.")
        stanza = with_switching(stanza, switching, parked)
        if switching.mode is Mode.ACCESS:
            return stanza.having(PORTFAST, "edge")
        if self.platform.needs_encapsulation or stanza[ENCAPSULATION] != ENCAPSULATION.default:
            stanza = stanza.having(ENCAPSULATION, "dot1q")
        return stanza.having(PORTFAST, "trunk")

    def _port_mtu(self, mtu: int | None) -> int | None:
        if mtu is None:
            return None
        system = self.platform.system_mtu
        if not self.platform.has_port_mtu:
            if mtu > system:
                raise Refusal(
                    Code.MTU_UNSUPPORTED,
                    f"MTU {mtu} is above the switch-wide MTU of {system}",
                    "Ask for less, or have the network team raise `system mtu jumbo`, which needs a reload.",
                )
            return None
        mtu = self.platform.port_mtu(mtu)
        return None if mtu == system else mtu


def _require_compatible(port: Stanza, channel: Interface, aggregation: Aggregation | None) -> None:
    """Refuse a port that IOS would suspend, or not let into the port-channel."""
    if port[NONEGOTIATE] != channel.syntax[NONEGOTIATE]:
        raise Refusal(
            Code.MEMBERS_DIFFER,
            f"it differs from the rest of {channel.name} in `switchport nonegotiate`, so it would be suspended",
            "Set that on all of the bond's ports, or on none.",
        )
    usable = None if aggregation is Aggregation.STATIC else "channel-protocol lacp"
    for line in port.others:
        if line.startswith("channel-protocol ") and line != usable:
            message = f"it has `{line}`, so it cannot join {channel.name}"
            raise Refusal(Code.CONFLICTING_CONFIG, message, "Remove that line from the port.")
