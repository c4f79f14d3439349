"""The entry of a change that is under way, kept in a file of its own so that a killed run leaves it behind.

The run holds a lock on the file, which ends with its process. So a file that can be locked is a killed run's.
"""

import fcntl
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .entries import Entry


class Underway:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    @property
    def path(self) -> Path:
        return Path(self._file.name)

    def read(self) -> bytes:
        return self._file.read()

    def discard(self) -> None:
        """Empty it too: another run may have opened it already, and get the lock after us."""
        with suppress(OSError):
            self._file.truncate(0)
            self.path.unlink()


@contextmanager
def holding(directory: Path, entry: Entry) -> Iterator[Underway]:
    """Put the entry on disk, where it stays unless it is discarded. Raises OSError."""
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / f"{entry.id}-{uuid.uuid4().hex[:8]}.underway").open("xb", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        underway = Underway(file)
        try:
            file.write(f"{entry.line}\n".encode())
            os.fsync(file.fileno())
        except OSError:
            underway.discard()
            raise
        yield underway


def abandoned(directory: Path, *, to_discard: bool) -> Iterator[Underway]:
    """The files of killed runs, each locked until the next is asked for. Those that we may not open are left."""
    mode, lock = ("r+b", fcntl.LOCK_EX) if to_discard else ("rb", fcntl.LOCK_SH)
    for path in directory.glob("*.underway"):
        with suppress(OSError), path.open(mode) as file:
            fcntl.flock(file, lock | fcntl.LOCK_NB)
            yield Underway(file)
