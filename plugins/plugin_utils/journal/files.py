"""The journal's files: one for each month, with one line for each entry."""

import fcntl
import heapq
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path

from ..base.codes import Code
from ..base.paths import lock_folder, read_folder
from ..base.problems import BadValue, Refusal
from ..base.sharing import open_shared
from ..base.variables import Variables
from . import gaps, underway
from .entries import Entry, parse_entry
from .gaps import ANY_TIME, Gap, gap_in_line, gap_of_file

# Not every *.jsonl, since someone's copy of a month would repeat its changes, and pass for the latest.
_MONTH_FILE = re.compile(r"[0-9]{4}-[0-9]{2}\.jsonl")


@dataclass
class Journal:
    directory: Path
    spare: Path | None = None  # where entries wait while `directory` cannot be written
    unread: dict[str, Gap] = field(default_factory=dict)  # by place: the gaps that reading has met so far

    @classmethod
    def of(cls, variables: Variables) -> "Journal":
        return cls(read_folder(variables, "journal_dir"), lock_folder(variables))

    @property
    def folders(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, (self.directory, self.spare))))

    def append(self, entry: Entry) -> None:
        """Add the whole line, or nothing. Raises OSError."""
        descriptor = open_shared(self.directory / f"{entry.time[:7]}.jsonl", os.O_RDWR | os.O_APPEND)
        with os.fdopen(descriptor, "a+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            # A run that was killed may have left half a line, which must not take this one with it.
            is_torn = size and os.pread(descriptor, 1, size - 1) != b"\n"
            try:
                underway.write_whole(file, f"{chr(10) if is_torn else ''}{entry.line}\n".encode())
            except OSError:
                with suppress(OSError):
                    file.truncate(size)
                raise

    def append_waiting(self, fabric: str) -> None:
        """Append the entries that wait in files of their own. One that cannot be appended goes on waiting."""
        for folder in self.folders:
            for path in folder.glob(f"*{underway.SUFFIX}"):
                with suppress(OSError, BadValue), underway.left_behind(path, to_discard=True) as file:
                    entry = parse_entry(file.read())
                    # Fabrics with journals of their own may share the spare folder.
                    if folder == self.directory or entry.fabric == fabric:
                        self.append(entry)
                        file.discard()

    def entries(self, *, mentioning: Iterable[str] = (), since: str = "", until: str = ANY_TIME) -> Iterator[Entry]:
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
        """Each month's entries, as yet unread, with those that wait to be appended."""
        paths = [path for folder in self.folders for path in self._listed(folder)]
        own = (path for path in paths if path.parent == self.directory)
        months = {path.stem: self._file(path, words) for path in own if _MONTH_FILE.fullmatch(path.name)}
        waiting: dict[str, list[Entry]] = {}
        for entry in sorted(self._waiting(paths, words), key=attrgetter("time")):
            waiting.setdefault(entry.time[:7], []).append(entry)
        for month, entries in waiting.items():
            months[month] = iter(heapq.merge(months.get(month, ()), entries, key=attrgetter("time")))
        return months

    def _listed(self, folder: Path) -> list[Path]:
        try:
            return list(folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as failure:
            if folder == self.directory:
                raise _cannot_read(folder, failure) from None
            self._note(Gap(f"{folder} (rackwire_lock_dir)", str(failure.strerror), ANY_TIME))
            return []

    def _waiting(self, paths: Iterable[Path], words: list[bytes]) -> Iterator[Entry]:
        for path in paths:
            if path.suffix == gaps.SUFFIX:
                self._note(gap_of_file(path, "a run could not record its change"))
            elif path.suffix == underway.SUFFIX:
                try:
                    with underway.left_behind(path, to_discard=False) as file:
                        line = file.read()
                    if _is_wanted(line, words):
                        yield parse_entry(line)
                except (BlockingIOError, FileNotFoundError):
                    pass  # its run is still going, or has just appended it
                except OSError as failure:
                    self._note(gap_of_file(path, str(failure.strerror)))
                except BadValue as bad:
                    self._note(gap_of_file(path, bad.message))

    def _file(self, path: Path, words: list[bytes]) -> Iterator[Entry]:
        try:
            with path.open("rb") as file:
                yield from self._parsed(path, file, words)
        except OSError as failure:
            raise _cannot_read(path, failure) from None

    def _parsed(self, path: Path, lines: Iterable[bytes], words: list[bytes]) -> Iterator[Entry]:
        """A line that cannot be read is no later than the next one that is in its turn, or the end of its month."""
        latest, undated = "", list[Gap]()
        for number, line in enumerate(lines, start=1):
            if not _is_wanted(line, words):
                continue
            try:
                entry = parse_entry(line)
            except BadValue as bad:
                undated.append(gap_in_line(f"{path} line {number}", line, bad.message, f"{path.stem}-99"))
                self._note(undated[-1])
                continue
            if entry.time >= latest:
                latest = entry.time
                while undated:
                    self._note(replace(undated.pop(), until=latest))
            yield entry

    def _note(self, gap: Gap) -> None:
        self.unread[gap.place] = gap


def _is_wanted(line: bytes, words: list[bytes]) -> bool:
    return bool(line.strip()) and (not words or any(word in line for word in words))


def _cannot_read(path: Path, failure: OSError) -> Refusal:
    message = f"cannot read {path}: {failure.strerror}"
    return Refusal(Code.INVALID_FILE, message, "Check rackwire_journal_dir, and its permissions.")
