"""What to say when a run may not have been shown the whole fleet."""

from ..base.codes import Code
from ..base.problems import Problem, error, quoted, warning
from ..intent.settings import Scope
from ..model.fleet import Fleet
from .source import Source

_WIDER_CREDENTIALS = "Use system scope, or the service role with Ironic's rbac_service_role_elevated_access."
PARTIAL_VIEW = warning(
    Code.PARTIAL_VIEW,
    None,
    "these credentials may not see every node in Ironic: the others are left out, and their addresses seem free",
    _WIDER_CREDENTIALS,
)


def is_partial(source: Source) -> bool:
    return not (source.files or source.api.sees_everything)


def view_warnings(source: Source) -> list[Problem]:
    return [PARTIAL_VIEW] if is_partial(source) else []


def nothing_verified(fleet: Fleet, scope: Scope, *, is_partial: bool) -> list[Problem]:
    """Fail a `verify` that saw no node, unless that is because Ironic has none."""
    if fleet or not (is_partial or scope.shards):
        return []
    if is_partial:
        message = "nothing was verified, because these credentials see no node in Ironic"
        return [error(Code.PARTIAL_VIEW, None, message, _WIDER_CREDENTIALS)]
    message = f"nothing was verified, because Ironic has no node in {', '.join(map(quoted, sorted(scope.shards)))}"
    return [error(Code.UNKNOWN_NODE, None, message, "Check rackwire_ironic_shards.")]
