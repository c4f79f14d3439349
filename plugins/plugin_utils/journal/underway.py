"""An entry in a file of its own, so that it outlasts a run that is killed, or that cannot append it.

The run holds a lock on the file, which ends with its process. So a file that can be locked waits to be appended.
"""

import fcntl
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..base.sharing import open_shared
from .entries import Entry

SUFFIX = ".underway"


class Underway:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self._file = file

    def read(self) -> bytes:
        return self._file.read()

    def write(self, entry: Entry) -> None:
        """Overwrite it where it is, which needs no more room on a full disk. Raises OSError."""
        size = os.fstat(self._file.fileno()).st_size
        self._file.seek(0)
        write_whole(self._file, entry.line.encode().ljust(size - 1) + b"\n")

    def discard(self) -> None:
        """Empty it too: another run may have opened it already, and get the lock after us."""
        with suppress(OSError):
            self._file.truncate(0)
            self.path.unlink()


def write_whole(file: IO[bytes], content: bytes) -> None:
    """Put it all on disk, through a file without a buffer. Raises OSError."""
    while content:
        content = content[file.write(content) :]
    os.fsync(file.fileno())


@contextmanager
def holding(directory: Path, entry: Entry) -> Iterator[Underway]:
    """Put the entry on disk, where it stays unless it is discarded. Raises OSError."""
    path = directory / f"{entry.id}-{uuid.uuid4().hex[:8]}{SUFFIX}"
    with os.fdopen(open_shared(path, os.O_WRONLY), "wb", buffering=0) as file:
        underway = Underway(path, file)
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
            underway.write(entry)
        except OSError:
            underway.discard()
            raise
        yield underway


@contextmanager
def left_behind(path: Path, *, to_discard: bool) -> Iterator[Underway]:
    """Lock a file that no run holds. Raises OSError, which is BlockingIOError while one does."""
    mode, lock = ("r+b", fcntl.LOCK_EX) if to_discard else ("rb", fcntl.LOCK_SH)
    with path.open(mode) as file:
        fcntl.flock(file, lock | fcntl.LOCK_NB)
        yield Underway(path, file)
