"""Paths on the controller, as people write them in variables."""

import re
from pathlib import Path

from .problems import BadValue, quoted
from .values import as_text
from .variables import Variables, default_of


def parse_path(value: object) -> Path:
    text = as_text(value)
    if re.search(r"[\x00-\x1f\ud800-\udbff]", text):
        raise BadValue(f"{quoted(text)} is no file's name", "Take the control characters out of it.")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        user = Path(text).parts[0].removeprefix("~")
        cause = f"there is no user {quoted(user)}" if user else "this user has no home folder"
        raise BadValue(f"{quoted(text)} cannot be expanded, because {cause}", "Write the whole path.") from None


def parse_certificate(value: object) -> str:
    path = parse_path(value)
    try:
        # It may be a folder of certificates.
        if not path.is_dir():
            path.read_bytes()
    except OSError as failure:
        raise BadValue(f"cannot read {path}: {failure.strerror}", "Check the path and its permissions.") from None
    return str(path)


def read_folder(variables: Variables, name: str) -> Path:
    """The folder that a variable names. Even its default may be refused, since not every user has a home."""
    return variables.get(name, parse_path, Path(default_of(name)))


def lock_folder(variables: Variables) -> Path:
    return read_folder(variables, "lock_dir")
