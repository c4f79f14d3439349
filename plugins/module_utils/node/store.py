"""The files that we keep on a node. docs/nodes.md and tests/release/formats.md describe them."""

from __future__ import annotations

import fcntl
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from .devices import Config
from .system import NodeError, read, write

_VERSION = 1
_T = TypeVar("_T")


@dataclass(frozen=True)
class Applied:
    """The last configuration that the controller confirmed."""

    provider: str
    config: Config
    fingerprint: str


@dataclass(frozen=True)
class Attempt:
    """The latest change."""

    token: str
    config: Config
    phase: str = "applying"  # then waiting or restoring; at last confirmed, restored or broken
    message: str = ""
    hint: str = ""
    earlier: list[Config] = field(default_factory=list)  # what `unsettled` had when this change began

    @property
    def unsettled(self) -> list[Config]:
        """The files of which the node may have any part, since their changes were neither confirmed nor undone."""
        if self.phase in ("confirmed", "restored"):
            return []
        return self.earlier if self.config in self.earlier else [*self.earlier, self.config]

    @property
    def is_over(self) -> bool:
        return self.phase in ("confirmed", "restored", "broken")


def encoded(record: Applied | Attempt) -> bytes:
    return json.dumps({"version": _VERSION, **asdict(record)}, indent=2).encode() + b"\n"


@dataclass(frozen=True)
class Store:
    folder: Path = Path("/var/lib/rackwire")

    @property
    def applied_file(self) -> Path:
        return self.folder / "applied.json"

    @property
    def attempt_file(self) -> Path:
        return self.folder / "attempt.json"

    def applied(self) -> Applied | None:
        return self._load(self.applied_file, Applied)

    def attempt(self) -> Attempt | None:
        return self._load(self.attempt_file, Attempt)

    def save(self, record: Applied | Attempt) -> None:
        write(self.applied_file if isinstance(record, Applied) else self.attempt_file, encoded(record))

    def lock(self) -> int | None:
        """Take the lock, or return None if it is taken. It is held until every process has closed the descriptor."""
        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor

    def decide(self, verdict: str) -> None:
        """Record a verdict, unless there is one.

        The first stands, so a confirmation and the deadline cannot both win.
        """
        with suppress(FileExistsError):
            (self.folder / "verdict").symlink_to(verdict)

    def verdict(self) -> str | None:
        path = self.folder / "verdict"
        return str(path.readlink()) if path.is_symlink() else None

    def begin(self, attempt: Attempt) -> None:
        (self.folder / "verdict").unlink(missing_ok=True)
        self.save(attempt)

    def _load(self, path: Path, kind: type[_T]) -> _T | None:
        content = read(path)
        if content is None:
            return None
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            fields: dict[str, Any] = json.loads(content)
            if fields.pop("version") == _VERSION:
                return kind(**fields)
        raise NodeError(
            f"{path} is damaged, or is from a later release",
            "Upgrade the collection, or delete the file.",
        )
