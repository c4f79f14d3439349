"""The configuration that the switch is to have, as it grows request by request."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal
from ...model.vlans import Vlans, format_vlans
from ..config import Gateway, Interface, SwitchConfig, WantedInterface
from ..driver import Dialect


@dataclass(frozen=True)
class Reason:
    """Why an interface changes, for the heading of its diff."""

    node: str | None
    purpose: str
    is_uplink: bool = False
    is_forced: bool = False  # it goes ahead even where its node is held back


@dataclass
class Draft:
    dialect: Dialect
    interfaces: dict[str, Interface]
    vlans: dict[int, str]
    gateways: dict[int, Gateway]
    options: dict[str, str]
    may_create_vlans: bool
    reasons: dict[str, Reason] = field(default_factory=dict)
    needed_vlans: Vlans = frozenset()
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def of(cls, config: SwitchConfig, dialect: Dialect, *, may_create_vlans: bool) -> "Draft":
        interfaces, vlans, gateways = dict(config.interfaces), dict(config.vlans), dict(config.gateways)
        return cls(dialect, interfaces, vlans, gateways, dict(config.options), may_create_vlans)

    @property
    def config(self) -> SwitchConfig:
        return SwitchConfig(self.interfaces, self.vlans, self.gateways, self.options)

    def copy(self) -> "Draft":
        return replace(
            self,
            interfaces=dict(self.interfaces),
            vlans=dict(self.vlans),
            gateways=dict(self.gateways),
            options=dict(self.options),
            reasons=dict(self.reasons),
            problems=list(self.problems),
        )

    def express(self, wanted: WantedInterface, joining: Sequence[Interface] = ()) -> Interface:
        return self.dialect.express(wanted, self.config, joining)

    def put(self, wanted: WantedInterface, reason: Reason, joining: Sequence[Interface] = ()) -> None:
        interface = self.express(wanted, joining)
        if not reason.is_uplink:
            _require_all_tagged(wanted, interface)
        self.interfaces[wanted.name] = interface
        self.reasons[wanted.name] = reason

    def shut(self, name: str, description: str, reason: Reason) -> None:
        if (port := self.dialect.shut(name, description, self.config)).enabled:
            raise Refusal(Code.CONFLICTING_CONFIG, "the switch takes no change of it", "Shut it by hand.")
        self.interfaces[name] = port
        self.reasons[name] = reason

    def remove(self, name: str, reason: Reason) -> None:
        del self.interfaces[name]
        self.reasons[name] = reason

    def need(self, vlans: Vlans) -> None:
        """Create those of these VLANs that are missing, and note them all for the uplinks."""
        missing = vlans - self.vlans.keys()
        if missing and not self.may_create_vlans:
            message = f"VLAN {format_vlans(missing)} is missing, and rackwire_manage_vlans is false"
            raise Refusal(Code.VLAN_UNAVAILABLE, message, "Have it created on the switch, or use another VLAN.")
        for vlan in sorted(missing):
            self.vlans[vlan] = self.dialect.new_vlan(vlan, len(self.vlans))
        self.needed_vlans |= vlans


def _require_all_tagged(wanted: WantedInterface, expressed: Interface) -> None:
    """Most switches always have a native VLAN, and leave a trunk without one only by not carrying it."""
    if wanted.switching and wanted.switching.is_all_tagged and expressed.switching and expressed.switching.untagged:
        vlan = expressed.switching.untagged
        message = f"the switch would carry VLAN {vlan} untagged, though the trunk is to have no untagged VLAN"
        raise Refusal(Code.VLAN_UNAVAILABLE, message, f"Leave VLAN {vlan} out, or give the trunk a native VLAN.")
