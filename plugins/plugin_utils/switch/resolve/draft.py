"""The configuration that the switch is to have, as it grows request by request."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, cast

from ...base.codes import Code
from ...base.problems import Problem, Refusal
from ...intent.settings import Settings
from ...model.attributes import differing
from ...model.overlay import vlan_name
from ...model.vlans import Vlans, format_vlans
from ..config import Gateway, Interface, SwitchConfig, WantedInterface
from ..driver import Dialect
from ..kinds import GATEWAYS, KINDS, PORTS, VLANS
from ..kinds.kind import Key, ObjectKind, Thing
from ..traps import carrying_vni_of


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
    config: SwitchConfig  # its mappings of objects are the draft's own, and change with it
    may_create_vlans: bool
    reasons: dict[str, Reason] = field(default_factory=dict)
    needed_vlans: Vlans = frozenset()
    problems: list[Problem] = field(default_factory=list)
    signs_vlans_as: str | None = None  # the fabric, if new VLANs get the name that shows them to be its own
    extended: Vlans = frozenset()  # those that have been given all that the inventory asks for them

    @classmethod
    def of(cls, config: SwitchConfig, dialect: Dialect, settings: Settings) -> "Draft":
        """To name a VLAN takes two more lines, so that is done only where something may come of it."""
        signs = settings.policy.prune_vlans or settings.asks_for_vnis or settings.fragment_dir
        return cls(
            dialect, _copied(config), settings.policy.manage_vlans, signs_vlans_as=settings.fabric if signs else None
        )

    def of_kind(self, kind: ObjectKind[Key, Thing]) -> dict[Key, Thing]:
        return cast(dict[Key, Thing], kind.of(self.config))

    @property
    def interfaces(self) -> dict[str, Interface]:
        return self.of_kind(PORTS)

    @property
    def gateways(self) -> dict[int, Gateway]:
        return self.of_kind(GATEWAYS)

    def copy(self) -> "Draft":
        return replace(self, config=_copied(self.config), reasons=dict(self.reasons), problems=list(self.problems))

    @contextmanager
    def whole_or_not(self) -> Iterator[None]:
        """Take back what the block has written, if it raises Refusal."""
        earlier = self.copy()
        try:
            yield
        except Refusal:
            vars(self).update(vars(earlier))
            raise

    def express(self, wanted: WantedInterface, joining: Sequence[Interface] = ()) -> Interface:
        return self.dialect.express(wanted, self.config, joining)

    def put(self, wanted: WantedInterface, reason: Reason, joining: Sequence[Interface] = ()) -> None:
        interface = self.express(wanted, joining)
        _require_as_wanted(wanted, interface)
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
        self.create(vlans)
        self.needed_vlans |= vlans

    def create(self, vlans: Vlans) -> None:
        existing = self.of_kind(VLANS)
        missing = vlans - existing.keys()
        if missing and not self.may_create_vlans:
            message = f"VLAN {format_vlans(missing)} is missing, and rackwire_manage_vlans is false"
            raise Refusal(Code.VLAN_UNAVAILABLE, message, "Have it created on the switch, or use another VLAN.")
        for vrf in (each for each in self.config.vrfs.values() if each.vlan in missing):
            raise carrying_vni_of(vrf.table).refusal(frozenset({vrf.vlan or 0}))
        for vlan in sorted(missing):
            name = vlan_name(self.signs_vlans_as, vlan) if self.signs_vlans_as else None
            existing[vlan] = self.dialect.new_vlan(vlan, len(existing), name)


def _copied(config: SwitchConfig) -> SwitchConfig:
    objects: dict[str, Any] = {kind.field: dict(kind.of(config)) for kind in KINDS}
    return replace(config, **objects)


def _require_as_wanted(wanted: WantedInterface, expressed: Interface) -> None:
    """A dialect that does not know an attribute passes over it, which must not look like success."""
    for attribute in differing(wanted, expressed):
        if not attribute.may_be_restated:
            message = f"this kind of switch cannot be given the {attribute.label} {attribute.value_of(wanted)}"
            raise Refusal(Code.SWITCH_LIMIT, message, "Leave that out.")


def _require_all_tagged(wanted: WantedInterface, expressed: Interface) -> None:
    """Most switches always have a native VLAN, and leave a trunk without one only by not carrying it."""
    if wanted.switching and wanted.switching.is_all_tagged and expressed.switching and expressed.switching.untagged:
        vlan = expressed.switching.untagged
        message = f"the switch would carry VLAN {vlan} untagged, though the trunk is to have no untagged VLAN"
        raise Refusal(Code.VLAN_UNAVAILABLE, message, f"Leave VLAN {vlan} out, or give the trunk a native VLAN.")
