"""Provision state to phase, as Ironic's conductor really attaches networks.

Ironic's own `get_network_type_for_state` disagrees with its conductor about `rescue`, the holds and `adopting`.
"""

from ..model.fleet import Record
from ..model.phase import Phase

# A live server that awaits adoption sits in one of these.
UNPROVEN_STATES = ("enroll", "verifying", "manageable")
# Ironic waits for the node to boot its ramdisk, or for that to go on calling back.
WAITING_STATES = (
    *("inspect wait", "clean wait", "wait call-back", "rescue wait", "service wait"),
    *("clean hold", "deploy hold", "service hold"),
)
# In the place of a state, for a node that an export lacks.
NOT_EXPORTED = "not exported"

_STATES = {
    Phase.IDLE: (*UNPROVEN_STATES, "available", "deleting", "inspect failed", "clean failed", "rescue failed"),
    Phase.INSPECTION: ("inspecting", "inspect wait"),
    Phase.CLEANING: ("cleaning", "clean wait", "clean hold"),
    Phase.PROVISIONING: ("deploying", "wait call-back", "deploy hold"),
    Phase.TENANT: ("active", "rescue", "unrescuing"),
    Phase.RESCUING: ("rescuing", "rescue wait"),
    Phase.SERVICING: ("servicing", "service wait", "service hold"),
}
_PHASES = {state: phase for phase, states in _STATES.items() for state in states}

# Of the deploy step switch_to_tenant_network; steps run from the highest priority down.
_TENANT_STEP_PRIORITY = 30


def phase_of(node: Record) -> Phase | None:
    phase = _PHASES.get(node["provision_state"])
    priority = node["deploy_step"].get("priority")
    if phase is Phase.PROVISIONING and isinstance(priority, int) and priority <= _TENANT_STEP_PRIORITY:
        return Phase.TENANT
    if phase is Phase.SERVICING and node["driver_internal_info"].get("service_disable_ramdisk"):
        return Phase.TENANT
    return phase
