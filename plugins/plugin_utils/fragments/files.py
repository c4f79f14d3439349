"""One switch's fragment on the controller."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..base.sharing import make_folder
from ..report.files import write_atomically


def path_for(folder: Path, host: str) -> Path:
    """A host may have any name. Different names give different files, and all of those are in the folder."""
    return folder / (re.sub(r"[/%\x00-\x1f]", lambda found: f"%{ord(found[0]):02X}", host) + ".cfg")


def text_of(path: Path) -> str | None:
    """None if there is no such file. Raises OSError."""
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None


def replace_if_still(path: Path, earlier: str | None, text: str) -> bool:
    """Write it, unless another run has written something else since it had the `earlier` text. Raises OSError."""
    make_folder(path.parent)
    with _locked(path.parent):
        now = text_of(path)
        if now == earlier != text:
            write_atomically(path, text, is_critical=True)
        return now in (earlier, text)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The folder itself is the lock, so that it has no other file. NFS locks no folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
