"""Turns `rackwire_operations` into one switch's intent."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from ..base import key_table
from ..base.codes import Code
from ..base.problems import BadValue, Invalid, Problem, Refusal, about, collecting, error, quoted
from ..base.values import as_choice, as_list, as_mapping, as_text, is_blank, parse_names, required
from ..model.claims import Action, ChannelClaim, OperationRequest, OperationsIntent, Peer, PortClaim
from ..model.marker import Kind, parse_label
from ..model.phase import Phase
from ..model.portnames import parse_port_name, split_name
from ..model.switchport import (
    SWITCH_DEFAULTS,
    Switchport,
    means_no_native_vlan,
    parse_aggregation,
    switchport_from,
)
from ..model.vlans import parse_vlan, parse_vlans
from .directory import Directory
from .quarantine import NodeCables, cables_elsewhere, has_cables, unseen_warnings, widened
from .requests import SPANNING_HINT
from .settings import Settings, parse_switch_name

_Arguments = Mapping[str, object]
_NO_CABLES: Mapping[str, NodeCables] = {}


@dataclass(frozen=True)
class Operation:
    request: OperationRequest
    switches: frozenset[str]  # by inventory name or chassis ID; empty asks every switch for the node's ports


def parse_operations(value: object, settings: Settings) -> list[Operation]:
    """Read the list, or raise Invalid. One bad operation refuses all, on every switch: later ones may depend on it."""
    operations = []
    problems: list[Problem] = []
    with collecting(problems):
        if not as_list(value):
            hint = "List operations, each as {operation: update_port, ...}."
            raise Refusal(Code.INVALID_OPERATION, "rackwire_operations is empty", hint)
        for number, item in enumerate(one_for_each_node(as_list(value)), start=1):
            with collecting(problems), about(f"operation {number}", Code.INVALID_OPERATION):
                operations.append(parse_operation(f"operation {number}", item, settings))
    if problems:
        raise Invalid(problems)
    return operations


def one_for_each_node(items: list[object]) -> Iterator[object]:
    """Write out each operation that has `nodes`, as those of the playbooks quarantine and lift_quarantine do."""
    for item in items:
        if not (isinstance(item, Mapping) and "nodes" in item):
            yield item
            continue
        with about("rackwire_nodes", Code.INVALID_VARIABLE):
            if isinstance(item["nodes"], str) and item["nodes"].strip(" ,") and item["nodes"].rstrip().endswith(","):
                hint = "Ansible cuts `-e` off at a space, so leave those out: -e rackwire_nodes=web-01,web-02"
                raise BadValue(f"{quoted(item['nodes'])} ends with a comma, so a name may be missing", hint)
            if not any(nodes := sorted(parse_names(item["nodes"]))):
                raise BadValue("it names no node", "Give their names or UUIDs: -e rackwire_nodes=web-01,web-02")
        yield from ({key: value for key, value in item.items() if key != "nodes"} | {"node": node} for node in nodes)


def from_operations(
    operations: list[Operation], settings: Settings, directory: Directory, cables: Mapping[str, NodeCables] = _NO_CABLES
) -> OperationsIntent:
    """Pick this switch's operations.

    `directory` has this switch and, if known, the other one of its pair. `cables` are those of nodes to quarantine.
    """
    own = settings.identity.names
    requests: list[OperationRequest] = []
    problems = []
    for operation in operations:
        request = operation.request
        if operation.switches and not operation.switches & own:
            continue
        try:
            if operation.switches - own and any(channel.switchport for channel in request.channels):
                request = _across_pair(request, operation.switches - own, settings, directory)
        except Refusal as refusal:
            problems.append(refusal.problem().prefixed(f"{request.key} ({request.purpose})"))
            request = request.left_alone()
        requests += widened(request, cables, settings.identity)
        problems += unseen_warnings(request, cables)
    host = directory.peer_of(settings.identity, settings.pairs)
    is_missing = bool(directory.switches) and host not in directory.switches
    peer = Peer(host, shares_vnis=settings.asks_for_vnis, is_missing=is_missing) if host else None
    return OperationsIntent(tuple(requests), problems=tuple(problems), peer=peer)


def unmatched(
    operations: list[Operation],
    settings: Settings,
    handled: Collection[str],
    cables: Mapping[str, NodeCables] = _NO_CABLES,
) -> Iterator[Problem]:
    """An error for each operation that is not this switch's. It is reported only if every switch has that error."""
    for operation in operations:
        request = operation.request
        subject = f"{request.key} ({request.purpose}): no switch in this run"
        yield from cables_elsewhere(request, cables, settings.identity)
        if request.node and request.key not in handled and not has_cables(request, cables):
            hint = "Check the name. If Ironic does not answer, give the one in the ports' descriptions, and no UUID."
            yield error(Code.UNKNOWN_NODE, request.node, f"{subject} has a port of ours for this node", hint)
        for name in sorted(operation.switches - settings.identity.names):
            yield error(
                Code.UNKNOWN_SWITCH,
                None,
                f"{subject} is {quoted(name)}",
                "Use its inventory name or its rackwire_switch_id.",
            )


def _across_pair(
    request: OperationRequest, others: frozenset[str], settings: Settings, directory: Directory
) -> OperationRequest:
    for pair in settings.pairs:
        peers = pair.names - settings.identity.names
        if len(peers) == 1 and others <= directory.aliases(*peers):
            (channel,) = request.channels
            shared_name = " ".join([*sorted(pair.names), split_name(channel.key)[1]])
            peer = directory.host_of(*peers)
            return replace(request, channels=(replace(channel, multihomed=shared_name, peer=peer),), spans_pair=True)
    raise Refusal(Code.PORTCHANNEL_SPANS_SWITCHES, "a port-channel cannot span these switches", SPANNING_HINT)


def parse_operation(key: str, item: object, settings: Settings) -> Operation:
    """Read one operation. `key` names it in problems."""
    given = required(as_mapping(item), "operation", "Name it under that key, as in {operation: update_port, ...}.")
    name = as_choice(given, list(_BUILDERS), "operation")
    build, keys = _BUILDERS[name], key_table.OPERATIONS[name].keys
    with about(name, Code.INVALID_OPERATION):
        arguments = {k: v for k, v in as_mapping(item, ("operation", *keys)).items() if not is_blank(v)}
        request = build(OperationRequest(key, None, name), arguments, settings)
        if request.node:
            return Operation(request, frozenset())
        named = "switch_ids" if "switch_ids" in keys else "switch_id"
        with about(named):
            switches = frozenset(map(parse_switch_name, as_list(arguments.get(named))))
            if not switches:
                raise BadValue("it is missing", "Name the switch by its inventory name or chassis ID.")
        return Operation(request, switches)


def _port_name(arguments: _Arguments, key: str = "port_name") -> str:
    return parse_port_name(required(arguments, key))


def _label(arguments: _Arguments) -> str | None:
    return parse_label(arguments["description"]) if "description" in arguments else None


def _update_port(request: OperationRequest, arguments: _Arguments, settings: Settings) -> OperationRequest:
    channel = _port_name(arguments, "portchannel_name") if "portchannel_name" in arguments else None
    # A member carries what its port-channel does, so it need not say so again.
    bare = channel and not arguments.keys() & key_table.SWITCHPORT.keys()
    switchport = SWITCH_DEFAULTS if bare else switchport_from(arguments)
    claim = PortClaim(_port_name(arguments), Action.CONFIGURE, switchport, Kind.MANUAL, _label(arguments))
    return replace(request, ports=(replace(claim, channel=channel),))


def _reset_port(request: OperationRequest, arguments: _Arguments, settings: Settings) -> OperationRequest:
    # These name what the port leaves, as in Ironic's own call. It leaves every VLAN, so they are only checked.
    if not means_no_native_vlan(arguments.get("native_vlan")):
        parse_vlans(arguments.get("native_vlan"))
    parse_vlans(arguments.get("allowed_vlans"))
    idle = settings.networks.get(Phase.IDLE, SWITCH_DEFAULTS)
    target = Switchport(native_vlan=parse_vlan(arguments["default_vlan"])) if "default_vlan" in arguments else idle
    kind, label = (Kind.IDLE, "idle") if target == idle else (Kind.MANUAL, "")
    return replace(request, ports=(PortClaim(_port_name(arguments), Action.CONFIGURE, target, kind, label),))


def _create_portchannel(request: OperationRequest, arguments: _Arguments, settings: Settings) -> OperationRequest:
    if {"default_vlan", "native_vlan"} <= arguments.keys():
        raise BadValue("default_vlan and native_vlan are both given", "They are one setting: keep one.")
    channel = ChannelClaim(
        key=_port_name(arguments, "portchannel_name"),
        kind=Kind.MANUAL,
        label=_label(arguments) or "",
        switchport=switchport_from({"native_vlan": arguments.get("default_vlan"), **arguments}),
        aggregation=parse_aggregation(required(arguments, "aggregation_mode", "Set it to lacp or static.")),
    )
    return replace(request, channels=(channel,))


def _delete_portchannel(request: OperationRequest, arguments: _Arguments, settings: Settings) -> OperationRequest:
    name = _port_name({"portchannel_name": arguments.get("port_name"), **arguments}, "portchannel_name")
    return replace(request, channels=(ChannelClaim(name, Kind.MANUAL),))


def _on_port_or_node(action: Action) -> Callable[[OperationRequest, _Arguments, Settings], OperationRequest]:
    def build(request: OperationRequest, arguments: _Arguments, settings: Settings) -> OperationRequest:
        if "node" not in arguments:
            return replace(request, ports=(PortClaim(_port_name(arguments), action),))
        if arguments.keys() & {"switch_id", "port_name"}:
            raise BadValue("both a node and a port are given", "Give node, or switch_id and port_name.")
        return replace(request, node=as_text(arguments["node"]), ports=(PortClaim(None, action),))

    return build


_BUILDERS: dict[str, Callable[[OperationRequest, _Arguments, Settings], OperationRequest]] = {
    "update_port": _update_port,
    "reset_port": _reset_port,
    "create_portchannel": _create_portchannel,
    "delete_portchannel": _delete_portchannel,
    "disable_port": _on_port_or_node(Action.HOLD),
    "enable_port": _on_port_or_node(Action.ENABLE),
    "disown_port": _on_port_or_node(Action.DISOWN),
}
