"""What an earlier `render` left in the output folder, so that a run which knows less does not damage it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.codes import Code
from ..base.problems import Refusal


@dataclass(frozen=True)
class Earlier:
    directory: Path | None = None  # None has no files

    def text(self, name: str) -> str:
        with _reading():
            return (self.directory / name).read_text(encoding="utf-8", errors="replace") if self.directory else ""
        return ""

    def document(self, name: str) -> Any:
        """None if the file is missing or damaged: it is then written anew."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.text(name))
        return None

    def names_in(self, folder: str) -> list[str]:
        with _reading():
            return sorted(path.name for path in (self.directory / folder).iterdir()) if self.directory else []
        return []


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            yield
    except OSError as failure:
        message = f"cannot read {failure.filename}: {failure.strerror}"
        raise Refusal(Code.INVALID_FILE, message, "Check rackwire_output_dir, and its permissions.") from None
