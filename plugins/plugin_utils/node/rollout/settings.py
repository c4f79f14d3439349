"""The variables of a rollout, validated."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...base.problems import BadValue, quoted
from ...base.values import as_bool, as_list
from ...base.variable_table import Topic
from ...base.variables import Variables, choice_parser, names_about

ROLLOUT_VARIABLES = names_about(Topic.ROLLOUT)


@dataclass(frozen=True)
class Rollout:
    provider: str
    confirm_timeout: int
    allow_restart: bool
    batches: tuple[str, ...]


def read_rollout(values: Mapping[str, object]) -> Rollout:
    """Read the rollout's variables, or raise Invalid."""
    variables = Variables(values)
    rollout = Rollout(
        variables.get("node_provider", choice_parser("node_provider", "provider")),
        variables.number("node_confirm_timeout"),
        variables.get("allow_restart", as_bool),
        variables.get("node_serial", _parse_batches),
    )
    variables.check()
    return rollout


def _parse_batches(value: object) -> tuple[str, ...]:
    batches = tuple(str(each).strip() for each in as_list(value))
    if not batches or not all(re.fullmatch(r"[1-9][0-9]{0,5}|([1-9][0-9]?|100)%", each) for each in batches):
        raise BadValue(f"{quoted(value)} is not a batch size", "Write a number, a percentage, or several: 1,25%")
    return batches
