"""Switches with many servers, for tests of how cost grows."""

from itertools import islice

from tests.harness.fleet import SWITCH_ID
from tests.harness.rack import Rack
from tests.lab.switch import chassis_id_for

# Some families keep these for themselves.
_RESERVED_VLANS = range(1002, 1006)


def usable_vlans(count: int) -> list[int]:
    return list(islice((vlan for vlan in range(20, 4095) if vlan not in _RESERVED_VLANS), count))


def stack_with_servers(model, count: int, switchport: dict) -> Rack:
    """A stack of as many chassis as it takes, with a running server on each of its first ports."""
    switch = model.switch(chassis_id=chassis_id_for(SWITCH_ID), stack_members=count // 48 + 1)
    rack = Rack(model, switch=switch)
    for number, port in enumerate([name for name in switch.ports() if name != model.management_port][:count]):
        rack.ironic.server(f"web-{number}", port, switchport)
    return rack


def shift_cables(rack: Rack) -> None:
    """Give each of Ironic's ports the cable of the next, and the last one a port that the switch does not have."""
    links = [port["local_link_connection"] for port in rack.ironic["ports"]]
    missing = links[-1] | {"port_id": rack.model.port(99)}
    for port, link in zip(rack.ironic["ports"], [*links[1:], missing], strict=True):
        port["local_link_connection"] = link
