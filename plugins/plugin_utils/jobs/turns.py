"""Runs on one controller take turns on a switch, also where the switch has no lock of its own."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from ..base.sharing import open_shared
from ..switch.errors import Busy, SwitchError, patiently


@contextmanager
def turn(directory: Path, address: str, seconds: int) -> Iterator[None]:
    """Hold a lock on a file for this switch. The kernel drops it however the process ends, so none goes stale."""

    def cannot_lock(why: str | None) -> SwitchError:
        return SwitchError(f"cannot keep a lock in {directory} (rackwire_lock_dir): {why}")

    try:
        descriptor = open_shared(directory / f"{quote(address, safe='')}.lock", os.O_RDONLY)
    except OSError as failure:
        raise cannot_lock(failure.strerror) from None

    def take() -> None:
        # A change that the journal cannot take is recorded here, so another user's lock file is not enough.
        if not os.access(directory, os.W_OK, effective_ids=True):
            raise cannot_lock("this user may not write there")
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Busy("another run on this controller is changing it") from None
        except OSError as failure:
            raise cannot_lock(failure.strerror) from None

    try:
        patiently(take, seconds)
        yield
    finally:
        os.close(descriptor)
