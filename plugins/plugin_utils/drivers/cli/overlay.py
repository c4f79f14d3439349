"""What IOS-like families share of VNIs and VRFs: telling whose they are, and changing them in a safe order."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import ClassVar, TypeVar

from ...model.marker import Kind, Marker, read_marker
from ...model.overlay import Receipt
from ...switch.driver import OverlayDialect
from ...switch.overlay import Extension, Statement, Vrf
from ...switch.plan import Change, Plan
from .secrecy import named
from .sections import Sections, argument
from .statements import Tree, as_tree, below, commands, shown, topmost
from .svi import prefixes_in

RECEIPT = "ip access-list "
BGP = "router bgp "
DISTINGUISHER = "rd [0-9a-z.:]+"
_Extension = TypeVar("_Extension", bound=Extension)
_LONGEST_DESCRIPTION = 200
_VRF_NAME = re.compile(r"(?:^|[ -])vrf (?:member |context |instance )?(\S+)")
# A VRF's marker comes first, so that nothing is left without one. `vrf member` erases what came before it.
_FIRST = ("description ", "vrf member ", "vni ", "rd ")
_UNDONE_BY_NAME = re.compile("(description|vn-segment|mtu) .*")


class CliOverlay(OverlayDialect):
    """A family adds `express_vni`, `express_vrf` and `lacks`."""

    order: ClassVar[tuple[str, ...]]  # the beginnings of its top-level lines, as they are made; they go in reverse
    indent: ClassVar[str]
    tree: Tree  # of those sections

    def vlan_with_vni(self, name: str) -> str:
        return name

    def show(self, extension: Extension) -> str:
        return shown(extension.syntax, self.indent, self._place)

    def show_absent(self, extension: Extension, plan: Plan) -> str:
        shared = {each[0] for each in extension.syntax if (each[0], "") not in extension.syntax}
        staying = shared.intersection(self.tree).difference(self.emptied_sections(plan))
        return shown(((heading, "") for heading in staying), self.indent, self._place)

    def fragment(self, extensions: Iterable[Extension]) -> str:
        statements = {self._appended(statement) for each in extensions for statement in each.syntax}
        return shown(statements, self.indent, self._place) + "!\n" * bool(statements)

    def way_to_top(self) -> list[tuple[str, list[str]]]:
        """The blocks, which change nothing, after which `vlan` means a VLAN whatever section came before."""
        return []

    def _appended(self, statement: Statement) -> Statement:
        return self._addition(statement)

    def emptied_sections(self, plan: Plan) -> list[str]:
        """The headings that we made for several VNIs, and that the plan leaves empty."""
        return []

    def render(self, changes: Collection[Change[Extension]], emptied: Iterable[str] = ()) -> Iterator[str]:
        """A receipt is the first in and the last out, so that a run which is killed leaves nothing without an owner."""
        old, new = statements_of(changes)
        added, gone = sorted(new - old, key=self._place), sorted(topmost(old - new), key=self._place, reverse=True)
        return commands(
            [
                *(each for each in added if each[0].startswith(RECEIPT)),
                *(self._removal(each) for each in gone if not each[0].startswith(RECEIPT)),
                *(self._addition(each) for each in added if not each[0].startswith(RECEIPT)),
                *(self._removal((heading,)) for heading in emptied),
                *(self._removal(each) for each in gone if each[0].startswith(RECEIPT)),
            ]
        )

    def _addition(self, statement: Statement) -> Statement:
        return statement

    def _removal(self, statement: Statement) -> Statement:
        *headings, line = filter(None, statement)
        found = _UNDONE_BY_NAME.fullmatch(line)
        return (*headings, line.removeprefix("no ") if line.startswith("no ") else f"no {found[1] if found else line}")

    def _place(self, statement: Statement) -> tuple[object, ...]:
        def rank(line: str, beginnings: tuple[str, ...]) -> tuple[int, str]:
            return next(
                (at for at, each in enumerate((*beginnings, "")) if line.startswith(each))
            ) if line else -1, line

        return rank(statement[0], self.order), *(rank(line, _FIRST) for line in statement[1:])


def statements_of(changes: Collection[Change[_Extension]]) -> tuple[set[Statement], set[Statement]]:
    """All before them, and all after."""
    old = {each for change in changes if change.before for each in change.before.syntax}
    return old, {each for change in changes if change.after for each in change.after.syntax}


def read_receipts(tree: Tree) -> dict[int, list[Receipt]]:
    """By VLAN. There are two while one VNI is giving way to another."""
    by_vlan = defaultdict(list)
    for heading in tree:
        if heading.startswith(RECEIPT) and (receipt := Receipt.parse(heading.removeprefix(RECEIPT))):
            by_vlan[receipt.vlan].append(receipt)
    return dict(by_vlan)


def valid_receipts(receipts: Collection[Receipt], vni: int | None) -> list[Receipt]:
    """Those of the fabric that made this mapping, or had begun to. One that someone has replaced since is theirs."""
    fabric = min((each.fabric for each in receipts if vni in (None, each.vni)), default=None)
    return [each for each in receipts if each.fabric == fabric]


def receipt_statements(receipts: Iterable[Receipt]) -> set[Statement]:
    return {(f"{RECEIPT}{each}", "") for each in receipts}


def bgp_heading(tree: Tree) -> str:
    """Empty if the switch runs no BGP."""
    return next((heading for heading in tree if heading.startswith(BGP)), "")


def as_number(heading: str) -> int:
    """That of the BGP process, also where it is written with a dot."""
    found = re.fullmatch(rf"{BGP}(?:([0-9]{{1,5}})[.])?([0-9]{{1,10}})", heading)
    return int(found[1] or 0) * 2**16 + int(found[2]) if found else 0


def marking(marker: Marker) -> str:
    """The line that shows a VRF to be ours."""
    return f"description {marker.description(_LONGEST_DESCRIPTION)}"


def vrf_marker(lines: Iterable[str]) -> Marker | None:
    marker = read_marker(argument(lines, "description") or "")
    return marker if marker and marker.kind is Kind.VRF else None


def with_members(vrfs: Mapping[str, Vrf], sections: Sections, tree: Tree, vrf_line: str) -> dict[str, Vrf]:
    """Note all that depends on each VRF: its interfaces, other lines in its blocks, and lines that name it."""
    members: dict[str, dict[str, tuple[str, ...]]] = {name: {} for name in vrfs}
    own = {name: as_tree(each.syntax) for name, each in vrfs.items()}
    for heading, body in sections.items() if vrfs else ():
        if heading.startswith("interface ") and (name := argument(body, vrf_line)) and name in vrfs:
            if heading not in own[name]:
                members[name][heading.removeprefix("interface ")] = tuple(prefixes_in(body))
            continue
        for line in (each.strip() for each in (heading, *body) if "vrf " in each and not each.startswith("no ")):
            name = found[1] if (found := _VRF_NAME.search(line)) else ""
            if name in vrfs and line not in own[name] and line not in below(own[name], heading):
                members[name][f"`{named(line)}`"] = ()
    for name, vrf in vrfs.items():
        for headings in (each[:-1] for each in vrf.syntax if not (each[-1] or each[0].startswith("interface "))):
            members[name] |= {
                f"`{named(line)}`": () for line in below(tree, *headings).keys() - below(own[name], *headings).keys()
            }
    return {
        name: replace(each, members=members[name], is_blank=each.is_blank and all(map(is_loopback, members[name])))
        for name, each in vrfs.items()
    }


def is_loopback(name: str) -> bool:
    return name.lower().startswith("loopback")
