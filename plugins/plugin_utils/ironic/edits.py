"""The writes of import_switches: links, settings, and a new portgroup with its members."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..base.codes import Code
from ..base.problems import Refusal
from ..model.fleet import Node, Record
from .api import Api
from .fleet import build_fleet, fingerprint
from .sending import AGAIN, send

# By path, as in `extra/switchport`. None is a field that is not set.
Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Edit:
    """One request to Ironic, which it takes whole or not at all. The fields are JSON text, to pass between tasks."""

    kind: str  # ports or portgroups
    uuid: str
    subject: str
    before: str  # as they were read
    after: str
    creates: bool = False

    @classmethod
    def of(cls, kind: str, record: Record, subject: str, fields: Fields) -> "Edit":
        return cls(kind, record["uuid"], subject, json.dumps(_values(record, fields)), json.dumps(fields))

    @property
    def fields(self) -> Fields:
        return dict(json.loads(self.after))

    def applied_to(self, record: Record) -> Record:
        """A copy of the record, as it will be after this edit."""
        edited = {**record, "extra": dict(record.get("extra", {}))}
        for path, value in self.fields.items():
            holder = edited["extra"] if path.startswith("extra/") else edited
            holder[path.removeprefix("extra/")] = value
        return edited


def steady_fingerprint(node: Node) -> str:
    """A fingerprint that stays the same while a conductor holds the node for a moment, as at each power check."""
    return fingerprint(replace(node, busy=None))


def require_unchanged(api: Api, node: str, as_read: str) -> None:
    """Refuse to write to a node that is no longer the one for which the edits were worked out."""
    if [steady_fingerprint(each) for each in build_fleet(api.read_node(node))] != [as_read]:
        raise Refusal(Code.IRONIC_CHANGED, "it changed in Ironic during this run", AGAIN)


def make_edits(api: Api, edits: Sequence[Edit], made: list[Edit]) -> None:
    """Make the edits of one port or bond, adding each to `made`. If one fails, a new portgroup is taken back.

    Nothing else is: under the ironic-networking service, to remove a running port's settings would release it.
    """
    start = len(made)
    try:
        for edit in edits:
            _make(api, edit, made)
    except Refusal as refusal:
        if len(made) > start and made[start].creates:
            _take_back(api, edits, refusal)
            made[start:] = filter(None, map(_without_membership, made[start + 1 :]))
        raise


def _make(api: Api, edit: Edit, made: list[Edit]) -> None:
    if edit.creates:
        _send(api, "POST", edit, edit.applied_to({"uuid": edit.uuid}))
    else:
        steps = [
            {"op": "remove", "path": f"/{path}"} if value is None else {"op": "add", "path": f"/{path}", "value": value}
            for path, value in edit.fields.items()
        ]
        # Ironic 39 answers 200 but ignores a port's new portgroup, unless that is the first step.
        steps.sort(key=lambda step: step["path"] != "/portgroup_uuid")
        _send(api, "PATCH", edit, steps, expected=json.loads(edit.before))
    made.append(edit)
    # Of two simultaneous writes to one record, Ironic accepts both and keeps one.
    if not _has(api, edit, edit.fields):
        raise Refusal(Code.IRONIC_CHANGED, f"{edit.subject} did not read back as written", AGAIN)


def _take_back(api: Api, edits: Sequence[Edit], cause: Refusal) -> None:
    portgroup, *members = edits
    membership = {"portgroup_uuid": portgroup.uuid}
    try:
        for member in members:
            if _has(api, member, membership):
                _send(api, "PATCH", member, [{"op": "remove", "path": "/portgroup_uuid"}], expected=membership)
        _send(api, "DELETE", portgroup)
    except Refusal as refusal:
        message = f"{cause.message}; the unfinished {portgroup.subject} is still there, because {refusal.message}"
        raise Refusal(cause.code, message, "Run import_switches again to finish it, or delete it.") from None


def _without_membership(edit: Edit) -> Edit | None:
    """What is left of a member's edit once its portgroup is taken back: its link, if that was filled."""
    fields = {path: value for path, value in edit.fields.items() if path != "portgroup_uuid"}
    return replace(edit, after=json.dumps(fields)) if fields else None


def _send(api: Api, method: str, edit: Edit, body: object = None, expected: Fields | None = None) -> None:
    path = edit.kind if method == "POST" else f"{edit.kind}/{edit.uuid}"
    send(api, method, path, body, subject=edit.subject, is_as_read=lambda: not expected or _has(api, edit, expected))


def _has(api: Api, edit: Edit, fields: Fields) -> bool:
    record = api.find(edit.kind, edit.uuid)
    return record is not None and _values(record, fields) == fields


def _values(record: Record, paths: Fields) -> Fields:
    return {
        path: (record["extra"] if path.startswith("extra/") else record).get(path.removeprefix("extra/")) or None
        for path in paths
    }
