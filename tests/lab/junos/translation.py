"""What `vlan-rewrite` does to frames, and before ELS a VLAN's `mapping` with `swap`.

Sources: Juniper's "Overlapping VLAN Support Using VLAN Translation in EVPN-VXLAN Networks" (both ways, on a trunk that
is a member of the target; with VXLAN only in a `mac-vrf`, on the products and releases below); its page "mapping"; two
public configuration generators (the EX2300 and EX3400 cannot translate; a QFX5100 commits a translation beside a native
VLAN, with a warning).
Juniper's YANG for the QFX, 24.4 ("'vlan-rewrite' statement supported only under trunk interface mode"; no constraint
between it and `native-vlan-id`). The first page has translation for "tagged packets", and says "You also associate
interfaces with those VLANs". It does not say what becomes of a frame that is tagged with the target's own ID.
Unverified: that a commit is refused for a target that is no member, and for two tags with one target; their wording;
that the native VLAN still works after that warning; that no change flaps a port. No limit on the number of translations
was found.
"""

import re

from tests.lab.translation import Pairs, Rewriting

_UNABLE = ("ex2300", "ex3400")
_WITH_VXLAN = {"qfx5110": (21, 2), "qfx5120": (21, 2), "qfx5130": (22, 1), "qfx5700": (22, 1)}


def rewrites(unit):
    """Tag: VLAN ID. The schema lets an entry lack its target, which gives None."""
    entries = unit.each("family", "ethernet-switching", "vlan-rewrite", "translate")
    return {int(entry.value): int(entry.text("to-vlan-id") or 0) or None for entry in entries}


def _swaps(bridge, name):
    for vlan in bridge.default.vlans:
        for entry in vlan.each(("interface", f"{name}.0"), "mapping"):
            if entry.get("swap") and entry.value.isdigit() and bridge.default.tags[vlan.value]:
                yield int(entry.value), min(bridge.default.tags[vlan.value])


def _unmappable(model, instance):
    if model.product.startswith(_UNABLE):
        return instance.defined
    first = _WITH_VXLAN.get(model.product.partition("-")[0])
    if first and instance.kind == "mac-vrf" and tuple(map(int, re.findall(r"\d+", model.release))) >= first:
        return set()
    return {tag for vlan in instance.vlans if vlan.text("vxlan", "vni") for tag in instance.tags[vlan.value]}


def translation_of(bridge, name, units):
    """The mappings that an interface has, and the Rewriting of those that work."""
    configured = {} if bridge.model.els else dict(_swaps(bridge, name))
    working = dict(configured)
    for unit in units:
        if own := rewrites(unit):
            unmappable = _unmappable(bridge.model, bridge.instance_of(name, unit))
            configured |= own
            working |= {tag: vlan for tag, vlan in own.items() if vlan not in unmappable}
    return Pairs(configured), Rewriting.both_ways(working)


def refusals(bridge, name, unit, *, on_a_trunk):
    """Why a commit fails for this unit's translations."""
    own = rewrites(unit)
    if own and not on_a_trunk:
        yield "'vlan-rewrite' statement supported only under trunk interface mode"
    elif own:
        carried, seen = bridge.carried(name, unit), set()
        for tag, vlan in own.items():
            if vlan not in carried:
                yield f"vlan-rewrite translates {tag} to a vlan of which {name}.{unit.value} is not a member"
            elif vlan in seen:
                yield f"vlan-rewrite translates more than one vlan-id to {vlan}"
            seen.add(vlan)


def warnings(bridge):
    """The place, the statement and the text of each warning that a commit gives."""
    for name, node in bridge.interfaces.items():
        if node.get("native-vlan-id") and any(map(rewrites, node.each("unit"))):
            yield f"interfaces {name}", "native-vlan-id", "A trunk with vlan-rewrite should not have a native-vlan-id"
