"""What is asked of a switch port: by `extra.switchport`, `extra.portchannel` or a phase network."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..base import key_table
from ..base.problems import BadValue, about, quoted
from ..base.values import as_choice, as_int, as_mapping, is_blank, required, unpacked
from .routing import Routing
from .translation import UNTRANSLATED, Translation, parse_retags, require_clear_tags, translation_of
from .vlans import Vlans, parse_vlan, parse_vlans

NO_NATIVE_VLAN = "none"
_NETWORK_EXAMPLE = "Write access/native_vlan=10, trunk/native_vlan=10/allowed_vlans=20-22 or disabled."


class Mode(StrEnum):
    ACCESS = "access"
    TRUNK = "trunk"


# Ironic's own schema allows `hybrid`: tagged VLANs and an untagged one, which is what our trunks are.
_MODES = {"access": Mode.ACCESS, "trunk": Mode.TRUNK, "hybrid": Mode.TRUNK}


class Aggregation(StrEnum):
    LACP = "lacp"
    STATIC = "static"


@dataclass(frozen=True)
class Switchport:
    mode: Mode = Mode.ACCESS
    native_vlan: int | None = None  # None is the switch's default VLAN
    allowed_vlans: Vlans = frozenset()
    mtu: int | None = None
    enabled: bool = True
    is_all_tagged: bool = False  # a trunk that has no untagged VLAN, not even the default one
    routing: Routing | None = None  # makes it a rail, which has no VLANs
    translation: Translation = UNTRANSLATED  # of some of `allowed_vlans`

    @classmethod
    def carrying(
        cls, mode: Mode, untagged: int | None, vlans: Vlans, translation: Translation = UNTRANSLATED
    ) -> "Switchport":
        """The settings that ask for just what a port is seen to carry."""
        return cls(mode, untagged, vlans, is_all_tagged=mode is Mode.TRUNK and not untagged, translation=translation)

    def untagged(self, default_vlan: int) -> int | None:
        return None if self.is_all_tagged or self.routing else self.native_vlan or default_vlan

    def vlans(self, default_vlan: int) -> Vlans:
        """Every VLAN that the port would carry."""
        return self.allowed_vlans.union(filter(None, [self.untagged(default_vlan)])) if self.enabled else frozenset()


SWITCH_DEFAULTS = Switchport()
DISABLED = Switchport(enabled=False)


def parse_mtu(value: object) -> int:
    return as_int(value, 68, 9216, "an MTU")


def parse_aggregation(value: object) -> Aggregation:
    return Aggregation(as_choice(value, list(Aggregation), "aggregation_mode"))


def means_no_native_vlan(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == NO_NATIVE_VLAN


def parse_switchport(value: object) -> Switchport:
    return switchport_from(as_mapping(value, key_table.SWITCHPORT))


def parse_portchannel(value: object) -> tuple[Switchport, Aggregation]:
    keys = as_mapping(value, key_table.SWITCHPORT | key_table.ONLY_OF_PORTCHANNEL)
    return switchport_from(keys), parse_aggregation(required(keys, "aggregation_mode", "Set it to lacp or static."))


def switchport_from(keys: Mapping[str, object]) -> Switchport:
    mode = _MODES[as_choice(required(keys, "mode", "Set it to access or trunk."), _MODES, "mode")]
    is_all_tagged = means_no_native_vlan(keys.get("native_vlan"))
    with about("native_vlan"):
        native = None if is_all_tagged or is_blank(keys.get("native_vlan")) else _native(keys["native_vlan"], mode)
    with about("allowed_vlans"):
        allowed = parse_vlans(keys.get("allowed_vlans"))
    with about("vlan_translation"):
        retags = parse_retags(keys.get("vlan_translation"))
        if retags and mode is Mode.ACCESS:
            raise BadValue("an access port has no tags to translate", "Remove it, or use mode trunk.")
        allowed, translation = allowed.union(vlan for _, vlan in retags), translation_of(retags)
        require_clear_tags(native, allowed, translation)
    with about("mtu"):
        mtu = None if is_blank(keys.get("mtu")) else parse_mtu(keys["mtu"])
    if mode is Mode.TRUNK and not allowed:
        raise BadValue("a trunk has no allowed_vlans", "List the VLANs that it carries, or use mode access.")
    if mode is Mode.ACCESS and allowed:
        raise BadValue("an access port has allowed_vlans", "Remove them, or use mode trunk.")
    if mode is Mode.ACCESS and is_all_tagged:
        raise BadValue("an access port with native_vlan none carries nothing", "Give it a VLAN, or use mode trunk.")
    return Switchport(mode, native, allowed, mtu, is_all_tagged=is_all_tagged, translation=translation)


def _native(value: object, mode: Mode) -> int:
    try:
        return parse_vlan(value)
    except BadValue as bad:
        if mode is Mode.TRUNK:
            bad.hint += f" For no untagged VLAN, write {NO_NATIVE_VLAN}."
        raise


def parse_phase_network(value: object) -> Switchport:
    network = _phase_network(value)
    if network.translation:
        raise BadValue("it has a vlan_translation", "Remove that: only a tenant's settings may have tags translated.")
    return network


def _phase_network(value: object) -> Switchport:
    value = unpacked(value)
    if isinstance(value, Mapping):
        return parse_switchport(value)
    mode, *settings = (part.strip() for part in str(value).lower().split("/"))
    if mode == "disabled" and not settings:
        return DISABLED
    pairs = [[side.strip() for side in setting.split("=")] for setting in settings]
    if not pairs or any(len(pair) != 2 or not pair[1] for pair in pairs):
        raise BadValue(f"{quoted(value)} is not a network", _NETWORK_EXAMPLE)
    keys = {"native_vlan" if key in ("vlan-id", "vlan_id") else key: setting for key, setting in pairs}
    if len(keys) < len(pairs) or "mode" in keys:
        raise BadValue(f"{quoted(value)} gives a setting twice", _NETWORK_EXAMPLE)
    if _MODES.get(mode) is Mode.TRUNK and keys.get("native_vlan", NO_NATIVE_VLAN) != NO_NATIVE_VLAN:
        keys.setdefault("allowed_vlans", keys["native_vlan"])
    return parse_switchport({"mode": mode, **keys})
