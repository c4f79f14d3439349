"""Writes to NetBox in bulk. That is all or nothing, so a batch goes again without the objects that stopped it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error
from ..base.progress import doing
from .answers import Record, Rejected, Stale, understanding
from .api import INTERFACES, Api
from .edits import Edit, Settings, etag_of

# Their ETags must fit in one header of 8 kB, and NetBox takes some seconds for so many.
_BATCH = 100
_AGAIN = "Look at that edit in NetBox's changelog. The next run writes what the switch has."


def edited_meanwhile(edit: Edit) -> Problem:
    return _problem(edit, Code.NETBOX_CHANGED, "not written, because it was edited in NetBox during this run", _AGAIN)


@dataclass
class Writer:
    api: Api
    message: str  # for the changelog
    made: list[Edit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _new_lags: dict[tuple[str, str | None], int] = field(default_factory=dict)  # by switch and name
    _settled: int = 0

    def write(self, edits: Sequence[Edit]) -> None:
        """New LAGs come first, since their members need their IDs. A token may be allowed only to change things."""
        self._send_all([each for each in edits if not each.as_read])
        self._send_all(list(self._with_new_lags([each for each in edits if each.as_read])))

    def _send_all(self, edits: Sequence[Edit]) -> None:
        self._settled = 0
        try:
            with understanding(self.api.name):
                for start in range(0, len(edits), _BATCH):
                    with doing(f"writing to NetBox: {start:,} of {len(edits):,} interfaces are done"):
                        self._send(edits[start : start + _BATCH])
        except Refusal as refusal:
            left = f"{len(edits) - self._settled} interface(s) may not be written"
            self.problems.append(refusal.problem().prefixed(left))

    def _with_new_lags(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """A member whose LAG could not be made gets its other settings."""
        for edit in edits:
            if edit.wanted.lag != 0:
                yield edit
            elif lag := self._new_lags.get((edit.host, edit.wanted.lag_name)):
                yield replace(edit, wanted=replace(edit.wanted, lag=lag))
            elif (rest := replace(edit.wanted, lag=edit.before.lag, lag_name=edit.before.lag_name)) != edit.before:
                yield replace(edit, wanted=rest)

    def _send(self, batch: Sequence[Edit]) -> None:
        if not batch:
            return
        bodies = [each.body | {"changelog_message": self.message} for each in batch]
        etags = [etag_of(each.as_read) for each in batch if each.as_read]
        try:
            written = self.api.session.write("PATCH" if etags else "POST", INTERFACES, bodies, etags)
        except Stale:
            self._send(self._without_stale(batch))
        except Rejected as rejected:
            self._send_the_rest(batch, rejected)
        else:
            self._read_back(batch, written)

    def _without_stale(self, batch: Sequence[Edit]) -> list[Edit]:
        """NetBox does not say which it is, so they are read again."""
        as_read = [each.as_read or {} for each in batch]
        listed = self.api.among(INTERFACES, "created,last_updated", "id", (each["id"] for each in as_read))
        now = {each["id"]: etag_of(each) for each in listed}
        fresh = []
        for edit, interface in zip(batch, as_read, strict=True):
            if now.get(interface["id"]) == etag_of(interface):
                fresh.append(edit)
            else:
                self._give_up(edited_meanwhile(edit))
        if len(fresh) == len(batch):
            message = f"{self.api.name} answered 412 to a write, but shows no edit of those interfaces"
            raise Refusal(Code.NETBOX_BAD_ANSWER, message, "Check that no proxy before it judges or changes If-Match.")
        return fresh

    def _send_the_rest(self, batch: Sequence[Edit], rejected: Rejected) -> None:
        reasons = rejected.by_position or ({0: rejected.reason} if len(batch) == 1 else {})
        for position, reason in reasons.items():
            hint = "Mend that in NetBox, and run again."
            self._give_up(_problem(batch[position], Code.NETBOX_REFUSED, f"NetBox refuses the write: {reason}", hint))
        if reasons:
            self._send([each for position, each in enumerate(batch) if position not in reasons])
        else:
            self._send(batch[: len(batch) // 2])
            self._send(batch[len(batch) // 2 :])

    def _read_back(self, batch: Sequence[Edit], written: Sequence[Record]) -> None:
        """NetBox ignores a field that it does not know, and a plugin may change what is saved."""
        by_name = {(each["device"]["id"], each["name"]): each for each in written}
        by_id = {each["id"]: each for each in written}
        for edit in batch:
            own = edit.identity
            now = by_id.get(own["id"]) if edit.as_read else by_name.get((own["device"], own["name"]))
            if now and not edit.as_read:
                self._new_lags[edit.host, edit.name] = now["id"]
            if now and Settings.of(now) == edit.wanted:
                self.made.append(edit)
                self._settled += 1
            else:
                hint = "Check the token's permissions, and NetBox's plugins."
                self._give_up(_problem(edit, Code.NETBOX_REFUSED, "NetBox does not show it as it was written", hint))

    def _give_up(self, problem: Problem) -> None:
        self.problems.append(problem)
        self._settled += 1


def _problem(edit: Edit, code: Code, message: str, hint: str) -> Problem:
    return error(code, None, f"{edit.host} {edit.name}: {message}", hint, switch=edit.host, port=edit.name)
