"""Writes files on the controller: those of `render`, and the reports."""

import errno
import json
import os
import re
import shutil
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import yaml

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.sharing import give_to, make_folder


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: str
    after: str  # empty where the file goes


class LazyFiles(Mapping[str, str]):
    """Texts by path. Each is made when it is asked for and is not kept, since together they may not fit in memory."""

    def __init__(self, makers: Mapping[str, Callable[[], str]]) -> None:
        self._makers = makers

    def __getitem__(self, path: str) -> str:
        return self._makers[path]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def json_text(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


def yaml_text(document: object) -> str:
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, explicit_start=True)


def safe_name(name: str, otherwise: str) -> str:
    """A name that stays one file or folder, inside its directory."""
    return name if re.fullmatch(r"\w[\w.~:@+-]{0,199}", name) else otherwise


def synchronise(
    directory: Path, files: Mapping[str, str], outdated: Collection[str], *, write: bool, with_texts: bool = False
) -> list[FileChange]:
    """Make the directory hold these files, one at a time. The changes have their texts only `with_texts`.

    The `outdated` files are removed, unless they are among the files.
    """
    names: dict[Path, str | None] = dict.fromkeys(directory / name for name in outdated)
    names.update({directory / name: name for name in files})
    changes = []
    try:
        for path, name in names.items():
            before = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
            change = FileChange(path, before, files[name] if name else "")
            if change.before != change.after:
                if write:
                    _write(change)
                changes.append(change if with_texts else FileChange(path, "", ""))
    except OSError as failure:
        raise Refusal(
            Code.CANNOT_WRITE, f"cannot write {path}: {failure.strerror}", "Check rackwire_output_dir."
        ) from None
    return changes


def _write(change: FileChange) -> None:
    if not change.after:
        change.path.unlink()
        # Fails, as it should, while anything else is in the folder.
        with suppress(OSError):
            change.path.parent.rmdir()
        return
    write_atomically(change.path, change.after)


def write_atomically(path: Path, text: str, *, is_critical: bool = False) -> None:
    """Replace the file in one step, so that a reader sees the old one or the new one. Raises OSError.

    It keeps its links, its mode and, as far as this user may give them, its owner and group. One that
    `is_critical` is whole even after a power cut, and gives up its hard links for that.
    """
    content = text.encode(errors="replace")
    try:
        earlier = path.stat()
    except FileNotFoundError:
        earlier = None
    if earlier and not stat.S_ISREG(earlier.st_mode):
        is_folder = stat.S_ISDIR(earlier.st_mode)
        raise OSError(errno.EINVAL, os.strerror(errno.EISDIR) if is_folder else "it is no regular file")
    if earlier and earlier.st_nlink > 1 and not is_critical:
        # Its other names would keep the old text.
        path.write_bytes(content)
        return
    path = path.resolve()
    make_folder(path.parent)
    # It has another ending, or node_exporter would read it too.
    unfinished = path.parent / f".{path.name[:100]}.{uuid4().hex[:8]}"
    try:
        unfinished.touch(0o600 if earlier else 0o666, exist_ok=False)
        with unfinished.open("wb") as file:
            if earlier:
                _take_after(unfinished, path, earlier)
            file.write(content)
            if is_critical:
                file.flush()
                os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _take_after(new: Path, old: Path, earlier: os.stat_result) -> None:
    give_to(new, earlier)
    shutil.copystat(old, new)  # also its access list and its SELinux label
    if new.stat().st_gid != earlier.st_gid:
        # What the old group might do is not for ours.
        mode = stat.S_IMODE(earlier.st_mode)
        new.chmod(mode & ~stat.S_IRWXG | mode & (mode & stat.S_IRWXO) << 3)
