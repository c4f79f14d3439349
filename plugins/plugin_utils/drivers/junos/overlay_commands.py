"""Changes of VNIs and VRFs as commands."""

from collections.abc import Iterable, Iterator

from ...model.overlay import Receipt
from ...model.vlans import spans
from ...switch.kinds import VNIS, VRFS
from ...switch.overlay import Extension
from ...switch.plan import Plan
from .bridge import INSTANCES, Bridge, span_of
from .statements import Spell, Statement, Statements, delete_lines, line, set_lines

_LIST = "extended-vni-list"


def vni_commands(plan: Plan, bridge: Bridge, spell: Spell) -> Iterator[str]:
    """All mappings are taken together, since a VNI may move from one VLAN to another."""
    changes = plan.of(VNIS).values()
    old, new = _syntax_of(each.before for each in changes), _syntax_of(each.after for each in changes)
    old_listed, new_listed = (frozenset(each for each in side if each[-2] == _LIST) for side in (old, new))
    yield from delete_lines(old - old_listed, new - new_listed, set(map(_root_of, old)), spell)
    yield from _unlisting(old_listed - new_listed, plan, bridge)
    covered = {each for each in new_listed if bridge.entry_of_vni(_instance_of(each), int(each[-1]))}
    yield from set_lines(map(spell, new - old - covered))
    yield from insertions(new - old, bridge)


def insertions(added: Iterable[Statement], bridge: Bridge) -> Iterator[str]:
    """An import policy of ours goes before the network team's."""
    for entry in sorted(each for each in added if each[-2] == "vrf-import" and Receipt.parse(each[-1])):
        chain = (rest[0] for rest in bridge.index.under(*entry[:-1]) if rest)
        if theirs := next((each for each in chain if not Receipt.parse(each)), None):
            yield line("insert", (*entry, "before", theirs))


def vrf_commands(plan: Plan, spell: Spell) -> Iterator[str]:
    """A VRF that stays loses only single statements, since it also has its gateways' and the network team's."""
    for name, change in plan.of(VRFS).items():
        if change.after:
            old, new = _syntax_of([change.before]), change.after.syntax
            yield from delete_lines(old, new, [each[:-1] for each in old if each[-2] == "vni"], spell)
            yield from set_lines(map(spell, new - old))
        else:
            yield line("delete", (INSTANCES, name))


def _unlisting(gone: Statements, plan: Plan, bridge: Bridge) -> Iterator[str]:
    """The switch may fold neighbours into a range. One that has unmapped VNIs is the network team's, and stays."""
    mapped = {each.vni for each in plan.before.vnis.values()}
    entries = {(each[:-1], bridge.entry_of_vni(_instance_of(each), int(each[-1])) or "") for each in gone}
    for stem, entry in sorted(entries):
        if entry and all(vni in mapped for vni in span_of(entry)):
            yield line("delete", (*stem, entry))
            staying = (vni for vni in span_of(entry) if (*stem, str(vni)) not in gone)
            yield from set_lines((*stem, span) for span in spans(staying))


def _syntax_of(extensions: Iterable[Extension | None]) -> Statements:
    return frozenset(statement for each in extensions if each for statement in each.syntax)


def _instance_of(statement: Statement) -> str | None:
    return statement[1] if statement[0] == INSTANCES else None


def _root_of(statement: Statement) -> Statement:
    """As much of a mapping's statement as is the mapping's alone."""
    start = 2 if _instance_of(statement) else 0
    return statement[: start + (5 if statement[start] == "protocols" else 3)]
