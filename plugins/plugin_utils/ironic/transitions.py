"""The provision states in which Ironic refuses a write, so that check mode foresees what a real run would meet."""

from ..base.codes import Code
from ..base.problems import Refusal, quoted
from ..model.fleet import Node

# Those of Ironic 39's states that have a target and are not in its UPDATE_ALLOWED_STATES, and `inspecting`.
TRANSITIONS = (
    *("cleaning", "clean wait", "clean hold", "deleting"),
    *("deploying", "wait call-back", "deploy hold", "adopting"),
    *("rescuing", "rescue wait", "unrescuing", "servicing", "service wait", "inspecting"),
)
# Only here does it refuse to edit the node's ports and portgroups too, even in maintenance.
_INSPECTING = "inspecting"
# In any other state, Ironic changes a port's link or portgroup only while the node is in maintenance.
_RECABLING_STATES = ("enroll", "manageable", "inspect wait")


def must_wait(subject: str, why: str) -> Refusal:
    return Refusal(Code.NODE_LEFT_ALONE, f"{subject} must wait, because {why}", "Run again once that is over.")


def require_editable(node: Node, kind: str, subject: str) -> None:
    """Refuse a write to the node, or to one of its `ports` or `portgroups`, that its state would make Ironic refuse."""
    state = node.provision_state
    # A conductor that is at work on a transition holds the node for minutes, and not for a moment.
    if state in TRANSITIONS and (kind == "nodes" or state == _INSPECTING or node.record["reservation"]):
        raise must_wait(subject, f"Ironic takes no such edit while the node is in {quoted(state)}")


def may_recable(node: Node) -> bool:
    """Whether Ironic would now take a new link or portgroup for one of the node's ports."""
    state = node.provision_state
    return state in _RECABLING_STATES or (bool(node.record["maintenance"]) and state != _INSPECTING)


def require_recabling(node: Node, subject: str) -> None:
    """Refuse a new link that the node's state would make Ironic refuse."""
    require_editable(node, "ports", subject)
    if may_recable(node):
        return
    why = f"Ironic takes no new link while the node is in {quoted(node.provision_state)}"
    hint = "Put the node in maintenance, and run again."
    if node.provision_state in TRANSITIONS:
        raise Refusal(Code.NODE_LEFT_ALONE, must_wait(subject, why).message, f"Let that end. {hint}")
    raise Refusal(Code.NODE_LOCKED, f"{subject} cannot be written, because {why}", hint)
