"""Bonded nodes in a Rack, for the contract tests and for each family's own."""

from tests.harness.fleet import OTHER_SWITCH_ID, Records, access, lacp, trunk
from tests.harness.rack import Rack, errors, only

PAIRS = [["tor-1", "tor-2"]]


def bonded(rack, name="db-01", ports=(1, 2), portchannel=None, **fields):
    node = rack.ironic.node(name)
    links = [rack.model.port(number) for number in ports]
    return node, rack.ironic.bond(node, links, portchannel or lacp(trunk(100, 200)), **fields)


def state_of(rack, *numbers):
    return {(port.channel, port.lacp, port.untagged, port.tagged, port.suspended) for port in map(rack.port, numbers)}


def bond(rack, switchport, state="active"):
    node = rack.ironic.node("db-01", state)
    rack.ironic.bond(node, [rack.model.port(1), rack.model.port(2)], lacp(switchport))
    return node


def two_racks(models, configs, **variables):
    """A node with a bond across tor-1 and tor-2, and a Rack for each. Each acts alone, so the bond's ID is stored."""
    ironic = Records()
    node = ironic.node("db-01")
    group = ironic.bond(node, [models[0].port(1), (OTHER_SWITCH_ID, models[1].port(1))], lacp(trunk(100, 200)))
    group["extra"]["rackwire"] = {"version": 1, "pair_id": 1}
    hosts = zip(("tor-1", "tor-2"), models, configs, strict=True)
    racks = [Rack(model, config, host=host, ironic=ironic, **variables) for host, model, config in hosts]
    if models[0] is models[1]:
        racks[0].switch.pair_with(racks[1].switch)
    return node, racks


def only_that_node_is_refused(rack, **variables):
    """Apply with a healthy node added, which must be served. Gives the one error."""
    rack.ironic.server("bystander", rack.model.port(30), access(300))
    result = rack.apply(**variables)
    assert result.outcome == "applied" and rack.port(30).vlans == {300}
    return only(errors(result))


def other_mode(model):
    """Static, where the model has that."""
    return "static" if model.can("static_bonds") else "lacp"
