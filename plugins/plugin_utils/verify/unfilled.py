"""Why NetBox gives a port no link, where it has no cable to a switch of the run."""

from collections.abc import Iterator, Sequence

from ..base.codes import Code
from ..base.problems import Problem, Refusal, warning
from ..model.fleet import Node, Port
from ..model.strangers import some_of
from ..netbox.cables import NetBoxCables


def no_link(node: Node, port: Port, why: Refusal) -> Problem:
    return why.problem(node.name).as_warning().prefixed(f"port {port.address} gets no link")


def unfilled(ports: Sequence[tuple[Node, Port]], netbox: NetBoxCables, *, are_named: bool) -> Iterator[Problem]:
    """A fleet may have thousands of spare NICs, so only a named node gets a warning for each."""
    if are_named:
        yield from (no_link(node, port, _reason(port.address, netbox)) for node, port in ports)
    elif lacking := [f"{node.name} {port.address}" for node, port in ports if not netbox.has_cable(port.address)]:
        message = f"{len(lacking)} port(s) get no link, since no switch places them and NetBox lacks their MAC or cable"
        hint = "Add those in NetBox. For each port's reason, name its node in rackwire_nodes."
        yield warning(Code.NOT_IN_NETBOX, None, f"{message}: {some_of(lacking)}", hint)


def _reason(mac: str, netbox: NetBoxCables) -> Refusal:
    code, end = Code.NOT_IN_NETBOX, netbox.ends.get(mac)
    if end and end.host:
        code, why = Code.CABLE_UNKNOWN, f"NetBox cables it to {end.host}, which is outside this run"
        hint = "Run update_ironic without --limit or job slices."
    elif end:
        code, why = Code.CABLE_UNKNOWN, f"NetBox cables it to {end.device}, which is no switch of the inventory"
        hint = "If it is one, set that switch's rackwire_netbox_device."
    elif mac in netbox.on_unknown_switches:
        code, why = Code.NETBOX_AMBIGUOUS, "NetBox cables it to a device that is not known to be one certain switch"
        hint = "Set that switch's rackwire_netbox_device."
    elif mac in netbox.uncabled:
        why, hint = "its interface in NetBox has no cable", "Add the cable in NetBox."
    else:
        why, hint = "NetBox has no physical interface with that MAC", "Give the NIC its MAC and its cable in NetBox."
    return Refusal(code, f"no switch places it, and {why}", hint)
