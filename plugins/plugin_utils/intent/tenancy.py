"""A node's tenant settings, port by port, from what Ironic's `extra` asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..model.fleet import Node, Port, Portgroup
from ..model.problems import Problem, Refusal, about, collecting, warning
from ..model.switchport import Aggregation, Switchport, parse_portchannel, parse_switchport
from ..model.values import is_blank

_LACP_MODES = ("802.3ad", "4", "lacp")
_STATIC_MODES = ("balance-rr", "0", "balance-xor", "2", "broadcast", "3")


@dataclass(frozen=True)
class Tenancy:
    switchport: Switchport
    aggregation: Aggregation | None = None  # given where the port's portgroup is a port-channel
    requested: bool = True  # by Ironic's data, which rackwire_tenant_vlans bounds


def aggregation_for(portgroup: Portgroup) -> Aggregation | None:
    """What the bond's mode needs of the switch. The other modes need independent ports."""
    if portgroup.mode in _LACP_MODES:
        return Aggregation.LACP
    return Aggregation.STATIC if portgroup.mode in _STATIC_MODES else None


def requested_tenancies(node: Node, problems: list[Problem]) -> dict[str, Tenancy]:
    """By port UUID. A portgroup's port-channel wins over its members' own settings."""
    tenancies = {}
    for port in node.ports:
        with collecting(problems, node.name), about(f"port {port.address}: extra.switchport"):
            if tenancy := _of_port(port):
                tenancies[port.uuid] = tenancy
    for portgroup in node.portgroups:
        with collecting(problems, node.name), about(f"portgroup {portgroup.name}"):
            if tenancy := _of_portgroup(portgroup):
                tenancies.update({port.uuid: tenancy for port in node.members(portgroup)})
                if tenancy.aggregation != aggregation_for(portgroup):
                    message = (
                        f"portgroup {portgroup.name} asks for a {tenancy.aggregation} port-channel, "
                        f"which a bond in mode {portgroup.mode!r} does not work with"
                    )
                    problems.append(
                        warning(node.name, message, "Set its mode: 802.3ad for lacp, balance-xor for static.")
                    )
    return tenancies


def _of_port(port: Port) -> Tenancy | None:
    value = port.extra.get("switchport")
    return None if is_blank(value) else Tenancy(parse_switchport(value))


def _of_portgroup(portgroup: Portgroup) -> Tenancy | None:
    spellings: Mapping[str, object] = portgroup.extra
    tenancies = set()
    for key in ("portchannel", "lag"):
        if not is_blank(spellings.get(key)):
            with about(f"extra.{key}"):
                tenancies.add(Tenancy(*parse_portchannel(spellings[key])))
    if len(tenancies) > 1:
        raise Refusal("extra.portchannel and extra.lag differ", "They are two spellings of one key: keep one.")
    return tenancies.pop() if tenancies else None
