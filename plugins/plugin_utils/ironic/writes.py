"""A write to one of Ironic's records, as a value: what it expects to find there, and what it leaves."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..model.fleet import Node, Port, Portgroup, Record

# By path, as in `extra/switchport`. None is a field that is not set.
Fields = Mapping[str, Any]
LINK, MEMBERSHIP = "local_link_connection", "portgroup_uuid"
_EXTRA = "extra/"


@dataclass(frozen=True)
class Write:
    """Its fields are kept as JSON text, so that it can pass between tasks."""

    kind: str  # nodes, ports or portgroups
    uuid: str
    node: str  # its name, or its node's
    subject: str
    before_json: str
    steps_json: str
    creates: bool = False
    way_out: str | None = None  # a hint, where we know why Ironic may refuse it

    @classmethod
    def of(
        cls, kind: str, record: Record, node: str, subject: str, *steps: Fields, relies_on: Iterable[str] = ()
    ) -> "Write":
        """A write to the record as it was read. It is made only while its fields, and those it relies on, are so."""
        paths = [*(path for step in steps for path in step), *relies_on]
        return cls(kind, record["uuid"], node, subject, json.dumps(values_in(record, paths)), json.dumps(steps))

    @classmethod
    def creating(cls, kind: str, uuid: str, node: str, subject: str, fields: Fields) -> "Write":
        return cls(kind, uuid, node, subject, "{}", json.dumps([fields]), creates=True)

    @property
    def before(self) -> Fields:
        return dict(json.loads(self.before_json))

    @property
    def steps(self) -> list[Fields]:
        """Each is one request, which Ironic takes whole or not at all."""
        return list(json.loads(self.steps_json))

    @property
    def fields(self) -> Fields:
        """Those that it sets or removes."""
        return {path: value for step in self.steps for path, value in step.items()}

    @property
    def after(self) -> Fields:
        return {**self.before, **self.fields}

    @property
    def diff(self) -> dict[str, str]:
        """As Ansible prints it."""
        header = f"{self.node} {self.subject}"
        return {
            "before_header": header,
            "after_header": header,
            "before": _text(self.before),
            "after": _text(self.after),
        }

    def with_steps(self, steps: Sequence[Fields]) -> "Write":
        return replace(self, steps_json=json.dumps(steps))

    def applied_to(self, record: Record) -> Record:
        """A copy of the record, as it will be after this write."""
        written = {**record, "extra": dict(record.get("extra", {}))}
        for path, value in self.fields.items():
            if not path.startswith(_EXTRA):
                written[path] = value
            elif value is None:
                written["extra"].pop(path.removeprefix(_EXTRA), None)
            else:
                written["extra"][path.removeprefix(_EXTRA)] = value
        return written


def port_write(node: Node, port: Port, *steps: Fields, relies_on: Iterable[str] = ()) -> Write:
    return Write.of("ports", port.record, node.name, f"port {port.address}", *steps, relies_on=relies_on)


def portgroup_write(node: Node, portgroup: Portgroup, fields: Fields) -> Write:
    record = {"uuid": portgroup.uuid, "extra": portgroup.extra}
    return Write.of("portgroups", record, node.name, f"portgroup {portgroup.name}", fields)


def values_in(record: Record, paths: Iterable[str]) -> Fields:
    """Ironic shows a link that is not set as an empty one, but an empty value in `extra` is there to be removed."""
    return {
        path: record["extra"].get(path.removeprefix(_EXTRA)) if path.startswith(_EXTRA) else record.get(path) or None
        for path in paths
    }


def _text(fields: Fields) -> str:
    shown = {path: value for path, value in fields.items() if value is not None}
    return json.dumps(shown, indent=2) + "\n" if shown else ""
