"""Changes to a configuration tree, whichever form they arrived in.

Unverified: that an interface goes with its last statement, and that deleting a leaf ignores the value given.
"""

from typing import NamedTuple

from .errors import JunosError
from .spec import LEAF
from .tree import Node


class Edit(NamedTuple):
    verb: str  # set, delete, clear (delete if present), deactivate, activate, before, after
    path: tuple  # (Spec, value or None) from the top
    anchor: str | None = None  # the key to go before or after


class Statement(NamedTuple):
    """What succeeds or fails as one during a load."""

    text: str
    edits: tuple = ()
    error: JunosError | None = None


def _slot(spec, value):
    return spec.name, value if spec.keyed else None


def _not_found():
    return JunosError("statement not found", warning=True)


def apply(root, statement):
    """Change the tree. Gives the errors and warnings."""
    if statement.error:
        return [statement.error]
    return [problem for edit in statement.edits if (problem := (_set if edit.verb == "set" else _change)(root, edit))]


def _set(root, edit):
    trail = [root]
    for spec, value in edit.path:
        parent = trail[-1]
        node = parent.children.get(_slot(spec, value))
        if node is None:
            if spec.excludes:
                parent.children = {slot: kept for slot, kept in parent.children.items() if slot[0] not in spec.excludes}
            node = parent.add(Node(spec, value))
        elif spec.kind == LEAF:
            node.value = value
        trail.append(node)
    _prune(trail)


def _change(root, edit):
    trail = [root]
    for step in edit.path[:-1]:
        trail.append(trail[-1].children.get(_slot(*step)))
        if trail[-1] is None:
            return None if edit.verb == "clear" else _not_found()
    siblings = trail[-1].children
    name, key = _slot(*edit.path[-1])
    slots = [slot for slot in siblings if slot[0] == name and key in (None, slot[1])]
    if not slots:
        return None if edit.verb == "clear" else _not_found()
    if edit.verb in ("before", "after"):
        return _move(trail[-1], slots[0], edit)
    for slot in slots:
        if edit.verb in ("delete", "clear"):
            del siblings[slot]
        else:
            siblings[slot].inactive = edit.verb == "deactivate"
    _prune(trail)
    return None


def _move(parent, slot, edit):
    order = [other for other in parent.children if other != slot]
    anchor = (slot[0], edit.anchor)
    if anchor not in order:
        return JunosError(f"statement '{edit.anchor}' not found", edit.anchor)
    order.insert(order.index(anchor) + (edit.verb == "after"), slot)
    parent.children = {other: parent.children[other] for other in order}
    return None


def _prune(trail):
    while len(trail) > 1 and trail[-1].hollow:
        node = trail.pop()
        del trail[-1].children[node.slot]
