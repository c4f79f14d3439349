"""What a Junos switch's interfaces have in common: its syntax, its VLANs, its spanning tree and its EVPN."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.vlans import ALL_VLANS, DEFAULT_VLAN, HIGHEST_VLAN, Vlans
from .product import Product
from .statements import Statement, line, number, under, value

SPANNING_TREES = ("rstp", "mstp", "vstp", "stp")
DEVICE_COUNT = ("chassis", "aggregated-devices", "ethernet", "device-count")
DEFAULT = "default"


@dataclass(frozen=True)
class Bridge:
    product: Product
    statements: Sequence[Statement]  # those in effect
    frozen: Sequence[Statement] = ()  # deactivated or protected

    @property
    def els(self) -> bool:
        return self.product.els

    @cached_property
    def instance_vlans(self) -> dict[int, str]:
        """The VLANs of routing instances, each with its instance. One with the same ID outside is another network."""
        found = {}
        for instance, *rest in filter(None, under(self.statements, "routing-instances")):
            if rest[:1] == ["vlans"] and rest[2:3] in (["vlan-id"], ["vlan-id-list"]):
                found.update(dict.fromkeys(_numbers(rest[3:]), instance))
        return found

    @cached_property
    def instance_ports(self) -> dict[str, str]:
        """The interfaces that have a unit in a routing instance, each with that instance."""
        listed = (line for line in under(self.statements, "routing-instances") if line[1:2] == ("interface",))
        return {line[2].partition(".")[0]: line[0] for line in listed if line[2:]}

    @cached_property
    def analyzer_statements(self) -> list[Statement]:
        """Those of every mirror, each from its name on."""
        tops = ("forwarding-options", "ethernet-switching-options")
        return [rest for top in tops for rest in under(self.statements, top, "analyzer")]

    @cached_property
    def voice_statements(self) -> list[Statement]:
        """Those that give interfaces a voice VLAN, each as the interface, `vlan` and the VLAN."""
        tops = ("switch-options", "ethernet-switching-options")
        found = (rest for top in tops for rest in under(self.statements, top, "voip", "interface"))
        return [rest for rest in found if rest[1:2] == ("vlan",) and rest[2:]]

    @cached_property
    def vlan_bodies(self) -> dict[str, list[Statement]]:
        bodies = defaultdict(list)
        for name, *rest in filter(None, under(self.statements, "vlans")):
            bodies[name].append(tuple(rest))
        return dict(bodies)

    @cached_property
    def tags(self) -> dict[str, Vlans]:
        """The IDs of each VLAN, by its name."""
        tags = {
            name: _numbers(
                rest[1] for rest in body if rest[1:] and rest[0] in ("vlan-id", "vlan-id-list", "vlan-range")
            )
            for name, body in self.vlan_bodies.items()
        }
        # A legacy switch always has a default VLAN, which has no tag. It stands for VLAN 1, unless another has that ID.
        if not self.els and not tags.get(DEFAULT) and not any(DEFAULT_VLAN in ids for ids in tags.values()):
            tags[DEFAULT] = frozenset({DEFAULT_VLAN})
        return tags

    @cached_property
    def vlans(self) -> dict[int, str]:
        return {vlan: name for name, vlans in self.tags.items() for vlan in vlans}

    @property
    def default_vlan(self) -> int:
        return min(self.tags.get(DEFAULT) or {DEFAULT_VLAN})

    @cached_property
    def tagless_vlan(self) -> int | None:
        has_tag = value(self.vlan_bodies.get(DEFAULT, []), "vlan-id")
        return DEFAULT_VLAN if self.vlans.get(DEFAULT_VLAN) == DEFAULT and not self.els and not has_tag else None

    @cached_property
    def spanning_trees(self) -> list[str]:
        configured = {name: under(self.statements, "protocols", name) for name in SPANNING_TREES}
        return [name for name, body in configured.items() if body and ("disable",) not in body]

    def spanning_tree_levels(self, vlans: Vlans) -> Iterator[Statement]:
        """Where a port on these VLANs is listed. Before ELS, VSTP lists ports only under a VLAN or a group of them."""
        for protocol in self.spanning_trees:
            if self.els or protocol != "vstp":
                yield ("protocols", protocol)
                continue
            for rest in under(self.statements, "protocols", protocol):
                match rest:
                    case ("vlan", word, *_) | ("vlan-group", "group", _, "vlan", word) if self.resolve([word]) & vlans:
                        yield ("protocols", protocol, *rest[: 2 if rest[0] == "vlan" else 3])

    @cached_property
    def device_count(self) -> int:
        return number(self.statements, *DEVICE_COUNT) or 0

    @cached_property
    def has_evpn(self) -> bool:
        return bool(under(self.statements, "protocols", "evpn"))

    def vni(self, vlan: int) -> int | None:
        return number(self.vlan_bodies.get(self.vlans.get(vlan, ""), []), "vxlan", "vni")

    def is_extended(self, vlan: int) -> bool:
        """Whether the VLAN has a VNI that EVPN carries."""
        vni = self.vni(vlan)
        listed = [rest[0] for rest in under(self.statements, "protocols", "evpn", "extended-vni-list") if rest]
        return vni is not None and (not listed or "all" in listed or any(vni in _span(word) for word in listed))

    def resolve(self, members: Iterable[str]) -> Vlans:
        """The VLANs that these members stand for. Each is a name, an ID, a range or `all`."""
        found = (ALL_VLANS if word == "all" else self.tags.get(word) or _numbers([word]) for word in members)
        return frozenset[int]().union(*found)

    def word(self, vlan: int) -> str:
        return DEFAULT if vlan == self.tagless_vlan else str(vlan)

    def require_writable(self, statements: Iterable[Statement]) -> None:
        """Refuse a change under a deactivated or protected statement: the load would fail, for the whole switch."""
        for statement in statements:
            for stem in self.frozen:
                if statement[: len(stem)] == stem[: len(statement)]:
                    raise Refusal(
                        Code.CONFLICTING_CONFIG,
                        f"`{line('edit', stem).removeprefix('edit ')}` is deactivated or protected",
                        "Activate, unprotect or delete that statement.",
                    )


def _span(word: str) -> range:
    found = re.fullmatch(r"([0-9]{1,8})(?:-([0-9]{1,8}))?", word)
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)


def _numbers(words: Iterable[str]) -> Vlans:
    return frozenset(vlan for word in words for vlan in _span(word)[:HIGHEST_VLAN])
