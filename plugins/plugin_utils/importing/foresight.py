"""Why an import would leave a port out, as far as any run can tell, so that no run advises one in vain."""

from ..base.problems import Problem, Refusal
from ..intent.permissions import check_vlans
from ..model.claims import Request, SwitchIntent
from ..switch.config import Interface
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.ports import unmanaged_ports
from .reading import not_imported, require_importable


def import_obstacles(facts: SwitchFacts, intent: SwitchIntent) -> dict[str, Problem]:
    """By unmanaged port. A problem does not name its port, so that the summary can put alike ones together."""
    obstacles = {}
    for name, request in unmanaged_ports(facts, intent).items():
        try:
            _require_copyable(facts, facts.config.interfaces[name], request)
        except Refusal as refusal:
            obstacles[name] = refusal.problem()
    return obstacles


def _require_copyable(facts: SwitchFacts, port: Interface, request: Request) -> None:
    require_importable(facts, port)
    if channel := facts.config.interfaces.get(port.parent or ""):
        require_importable(facts, channel)
        portgroups = {facts.find(claim.port_id): claim.portgroup for claim in request.ports}
        if any(member.name not in portgroups for member in facts.config.members(channel.name)):
            raise not_imported(
                "its port-channel has a member where Ironic has no port of this node",
                "Add that port to the node with its local_link_connection, or take it out of the port-channel.",
            )
        if not portgroups[port.name]:
            raise not_imported(
                "Ironic lacks its portgroup, and takes none for an active node outside maintenance",
                "Put the node in maintenance, run import_switches, and take it out.",
            )
    if switching := facts.config.switching_of(port.name):
        check_vlans(facts.settings.policy, switching.vlans, requested=True)
