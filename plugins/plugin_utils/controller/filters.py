"""What the filters share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from ansible.errors import AnsibleFilterError
from ansible.utils.display import Display

from ..base.problems import BadValue, Invalid, Problem, Refusal
from ..base.variables import COMMON_NAMES
from ..drivers.families import FAMILY_VARIABLES
from ..intent.directory import Directory
from ..intent.settings import IDENTITY_VARIABLES
from ..jobs.fabric import identity_from
from ..networks.design import DESIGN_VARIABLES, Design, read_design
from .action import missing_library
from .values import plain


def plain_filter(function: Callable[..., object]) -> Callable[..., object]:
    """Gives the function its input as plain data, and the user its refusal as Ansible's own kind of error."""

    @wraps(function)
    def wrapper(value: object, *arguments: object, **options: object) -> object:
        try:
            return function(plain(value), *arguments, **options)
        except (Refusal, Invalid) as refusal:
            raise AnsibleFilterError(str(refusal)) from None
        except ModuleNotFoundError as missing:
            raise AnsibleFilterError(missing_library(missing)) from None

    return wrapper


def collection_variables(
    variables: Mapping[str, Any], names: Iterable[str] = COMMON_NAMES | FAMILY_VARIABLES
) -> dict[str, object]:
    """Pick the variables that we use. Reading the rest of a host's would evaluate every template among them."""
    return {name: plain(variables[name]) for name in names if name in variables}


@contextmanager
def shown_warnings() -> Iterator[list[Problem]]:
    """Collect warnings, and then have Ansible show them, since a filter's value has no place for them."""
    problems: list[Problem] = []
    yield problems
    for problem in dict.fromkeys(problems):
        Display().warning(str(problem))


def read_switches(value: Any) -> tuple[Directory, Design]:
    """Read the switches and the networks from one switch's variables, or from a list of several switches'."""
    switches = [value] if isinstance(value, Mapping) else list(value or ())
    if not switches or not all(isinstance(each, Mapping) for each in switches):
        raise BadValue("the switches' variables are missing", "Pass groups.switches | map('extract', hostvars).")
    identities = [
        identity_from(
            str(each.get("inventory_hostname", f"switch {number}")),
            collection_variables(each, [*IDENTITY_VARIABLES, *FAMILY_VARIABLES]),
        )
        for number, each in enumerate(switches, start=1)
    ]
    return Directory(identities), read_design(collection_variables(switches[0], DESIGN_VARIABLES))
