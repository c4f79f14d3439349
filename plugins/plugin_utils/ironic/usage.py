"""What a node's record shows of who is using it."""

from datetime import UTC, datetime

from ..model.deployment import Deployment, Usage, checksum, node_word, tenant_word
from ..model.fleet import Record
from ..model.phase import DEPLOYED_PHASES, Phase

# In any other state of a deployment, the node is on its way to one of these.
_SETTLED_STATES = ("active", "rescue")


def usage_of(node: Record, phase: Phase | None) -> Usage:
    """Read the node's tenant and deployment. A node's tenant is its lessee, or else its owner."""
    since, created = _milliseconds(node["provision_updated_at"]), _milliseconds(node["created_at"])
    tenant, instance = ((value or "").strip() for value in (node["lessee"] or node["owner"], node["instance_uuid"]))
    word = node_word(node["uuid"])
    is_settling = phase in DEPLOYED_PHASES and node["provision_state"] not in _SETTLED_STATES
    deployment = None
    if since:
        # The API's clock dates the record, and a conductor's its state.
        since = max(since, created or 0)
        deployment = Deployment(word, since, checksum(instance.lower(), 6) if instance else None, is_settling)
    return Usage(word, tenant_word(tenant) if tenant else None, deployment, created)


def _milliseconds(text: str | None) -> int | None:
    """Read one of Ironic's times, which are in UTC. One that cannot be read is as good as none, and proves nothing."""
    try:
        time = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return max(0, round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000))
