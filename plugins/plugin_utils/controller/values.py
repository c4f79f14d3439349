"""Ansible's values, as plain ones."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleError

from ..base.variables import left_open

# These have text from switches, which must never be read as a template.
DATA = frozenset({"rackwire_changes"})


def plain(value: object) -> Any:
    """The value without Ansible's lazy containers and tagged or vaulted strings."""
    if type(value) is str:
        return value
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    for kind in (bool, int, float):
        if isinstance(value, kind):
            return kind(value)
    return None if value is None else "".join(str(value))


def blank_extra_variables(extra: Mapping[str, object], templar: Any) -> dict[str, object]:
    """Those that give way to the value beneath them. One may be a template that comes to nothing."""

    def value_of(name: str) -> object:
        value = extra[name]
        # Whoever reads the variable reports a bad template.
        with suppress(AnsibleError):
            return templar.template(value) if isinstance(value, str) and name not in DATA else value
        return value

    return left_open(extra, value_of)
