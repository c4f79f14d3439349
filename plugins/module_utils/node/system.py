"""Programs and files on the node, and how their failures are said."""

from __future__ import annotations

import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

_PATH = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/local/bin", "/usr/sbin", "/sbin"])
_LONGEST_SECONDS = 300
_LINES_QUOTED = 6
_LONGEST_QUOTE = 1000
# How each record of os-net-config's log begins: the time, the level, and the function.
_LOG_RECORD = re.compile(r"^[\d-]{10} [\d:.]+ ([A-Z]+) \S+ ", re.MULTILINE)


class NodeError(Exception):
    """A failure on the node. Its message has no full stop, and its hint is a sentence."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint


def find(program: str) -> str | None:
    return shutil.which(program, path=_PATH)


def run(program: str, *arguments: str) -> str:
    path = find(program)
    if not path:
        raise NodeError(f"{program} is not installed", "Add it to the node's image.")
    command = " ".join([program, *arguments])
    try:
        finished = subprocess.run(
            [path, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            text=True,
            errors="replace",
            timeout=_LONGEST_SECONDS,
            env={**os.environ, "PATH": _PATH, "LC_ALL": "C.UTF-8"},
        )
    except subprocess.TimeoutExpired:
        raise NodeError(f"`{command}` took over {_LONGEST_SECONDS} s", "Look at the node's logs.") from None
    if finished.returncode:
        raise NodeError(f"`{command}` failed: {_complaint(finished.stdout, finished.stderr)}", "Mend what it names.")
    return finished.stdout


def _complaint(stdout: str, stderr: str) -> str:
    """Pick the error out of a command's output.

    os-net-config logs its errors to stdout, while stderr has its libraries' warnings.
    """
    errors = [*_logged_errors(stdout), *_logged_errors(stderr)] or [stderr.strip() or stdout]
    said = [_without_traceback(error) for error in errors]
    # It logs some errors twice: alone, and in a summary.
    distinct = dict.fromkeys(each for each in said if not any(each != other and each in other for other in said))
    return "; ".join(distinct)[:_LONGEST_QUOTE]


def _logged_errors(output: str) -> list[str]:
    _before, *parts = _LOG_RECORD.split(output)
    return [parts[at + 1] for at in range(0, len(parts), 2) if parts[at] in ("ERROR", "CRITICAL")]


def _without_traceback(error: str) -> str:
    """Shorten an error to one line. Of a traceback only the last line stays, which names the exception."""
    text, _heading, traceback = error.partition("Traceback (most recent call last):")
    lines = text.splitlines()[:_LINES_QUOTED]
    lines += [last for last in traceback.strip().splitlines()[-1:] if last.partition(": ")[2] not in lines]
    return " ".join(" ".join(lines).split()).rstrip(".")


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def read_text(path: Path) -> str:
    """Read a file to look at, and not to write back. One that does not exist is empty."""
    return (read(path) or b"").decode(errors="replace")


def write(path: Path, content: bytes, mode: int | None = None) -> None:
    """Write a file whole, or not at all. It keeps its link, its owner and, unless one is given, its mode."""
    if path.is_file():
        path = path.resolve()
    earlier = path.stat() if path.is_file() else None
    if mode is None and earlier:
        mode = stat.S_IMODE(earlier.st_mode)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.new")
    descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644 if mode is None else 0o600)
    with os.fdopen(descriptor, "wb") as file:
        if earlier:
            os.fchown(descriptor, earlier.st_uid, earlier.st_gid)
        if mode is not None:
            os.fchmod(descriptor, mode)
        file.write(content)
        file.flush()
        os.fsync(descriptor)
    unfinished.replace(path)
