"""Paths on the controller, as people write them in variables."""

import re
from pathlib import Path

from .codes import Code
from .problems import BadValue, about, collecting, quoted
from .values import as_text
from .variables import PREFIX, Variables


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


def read_folder(variables: Variables, name: str, default: str) -> Path:
    """The folder that a variable names. Its default is parsed too, since not every user has a home."""
    if variables.is_set(name):
        return variables.get(name, parse_path, Path(default))
    with collecting(variables.problems), about(PREFIX + name, Code.INVALID_VARIABLE):
        return parse_path(default)
    return Path(default)


def lock_folder(variables: Variables) -> Path:
    return read_folder(variables, "lock_dir", "~/.ansible/rackwire")
