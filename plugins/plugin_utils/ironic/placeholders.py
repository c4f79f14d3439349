"""A port's `extra.switchport` that only makes the ironic-networking service call for it. It is never intent.

The port's `extra.rackwire` records the value, so one that a user writes over it later is theirs again.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..base.problems import Refusal
from ..base.values import as_mapping, is_blank
from ..model.vlans import DEFAULT_VLAN
from .writes import Fields

VERSION = 1
MARK, SETTINGS = "extra/rackwire", "extra/switchport"


def is_placeholder(extra: Mapping[str, Any]) -> bool:
    marked = _marked(extra)
    return marked is not None and marked == extra.get("switchport")


def without_placeholder(extra: Mapping[str, Any]) -> dict[str, Any]:
    ours = ("rackwire", "switchport") if is_placeholder(extra) else ("rackwire",)
    return {key: value for key, value in extra.items() if key not in ours}


def placeholder_for(native_vlan: int | None) -> dict[str, Any]:
    """Make a port's placeholder.

    The service wants a PXE port in access mode, and refuses unknown keys and long VLAN lists.
    """
    return {"mode": "access", "native_vlan": native_vlan or DEFAULT_VLAN}


def placeholder_steps(extra: Mapping[str, Any], wanted: Mapping[str, Any] | None) -> list[Fields]:
    """List the writes that add or remove a placeholder, so ordered that no reader sees it without its mark."""
    unmark: list[Fields] = [] if _marked(extra) is None else [{MARK: None}]
    if is_placeholder(extra):
        # One that is there stays as it is: any edit of a live port makes the service call.
        return [] if wanted else [{SETTINGS: None}, *unmark]
    if not wanted or not is_blank(extra.get("switchport")):
        return unmark
    return [{MARK: {"version": VERSION, "placeholder": wanted}}, {SETTINGS: wanted}]


def _marked(extra: Mapping[str, Any]) -> object:
    if extra.get("rackwire"):
        with suppress(Refusal):
            return as_mapping(extra["rackwire"]).get("placeholder")
    return None
