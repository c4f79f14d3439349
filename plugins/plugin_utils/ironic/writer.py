"""Writes of single keys of the `extra` of a node, a port or a portgroup."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..base.codes import Code
from ..base.problems import Refusal
from ..model.fleet import Record
from .api import Api
from .placeholders import Step
from .sending import AGAIN, send

OUR_KEYS = ("rackwire", "switchport")


@dataclass(frozen=True)
class Write:
    kind: str  # nodes, ports or portgroups
    uuid: str
    node: str  # its name, or its node's
    subject: str
    before: Mapping[str, Any]  # keys of `extra`, as they were read; a step's key that is not here was not set
    steps: Sequence[Step]
    way_out: str | None = None  # a hint, where we know why Ironic may refuse it

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys that it changes or relies on. Others may change meanwhile."""
        return tuple({**self.before, **dict(self.steps)})

    @property
    def after(self) -> dict[str, Any]:
        return our_keys({**self.before, **dict(self.steps)}, self.keys)


def our_keys(extra: Mapping[str, Any], keys: Iterable[str] = OUR_KEYS) -> dict[str, Any]:
    return {key: extra[key] for key in keys if extra.get(key) is not None}


def carry_out(api: Api, write: Write) -> None:
    """Make one write, a step at a time. Raises Refusal if someone else has changed one of its keys."""
    expected = our_keys(write.before, write.keys)

    def is_at(values: Mapping[str, Any]) -> bool:
        return _has(api.find(write.kind, write.uuid), write, values)

    for key, value in write.steps:
        # Ironic refuses to remove a key that is not there.
        if value is not None or key in expected:
            step = {"path": f"/extra/{key}", **({"op": "remove"} if value is None else {"op": "add", "value": value})}
            path = f"{write.kind}/{write.uuid}"
            send(api, "PATCH", path, [step], subject=write.subject, is_as_read=partial(is_at, expected))
            expected = our_keys({**expected, key: value}, write.keys)


def require_written(write: Write, record: Record | None) -> None:
    """Check the record as it was read back. Of two simultaneous writes to it, Ironic accepts both and keeps one."""
    if not _has(record, write, write.after):
        message = f"{write.subject} does not read back as it was written: someone else wrote at the same time"
        raise Refusal(Code.IRONIC_CHANGED, message, AGAIN)


def _has(record: Record | None, write: Write, values: Mapping[str, Any]) -> bool:
    return record is not None and our_keys(record["extra"], write.keys) == values
