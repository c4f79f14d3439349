"""What NetBox answers, as far as we look at it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..base.codes import Code
from ..base.problems import Refusal

Record = dict[str, Any]
CHECK_ADDRESS = "Check rackwire_netbox_url, and NetBox's log."


class Stale(Exception):
    """One of a bulk write's objects has been edited since it was read, so none was written."""


class Rejected(Exception):
    """NetBox will not take some of a bulk write's objects, so none was written."""

    def __init__(self, reason: str, by_position: Mapping[int, str]) -> None:
        super().__init__(reason)
        self.reason = reason
        self.by_position = by_position  # empty if it does not say which


def value_of(choice: Record | None) -> str | None:
    """A choice is written as its value, and read with its label."""
    return choice["value"] if choice else None


def id_of(related: Record | None) -> int | None:
    return related["id"] if related else None


@contextmanager
def understanding(name: str) -> Iterator[None]:
    """Turn a record that lacks a field, or has one of another type, into a Refusal."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as failure:
        message = f"{name} gave an answer that cannot be understood ({type(failure).__name__})"
        raise Refusal(Code.NETBOX_BAD_ANSWER, message, CHECK_ADDRESS) from None
