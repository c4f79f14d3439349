"""The journal's files: one for each month, with one line for each entry."""

import fcntl
import heapq
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from ..base.codes import Code
from ..base.problems import BadValue, Refusal
from ..base.values import as_text
from ..base.variables import Variables
from .entries import Entry, parse_entry
from .underway import abandoned

# Not every *.jsonl, since someone's copy of a month would repeat its changes, and pass for the latest.
_MONTH_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9].jsonl"


@dataclass
class Journal:
    directory: Path
    unread: list[str] = field(default_factory=list)  # the places of lines that were torn, or of a later version

    @classmethod
    def of(cls, variables: Variables) -> "Journal":
        return cls(Path(variables.get("journal_dir", as_text, "~/.ansible/rackwire/journal")).expanduser())

    def append(self, entry: Entry) -> None:
        """Raises OSError."""
        self.directory.mkdir(parents=True, exist_ok=True)
        with (self.directory / f"{entry.time[:7]}.jsonl").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            # A run that was killed may have left half a line, which must not take this one with it.
            is_torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(f"{chr(10) if is_torn else ''}{entry.line}\n".encode())

    def append_interrupted(self) -> None:
        """Move into the journal the entries that killed runs have left. Raises OSError."""
        for underway in abandoned(self.directory, to_discard=True):
            for entry in self._parsed(underway.path, [underway.read()], []):
                self.append(entry)
                underway.discard()

    def entries(self, *, mentioning: Iterable[str] = (), since: str = "", until: str = "9") -> Iterator[Entry]:
        """The entries of those months, oldest first. Only a line that has one of these words, if any, is parsed."""
        months = self._months([word.encode() for word in mentioning])
        for month in sorted(months):
            if since[:7] <= month <= until[:7]:
                yield from months[month]

    def months_latest_first(self) -> Iterator[Iterator[Entry]]:
        """Each month's entries, oldest first, so that a search for a recent one need not read the earlier months."""
        months = self._months([])
        return (months[month] for month in sorted(months, reverse=True))

    def _months(self, words: list[bytes]) -> dict[str, Iterator[Entry]]:
        """Each month's entries, as yet unread, with those of killed runs that no later run has appended."""
        months = {path.stem: self._file(path, words) for path in self.directory.glob(_MONTH_FILES)}
        for underway in abandoned(self.directory, to_discard=False):
            for entry in self._parsed(underway.path, [underway.read()], words):
                month = entry.time[:7]
                months[month] = iter(heapq.merge(months.get(month, ()), [entry], key=attrgetter("time")))
        return months

    def _file(self, path: Path, words: list[bytes]) -> Iterator[Entry]:
        try:
            with path.open("rb") as file:
                yield from self._parsed(path, file, words)
        except OSError as failure:
            message = f"cannot read {path}: {failure.strerror}"
            raise Refusal(Code.INVALID_FILE, message, "Check rackwire_journal_dir, and its permissions.") from None

    def _parsed(self, path: Path, lines: Iterable[bytes], words: list[bytes]) -> Iterator[Entry]:
        for number, line in enumerate(lines, start=1):
            if line.strip() and (not words or any(word in line for word in words)):
                try:
                    yield parse_entry(line)
                except BadValue:
                    self.unread.append(f"{path} line {number}")
