"""`vlan-rewrite`, by which a trunk translates tags.

Nothing keeps a translated VLAN's own ID out. A target must be a member of the trunk, and Juniper has the tag replaced
before a frame enters the pipeline, so a filter that dropped the own ID would drop the translated frames too.
"""

from collections.abc import Collection
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.translation import Retag, Translation, translated_vlans, translation_of
from ...switch.config import Interface, SwitchConfig, WantedInterface
from ...switch.driver import cannot_translate
from .bridge import Bridge
from .statements import Statement, as_number, under
from .syntax import TRANSLATE

_BESIDE_NATIVE = "Junos warns against a native VLAN on a trunk that translates tags"


def rewrites(name: str, statements: Collection[Statement]) -> Translation | None:
    """The interface's translations, or None if it has any other form of `vlan-rewrite`."""
    found = set()
    for rest in under(statements, "interfaces", name, *TRANSLATE[:-1]):
        tag, vlan = map(as_number, rest[1:]) if len(rest) == 3 and rest[0] == TRANSLATE[-1] else (None, None)
        if not (tag and vlan):
            return None
        found.add(Retag(tag, vlan))
    return frozenset(found)


def noting_tags(interface: Interface) -> Interface:
    """Fill in what the interface's own translations do. Any that it inherits bar it."""
    own, switching = rewrites(interface.name, interface.syntax.own), interface.switching
    if not (own and switching):
        if not interface.translated_by:
            return interface
        return replace(interface, translated_by=None, has_odd_tags=False, untagged_doubt=None)
    tagged, first = switching.tagged, min(own)
    tags = {each.vlan: each.tag for each in sorted(own) if each.vlan in tagged}
    is_plain = len(tags) == len(own) and all(each.tag in tags or each.tag not in switching.vlans for each in own)
    return replace(
        interface,
        switching=replace(switching, translation=translation_of((tag, vlan) for vlan, tag in tags.items())),
        translated_by=f"`vlan-rewrite translate {first.tag} {first.vlan}`",
        has_odd_tags=not is_plain,
        untagged_doubt=_BESIDE_NATIVE if switching.untagged else None,
    )


def require_translatable(wanted: WantedInterface, config: SwitchConfig, bridge: Bridge) -> None:
    if not bridge.product.translates:
        raise cannot_translate(wanted, f"this {bridge.product.model} has no `vlan-rewrite` that works")
    for vlan in sorted(translated_vlans(wanted.translation)):
        has_vni = (vlan in config.vnis and config.vnis[vlan].vni) or bridge.vni(vlan)
        if has_vni and (why := _why_not_with_vni(config.vlans.get(vlan, ""), bridge)):
            raise cannot_translate(wanted, f"VLAN {vlan} has a VNI, and {why}")


def require_untranslated(vlan: int, config: SwitchConfig, bridge: Bridge) -> None:
    """Refuse a VNI that would stop the translations to its VLAN."""
    if why := _why_not_with_vni(config.vlans[vlan], bridge):
        for port in config.interfaces.values():
            if vlan in translated_vlans(port.translation):
                message = f"VLAN {vlan} cannot have a VNI: {port.name} translates a tag to it, and {why}"
                raise Refusal(Code.SWITCH_LIMIT, message, "Give the VLAN its own tag there, or no VNI.")


def _why_not_with_vni(vlan_name: str, bridge: Bridge) -> str | None:
    if not bridge.product.translates_vxlan:
        return "only a QFX5110 or 5120 from 21.2, or a QFX5130 or 5700 from 22.1, translates to such a VLAN"
    return None if bridge.instance_of(vlan_name) else "a tag is translated to such a VLAN only in a mac-vrf"
