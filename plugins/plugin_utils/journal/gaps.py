"""Places where the journal lacks a change, or may."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ..base.sharing import open_shared
from ..model.marker_words import CHANGE_ID
from .entries import Entry

SUFFIX = ".gap"
ANY_TIME = "9"  # sorts after every time


@dataclass(frozen=True)
class Gap:
    place: str
    cause: str
    until: str  # no change that it hides is later than this
    change: str | None = None  # the ID of that change, where that much is left

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def gap_in_line(place: str, line: bytes, cause: str, until: str) -> Gap:
    found = re.search(rf'"id": ?"({CHANGE_ID})"', line.decode(errors="replace"))
    return Gap(place, cause, until, found[1] if found else None)


def gap_of_file(path: Path, cause: str) -> Gap:
    """For a file that was to hold one entry, and is named after it."""
    return Gap(str(path), cause, written_at(path), path.name.partition("-")[0])


def written_at(path: Path) -> str:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="milliseconds")
    except OSError:
        return ANY_TIME


def note_gap(directory: Path, entry: Entry) -> Path | None:
    """Leave an empty file in the place of the entry, for which even a full disk has room."""
    path = directory / f"{entry.id}-{os.urandom(4).hex()}{SUFFIX}"
    with suppress(OSError):
        os.close(open_shared(path, os.O_WRONLY))
        return path
    return None
