"""A quarantine's record in Ironic, as docs/formats.md defines it. The markers keep a quarantine without it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error, warning
from ..intent.directory import Directory
from ..intent.quarantine import NodeCables
from ..intent.settings import Scope
from ..model.fleet import QUARANTINE_KEY
from .cables import hurried_source
from .fleet import build_fleet
from .writer import NodeWrites, possible_now, write_nodes
from .writes import Write

VERSION = 1


@dataclass
class QuarantineRecorder:
    variables: Mapping[str, object]
    fabric: str
    check: bool
    writes: list[Write] = field(default_factory=list)  # those made, or in check mode those planned
    summary: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def record(self, node: NodeCables, directory: Directory, failed: Collection[str]) -> None:
        """`failed` are the switches of the run that did not take the quarantine."""
        if missed := sorted(_hosts_of(node, directory).intersection(failed)):
            message = f"it may still have a link on {' and '.join(missed)}"
            self.problems.append(error(Code.QUARANTINE_INCOMPLETE, node.name, message, "Mend that, and run again."))
        if node.is_quarantined:
            return
        record = {"version": VERSION, "fabric": self.fabric, "time": datetime.now(UTC).isoformat(timespec="seconds")}
        if failure := self._write(node, record):
            message = f"its quarantine is recorded only on the switches, and not in Ironic: {failure}"
            hint = "A switch that is replaced or reset would bring it back. Quarantine it again once Ironic takes that."
            self.problems.append(warning(Code.QUARANTINE_NOT_RECORDED, node.name, message, hint))
        else:
            self.summary.append(f"Ironic: {'would record' if self.check else 'recorded'} the quarantine of {node.name}")

    def remove(self, node: NodeCables, directory: Directory, reached: Collection[str]) -> None:
        """`reached` are the switches on which the quarantine was lifted."""
        if missed := sorted(_hosts_of(node, directory).difference(reached)):
            message = (
                f"its quarantine was not lifted on {' and '.join(missed)}, so the next run shuts all its ports again"
            )
            self.problems.append(error(Code.QUARANTINE_INCOMPLETE, node.name, message, "Lift it on all its switches."))
        elif not node.uuid:
            message = f"if Ironic has a record of its quarantine, that stays, and shuts it again: {node.failure}"
            hint = "Lift it again once Ironic can be asked."
            kind = error if node.is_unasked else warning
            self.problems.append(kind(Code.QUARANTINE_NOT_RECORDED, node.name, message, hint))
        elif node.is_quarantined and (failure := self._write(node, None)):
            message = f"Ironic still records its quarantine, so the next run shuts it again: {failure}"
            hint = f"Lift it again once Ironic takes that, or unset the node's extra.{QUARANTINE_KEY}."
            self.problems.append(error(Code.QUARANTINE_NOT_RECORDED, node.name, message, hint))
        elif node.is_quarantined:
            self.summary.append(f"Ironic: {'would remove' if self.check else 'removed'} the quarantine of {node.name}")

    def _write(self, node: NodeCables, record: Mapping[str, object] | None) -> str | None:
        """Set or remove the record. Returns why that could not be done, if it could not."""
        if not node.uuid:
            return node.failure
        source = hurried_source(self.variables)
        if source.files:
            return "rackwire_ironic_files is an export, which cannot be written to"
        try:
            if not (found := source.api.find("nodes", node.uuid)):
                return "the node is gone"
        except Refusal as refusal:
            return refusal.message
        (now,) = build_fleet({"nodes": [found], "ports": [], "portgroups": []})
        write = Write.of("nodes", found, node.name, f"extra.{QUARANTINE_KEY}", {f"extra/{QUARANTINE_KEY}": record})
        scope, problems = Scope(frozenset({node.uuid})), list[Problem]()
        possible = NodeWrites.of(now, possible_now(now, [write], scope, problems), scope)
        # One node at a time, so that each is tried, however many have failed.
        written = write_nodes(None if self.check else source.api, [possible])
        self.writes += written.made
        return next((problem.message for problem in (*problems, *written.problems)), None)


def _hosts_of(node: NodeCables, directory: Directory) -> set[str]:
    return {switch.host for cable in node.cables if (switch := directory.find(cable.link))}
