"""What the filters share."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from ansible.errors import AnsibleFilterError

from ..model.problems import Invalid, Refusal
from ..model.variables import NAMES
from .action import plain


def plain_filter(function: Callable[..., object]) -> Callable[..., object]:
    """Gives the function its input as plain data, and the user its refusal as Ansible's own kind of error."""

    @wraps(function)
    def wrapper(value: object, *arguments: object, **options: object) -> object:
        try:
            return function(plain(value), *arguments, **options)
        except (Refusal, Invalid) as refusal:
            raise AnsibleFilterError(str(refusal)) from None

    return wrapper


def collection_variables(variables: Mapping[str, Any]) -> dict[str, object]:
    """Only ours: reading the rest of a host's variables would evaluate every template among them."""
    return {name: plain(variables[name]) for name in NAMES if name in variables}
