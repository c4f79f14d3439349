"""Sends a plan's steps, and waits for the daemons after each."""

from collections.abc import Collection, Iterator
from itertools import chain, repeat

from ...base.progress import doing
from ...switch.errors import Interrupted, Overtaken, SwitchError, Unreadable
from ...switch.plan import Plan
from . import turn
from .conditions import REFERENCES, members_of, names_in, sums_of
from .gateways import RELAY
from .host import AS_ROOT, Host, spelt
from .rows import Row, is_address, owner_of, table_of
from .scripts import WRITE
from .snapshot import CONFIG_TABLES, RELAY_OWED, Snapshot, take_snapshot
from .steps import Edit, script_for

RESTART_RELAY = (*AS_ROOT, "systemctl", "restart", RELAY)
# Linux takes 128 KiB in one argument, and the shell gets the whole command line as one. The conditions need room too.
_LONGEST_WRITE = 50_000
# How long the daemons may make no progress. A member takes them 10 to 30 ms, and a port-channel a second or two.
PATIENCE_SECONDS = 30
_PAUSES = (0.1, 0.2, 0.4, 0.8, 1.5, 3.0)
_MOST_NAMED = 3


@doing("waiting for its daemons to apply the configuration")
def catch_up(host: Host, snapshot: Snapshot, keys: Collection[str], seconds: float) -> Snapshot:
    """Read again until the daemons have applied these rows, or have applied none of them for so long."""
    pauses, idle = chain(_PAUSES, repeat(_PAUSES[-1])), 0.0
    fewest = len(snapshot.unapplied.intersection(keys))
    while fewest and idle < seconds:
        host.sleep(pause := next(pauses))
        snapshot = take_snapshot(host)
        left = len(snapshot.unapplied.intersection(keys))
        idle, fewest = (0.0, left) if left < fewest else (idle + pause, fewest)
    return snapshot


class Writer:
    """One push."""

    def __init__(self, host: Host, run: str, plan: Plan, snapshot: Snapshot) -> None:
        self._host, self._run, self._plan = host, run, plan
        self._script = script_for(plan, snapshot)
        self._expected = dict(snapshot.config)
        self._written: set[str] = set()  # the owners of the rows that have been written

    def push(self) -> None:
        for step in self._script.steps:
            for edits in _parts(step.edits):
                self._write(edits)
            if step.awaited:
                self._await(step.awaited)
        if self._script.restarts_relay:
            self._restart_relay()

    def _write(self, edits: list[Edit]) -> None:
        names = {*self._plan.interfaces, *(name for edit in edits for name in self._relied_on(edit))}
        owed = {} if self._written else self._script.relay_owed
        change = {
            "commands": [command for edit in edits for command in edit.commands],
            "notes": [["HSETNX", RELAY_OWED, *each] for each in owed.items()],
            "sums": sums_of(self._expected, sorted(names)),
            "tables": CONFIG_TABLES,
            "references": REFERENCES,
            "turn": turn.KEY,
            "run": self._run,
            "seconds": turn.SECONDS,
        }
        answer = self._host.evaluate("CONFIG_DB", WRITE, spelt(change))
        if not isinstance(overtaken := answer.get("overtaken"), dict):
            raise Unreadable("`sonic-db-cli CONFIG_DB EVAL`", "")
        if overtaken:
            raise self._stopped_by(sorted(overtaken), has_turn=bool(answer.get("has_turn")))
        for edit in edits:
            self._written.add(owner_of(edit.key))
            if edit.row is None:
                del self._expected[edit.key]
            else:
                self._expected[edit.key] = edit.row

    def _relied_on(self, edit: Edit) -> Iterator[str]:
        table, *parts = edit.key.split("|")
        rows: list[Row] = [self._expected.get(edit.key, {}), edit.row or {}]
        yield from parts[:1] if is_address(edit.key) else parts
        yield from (name for row in rows for name in names_in("", row) if name != "0")
        if table == "VLAN" and edit.row is None:
            yield members_of(parts[0])

    def _stopped_by(self, names: list[str], *, has_turn: bool) -> SwitchError:
        """What we have begun is ours to undo, unless another run has had the turn since, and has taken it further."""
        if not self._written:
            return Overtaken(names)
        theirs = self._plan.interfaces.keys() - self._written
        return Interrupted(Overtaken(names), theirs if has_turn else theirs.union(names))

    def _await(self, keys: Collection[str]) -> None:
        snapshot = catch_up(self._host, take_snapshot(self._host), keys, PATIENCE_SECONDS)
        if left := sorted(snapshot.unapplied.intersection(keys), key=lambda key: (table_of(key) != "VLAN", key)):
            more = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
            raise SwitchError(
                f"its daemons have not applied {', '.join(left[:_MOST_NAMED])}{more} in {PATIENCE_SECONDS} seconds; "
                "see its syslog, and whether swss and teamd are running"
            )

    def _restart_relay(self) -> None:
        """systemd would refuse a fourth start within 20 minutes, unless it is told to forget the others."""
        self._host.run(*AS_ROOT, "systemctl", "reset-failed", RELAY)
        self._host.run(*RESTART_RELAY)
        self._host.run("sonic-db-cli", "STATE_DB", "DEL", RELAY_OWED)


def _parts(edits: list[Edit]) -> Iterator[list[Edit]]:
    part, room = list[Edit](), _LONGEST_WRITE
    for edit in edits:
        size = len(spelt(edit.commands))
        if part and size > room:
            yield part
            part, room = [], _LONGEST_WRITE
        part.append(edit)
        room -= size
    yield from [part] if part else []
