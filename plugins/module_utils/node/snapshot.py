"""The network's files as they were before a change."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from .system import read, write


class Snapshot:
    """Covers some paths, and every file that matches some patterns, whether or not they exist yet."""

    def __init__(self, paths: Iterable[Path], patterns: Iterable[Path] = ()) -> None:
        self.paths, self.patterns = tuple(paths), tuple(patterns)
        self.files = {path: (path.read_bytes(), path.stat().st_mode & 0o777) for path in self._existing()}
        self._links = {path: path.readlink() for path in self.files if path.is_symlink()}
        self._owners = {path: (path.stat().st_uid, path.stat().st_gid) for path in self.files}

    def restore(self) -> None:
        for path in self._existing():
            if path not in self.files:
                path.unlink()
        for path, target in self._links.items():
            if not path.is_symlink():
                path.unlink(missing_ok=True)
                path.symlink_to(target)
        for path, (content, mode) in self.files.items():
            if read(path) != content:
                write(path, content, mode)
                os.chown(path, *self._owners[path])

    def _existing(self) -> list[Path]:
        matches = (path for pattern in self.patterns for path in sorted(pattern.parent.glob(pattern.name)))
        return [path for path in (*self.paths, *matches) if path.is_file()]
