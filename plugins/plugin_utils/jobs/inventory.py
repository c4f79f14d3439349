"""All that a job needs of whatever runs it: the hosts, their variables, and the way to each."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Protocol

from ..base.problems import Invalid, Problem, collecting
from ..base.values import as_text
from ..base.variables import COMMON_NAMES, PREFIX, Variables, misspelt
from ..ini.ironic_conf import with_conf_networks
from ..node.rollout.conversation import Answer
from ..switch.driver import Family


class NodeConnection(Protocol):
    """Runs our modules on a node."""

    @property
    def address(self) -> str:
        """Where it is reached. Empty unless that is by SSH."""

    def configure(self, request: Mapping[str, object], address: str | None) -> Answer:
        """Run node_network_step over a new connection, at another address if one is given. Raises Unreachable."""

    def probe(self, probes: str) -> Answer:
        """Run node_probe. Without `answers`, its `msg` says why nothing was tried."""


class Inventory(Protocol):
    """One play's view of the inventory."""

    notices: list[Problem]  # warnings about the variables that have been read so far

    @property
    def hosts(self) -> Sequence[str]:
        """Those that the play is working on."""

    @property
    def hosts_at_start(self) -> Sequence[str]:
        """Also those that have failed since, or that are in another batch."""

    @property
    def is_check(self) -> bool: ...

    @property
    def run_id(self) -> str:
        """It is the same for all the hosts of one step, and differs between runs."""

    def hosts_matching(self, pattern: str) -> list[str]:
        """Of the whole inventory, also outside `--limit`."""

    def variables(self, host: str | None = None, names: Collection[str] = COMMON_NAMES) -> dict[str, object]:
        """The values that these have for a host, by default the one that speaks for all. Raises Invalid."""

    def is_written_as(self, host: str, name: str, value: object) -> bool:
        """Whether the variable has this value for the host, with any template in it left as text."""

    def own_value(self, host: str, name: str) -> object:
        """A variable as the host has it apart from any play, with any template left as text. None if it has none."""

    def is_from_inventory(self, host: str, name: str) -> bool:
        """Whether the variable's value is the host's own, rather than given with `-e`, or by the play or a role."""

    def switch_connection(self, host: str) -> AbstractContextManager[tuple[Family, object]]:
        """The switch's family, and a transport of its kind that has not logged in yet. Raises Refusal or Invalid."""

    def address(self, host: str) -> str:
        """The switch's address and port. Runs that have the same one take turns."""

    def node_connection(self, host: str) -> NodeConnection: ...


class Plays(Inventory, Protocol):
    """The inventory in the first play of a playbook that has several."""

    def play_on(self, *patterns: str) -> Inventory:
        """The same run, in a play on the hosts that match any of these."""


def checked_values(
    defined: Collection[str], names: Collection[str], value_of: Callable[[str], object], notices: list[Problem]
) -> dict[str, object]:
    """What `Inventory.variables` returns for a host that has the `defined` variables. `value_of` may raise Refusal."""
    values = {}
    problems: list[Problem] = []
    for name in sorted(name for name in set(names) if name in defined):
        with collecting(problems):
            values[name] = value_of(name)
    for meant, problem in misspelt(defined):
        if problem.is_error and meant in names:
            problems.append(problem)
        elif not problem.is_error and problem not in notices:
            notices.append(problem)
    if problems:
        raise Invalid(problems)
    return with_conf_networks(values)


def variable(inventory: Inventory, name: str, host: str | None = None) -> Variables:
    """One variable, by its name without the prefix, ready to be parsed. Raises Invalid."""
    return Variables(inventory.variables(host, [PREFIX + name]))


def value_or_none(inventory: Inventory, name: str) -> object:
    """One variable's value. If that cannot be read, an earlier step has said so."""
    with suppress(Invalid):
        return inventory.variables(names=[PREFIX + name]).get(PREFIX + name)
    return None


def switch_group(inventory: Inventory) -> str:
    return variable(inventory, "switch_group").get("switch_group", as_text)


def node_group(inventory: Inventory) -> str:
    return variable(inventory, "node_group").get("node_group", as_text)
