"""The one writer for Ironic, with the rule that docs/ironic.md gives for a write that cannot be made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, collecting, error
from ..base.progress import doing
from ..intent.settings import Scope
from ..model.fleet import Node, Record, Records
from .api import Api
from .fleet import build_fleet, steady_fingerprint
from .sending import AGAIN, send
from .transitions import require_editable, require_recabling
from .writes import LINK, MEMBERSHIP, Fields, Write, values_in

# After this many in a row it is Ironic or the credentials that fail, not a node, and each try may take minutes.
_MOST_FAILURES = 5
_OF_ONE_NODE = (Code.IRONIC_REFUSED, Code.IRONIC_CHANGED, Code.NODE_LOCKED, Code.NODE_LEFT_ALONE)


@dataclass(frozen=True)
class NodeWrites:
    """One node's writes, in their order. A new portgroup comes just before its members."""

    uuid: str
    name: str
    writes: Sequence[Write]
    is_named: bool
    fingerprint: str | None = None  # its steady one, where the writes depend on all of the node

    @classmethod
    def of(cls, node: Node, writes: Sequence[Write], scope: Scope) -> "NodeWrites":
        return cls(node.uuid, node.name, writes, _is_named(node, scope))


@dataclass
class Written:
    made: list[Write] = field(default_factory=list)  # as far as Ironic took them, or in check mode those planned
    confirmed: list[Write] = field(default_factory=list)  # of those, the ones that are whole and have read back
    problems: list[Problem] = field(default_factory=list)

    def lost_in(self, records: Records) -> list[Problem]:
        """The problems of the writes that were confirmed, and that this later read of Ironic lacks."""
        by_uuid = {(kind, record["uuid"]): record for kind, listed in records.items() for record in listed}
        problems: list[Problem] = []
        for write in self.confirmed:
            with collecting(problems, write.node):
                _require_written(write, by_uuid.get((write.kind, write.uuid)))
        return problems


def possible_now(node: Node, writes: Iterable[Write], scope: Scope, problems: list[Problem]) -> list[Write]:
    """The writes that the node's state allows. The others are reported as Ironic's refusal of them would be."""
    possible = []
    for write in writes:
        try:
            if write.fields.keys() & {LINK, MEMBERSHIP}:
                require_recabling(node, write.subject)
            else:
                require_editable(node, write.kind, write.subject)
        except Refusal as refusal:
            problems.append(_graded(refusal.problem(node.name), is_named=_is_named(node, scope)))
        else:
            possible.append(write)
    return possible


def write_nodes(api: Api | None, nodes: Sequence[NodeWrites]) -> Written:
    """Make the writes or, without an `api`, only list them. A write that fails stops its node, and no other."""
    if not api:
        planned = [write for node in nodes for write in node.writes]
        return Written(planned, list(planned))
    written, failures = Written(), 0
    for number, node in enumerate(nodes):
        if failures >= _MOST_FAILURES and (left := sum(len(each.writes) for each in nodes[number:])):
            message = f"{left} more write(s) were not tried, after {failures} failed in a row"
            written.problems.append(error(Code.WRITES_ABANDONED, None, message, "Mend the cause, and run again."))
            break
        writer = _NodeWriter(api, node)
        with doing(f"writing to Ironic: node {number + 1:,} of {len(nodes):,}"):
            problem = writer.write()
        written.made += writer.made
        written.confirmed += writer.confirmed
        if writer.confirmed:
            failures = 0
        if problem:
            written.problems.append(problem)
            failures += problem.code not in _OF_ONE_NODE
    return written


@dataclass
class _NodeWriter:
    api: Api
    node: NodeWrites
    made: list[Write] = field(default_factory=list)
    confirmed: list[Write] = field(default_factory=list)

    def write(self) -> Problem | None:
        for number, write in enumerate(self.node.writes):
            try:
                if number == 0:
                    self._require_unchanged()
                self._make(write)
            except Refusal as refusal:
                return self._give_up(write, refusal, untried=len(self.node.writes) - number - 1)
        return None

    def _require_unchanged(self) -> None:
        if self.node.fingerprint:
            now = [steady_fingerprint(each) for each in build_fleet(self.api.read_node(self.node.uuid))]
            if now != [self.node.fingerprint]:
                raise Refusal(Code.IRONIC_CHANGED, "it changed in Ironic during this run", AGAIN)

    def _make(self, write: Write) -> None:
        taken: list[Fields] = []
        try:
            for step in write.steps:
                if write.creates:
                    send(self.api, "POST", write.kind, write.applied_to({"uuid": write.uuid}), subject=write.subject)
                else:
                    self._patch(write, step, expected=write.with_steps(taken).after)
                taken.append(step)
        finally:
            if taken:
                self.made.append(write.with_steps(taken))
        _require_written(write, self.api.find(write.kind, write.uuid))
        self.confirmed.append(write)

    def _patch(self, write: Write, step: Fields, expected: Fields) -> None:
        changes = [
            {"op": "remove", "path": f"/{path}"} if value is None else {"op": "add", "path": f"/{path}", "value": value}
            # Ironic 39 answers 200 but ignores a port's new portgroup, unless that is the first change.
            for path, value in sorted(step.items(), key=lambda item: item[0] != MEMBERSHIP)
            # It refuses to remove a key that is not there.
            if value is not None or expected[path] is not None
        ]

        def is_as_read() -> bool:
            return _has(self.api.find(write.kind, write.uuid), expected)

        if changes:
            path = f"{write.kind}/{write.uuid}"
            send(self.api, "PATCH", path, changes, subject=write.subject, is_as_read=is_as_read)

    def _give_up(self, failed: Write, refusal: Refusal, untried: int) -> Problem:
        """What was made stays, but for a new portgroup that lacks members.

        Nothing else is taken back: under the ironic-networking service, to remove a running port's settings would
        release it.
        """
        problem = refusal.problem(self.node.name)
        if refusal.code is Code.IRONIC_REFUSED and failed.way_out:
            problem = replace(problem, hint=failed.way_out)
        if untried:
            problem = replace(problem, message=f"{problem.message}; {untried} more of its writes were not tried")
        unfinished = (failed.uuid, failed.fields.get(MEMBERSHIP))
        if portgroup := next((each for each in self.made if each.creates and each.uuid in unfinished), None):
            try:
                self._take_back(portgroup)
            except Refusal as hindrance:
                remains = f"the unfinished {portgroup.subject} is still there, because {hindrance.message}"
                hint = "Run again to finish it, or delete it."
                return replace(problem, message=f"{problem.message}; {remains}", hint=hint)
        return _graded(problem, is_named=self.node.is_named)

    def _take_back(self, portgroup: Write) -> None:
        membership = {MEMBERSHIP: portgroup.uuid}
        # Also one whose answer was lost may have joined.
        for member in (each for each in self.node.writes if each.fields.get(MEMBERSHIP) == portgroup.uuid):
            if _has(self.api.find(member.kind, member.uuid), membership):
                self._patch(member, {MEMBERSHIP: None}, expected=membership)
        send(self.api, "DELETE", f"{portgroup.kind}/{portgroup.uuid}", None, subject=portgroup.subject)
        self.made, self.confirmed = (_without(portgroup, writes) for writes in (self.made, self.confirmed))


def _without(portgroup: Write, writes: Iterable[Write]) -> list[Write]:
    """What is left once the portgroup is taken back. A member keeps its link, if that was filled."""
    left = []
    for write in writes:
        if write.fields.get(MEMBERSHIP) == portgroup.uuid:
            rest = {path: value for path, value in write.fields.items() if path != MEMBERSHIP}
            left += [write.with_steps([rest])] if rest else []
        elif write != portgroup:
            left.append(write)
    return left


def _is_named(node: Node, scope: Scope) -> bool:
    return scope.nodes is not None or node.is_among(scope.readdress)


def _graded(problem: Problem, *, is_named: bool) -> Problem:
    """Nodes pass through transitions all day, so only a named one that must wait fails the run."""
    return problem.as_warning() if problem.code is Code.NODE_LEFT_ALONE and not is_named else problem


def _require_written(write: Write, record: Record | None) -> None:
    """Of two simultaneous writes to one record, Ironic accepts both and keeps one."""
    if not _has(record, write.after):
        message = f"{write.subject} does not read back as it was written: someone else wrote at the same time"
        raise Refusal(Code.IRONIC_CHANGED, message, AGAIN)


def _has(record: Record | None, fields: Fields) -> bool:
    return record is not None and values_in(record, fields) == fields
