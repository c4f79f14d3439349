"""Makes files that everyone who may write in their folder can use, whatever the umask of the user who came first."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path


def make_folder(path: Path) -> None:
    """Make it and its parents. One in a sticky folder, such as /tmp, is not shared. Raises OSError."""
    if path.is_dir():
        return
    make_folder(path.parent)
    try:
        path.mkdir()
    except FileExistsError:
        if not path.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, f"{path} is not a folder") from None
        return
    parent = path.parent.stat()
    if not parent.st_mode & stat.S_ISVTX:
        _share(path, parent, stat.S_IRWXO)


def open_shared(path: Path, flags: int) -> int:
    """Open a file, and make it and its folder if need be. Raises OSError."""
    make_folder(path.parent)
    try:
        descriptor = os.open(path, flags | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        # In a sticky folder, Linux refuses O_CREAT on another user's file.
        return os.open(path, flags)
    _share(descriptor, path.parent.stat(), stat.S_IROTH | stat.S_IWOTH)
    return descriptor


def give_to(target: int | Path, owner: os.stat_result) -> None:
    """Give it that group, which any member may do, and that owner, which only root may."""
    with suppress(OSError):
        os.chown(target, -1, owner.st_gid)
        os.chown(target, owner.st_uid, -1)


def _share(target: int | Path, folder: os.stat_result, rights: int) -> None:
    """Grant these rights to those who may write in the folder. Not every file system has modes."""
    with suppress(OSError):
        give_to(target, folder)
        own = os.stat(target)  # noqa: PTH116
        mode = stat.S_IMODE(own.st_mode)
        if folder.st_mode & stat.S_IWOTH:
            mode |= rights << 3 | rights
        elif folder.st_mode & stat.S_IWGRP and own.st_gid == folder.st_gid:
            mode |= rights << 3
        os.chmod(target, mode)  # noqa: PTH101
