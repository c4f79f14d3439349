"""Which tags a Nexus can translate, by Cisco's guides for the 9000 series.

They ask that a mapping's target exist and be allowed on the trunk, so no mapping can keep a VLAN's own ID out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...model.translation import translated_vlans
from ...switch.config import SwitchConfig, WantedInterface
from ...switch.driver import cannot_translate
from ..cli.stanza import Stanza
from ..cli.translation import too_many, with_tags
from .ports import MAPPINGS

CHASSIS = r"^ *cisco (Nexus[\w +/-]*?) [Cc]hassis"
_RELEASE = re.compile(r"version ([0-9]{1,3})\.([0-9]{1,3})\(([0-9]{1,3})")
# Each with the release from which it maps a tag to a VLAN without a VNI. A 9500 does only with EX, FX or GX cards.
_MODELS = {r"C93\w+-(EX|FX|GX)|C9408|C95[0-9]{2}": (10, 3, 3), "C9332D-H2R": (10, 4, 1), "C93400LD-H1": (10, 4, 2)}


@dataclass(frozen=True)
class Product:
    chassis: str  # empty if the switch did not say
    release: tuple[int, ...]

    @classmethod
    def of(cls, chassis: str, top_level_lines: Iterable[str]) -> "Product":
        found = next(filter(None, map(_RELEASE.match, top_level_lines)), None)
        return cls(chassis, tuple(map(int, found.groups())) if found else ())


def with_mappings(stanza: Stanza, wanted: WantedInterface, config: SwitchConfig, product: Product) -> Stanza:
    if not wanted.translation:
        return with_tags(MAPPINGS, stanza, wanted)
    if not product.chassis:
        why = "`show version` does not tell whether this model translates tags"
        raise cannot_translate(wanted, why, "Let the login run that command.")
    first = next((release for model, release in _MODELS.items() if re.search(model, product.chassis)), None)
    if not first:
        raise cannot_translate(wanted, f"a {product.chassis} is not known to translate tags")
    if product.release < first:
        with_vni = {vlan for vlan, each in config.vnis.items() if each.vni}.union(config.vlans_with_vni or ())
        if local := translated_vlans(wanted.translation) - with_vni:
            release = "{}.{}({})".format(*first)
            why = f"before {release} a tag is mapped only to a VLAN with a VNI, and VLAN {min(local)} has none"
            raise cannot_translate(wanted, why, "Have the switch upgraded.")
    had, stanza = len(stanza[MAPPINGS]), with_tags(MAPPINGS, stanza, wanted)
    on_a_port, in_all = (500, 6000) if "-FX3" in product.chassis else (4000, 24000)
    links = (each for each in config.interfaces.values() if not each.parent and each.name != wanted.name)
    room = max(had, min(on_a_port, in_all - sum(len(each.syntax[MAPPINGS]) for each in links)))
    if len(stanza[MAPPINGS]) > room:
        raise too_many(wanted, room)
    return stanza
