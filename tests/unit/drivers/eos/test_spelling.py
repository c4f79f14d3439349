"""A second opinion on our EOS lines: Arista's own pyavd, given the same intent in its own data model."""

import pytest

from tests.harness.bonds import PAIRS
from tests.harness.fleet import OTHER_SWITCH_ID, access, lacp, trunk
from tests.harness.gateways import leaf, subnet
from tests.harness.rack import Rack
from tests.lab.models import MODELS

pytestmark = pytest.mark.slow
EOS = MODELS["eos"]
# The switch shows none of these, so a diff has none either. pyavd prints whatever it is told.
HIDDEN = {"switchport", "switchport mode access", "no shutdown"}


def blocks(config):
    found = {}
    for line in config.splitlines():
        if line[:1].isalpha():
            block = found.setdefault(line, set())
        elif line.startswith(" ") and line.strip() not in HIDDEN:
            block.add(line.strip().lstrip("0123456789 "))
    return {heading: lines for heading, lines in found.items() if lines}


def by_pyavd(**structured):
    import pyavd

    validated = pyavd.validate_structured_config(structured)
    assert not validated.validation_result.violations
    return blocks(pyavd.get_device_config(validated.validated_data))


def assert_spelt_alike(result, expected):
    """Both the diff and the commands that were sent."""
    assert blocks("".join(change.after for change in result.changes if change.is_interface)) == expected
    sent = {line.strip().lstrip("0123456789 ") for line in result.commands}
    assert {line for lines in expected.values() for line in lines} <= sent


def test_ports_and_an_mlag():
    rack = Rack(EOS, EOS.pair_setup(100), switch_pairs=PAIRS)
    rack.ironic.server("web-01", "Ethernet1", access(100))
    rack.ironic.server("web-02", "Ethernet2", trunk(100, 200, 201, 202))
    cables = ["Ethernet5", (OTHER_SWITCH_ID, "Ethernet5")]
    group = rack.ironic.bond(rack.ironic.node("db-01"), cables, lacp(trunk(100, 300)))
    group["extra"]["rackwire"] = {"version": 1, "pair_id": 5}
    result = rack.settle()

    def interface(name, **settings):
        return {"name": name, "description": rack.switch.ports()[name].description, **settings}

    def edge(name, switchport, **settings):
        return interface(name, switchport=switchport, spanning_tree_portfast="edge", **settings)

    def trunked(allowed):
        return {"mode": "trunk", "trunk": {"native_vlan": 100, "allowed_vlan": allowed}}

    ports = [
        edge("Ethernet1", {"mode": "access", "access_vlan": 100}),
        edge("Ethernet2", trunked("100,200-202")),
        interface("Ethernet5", channel_group={"id": 5, "mode": "active"}),
    ]
    channel = edge("Port-Channel5", trunked("100,300"), mlag=5)
    assert_spelt_alike(result, by_pyavd(ethernet_interfaces=ports, port_channel_interfaces=[channel]))


def test_a_shared_gateway():
    subnets = [subnet(1, "172.19.1.0/24"), subnet(1, "172.18.0.0/24")]
    subnets.append(subnet(1, "fd00:a:1::/64", ipv6_address_mode="dhcpv6-stateful"))
    network = {"name": "api", "subnets": subnets, "dhcp_relay": ["10.0.0.2", "fd00::2"], "mtu": 9000}
    rack = leaf(EOS, network, gateway_addresses=["172.19.1.2", "172.18.0.2", "fd00:a:1::2"])
    svi = {
        "name": "Vlan20",
        "description": "api [rackwire:1 prod gateway]",
        "mtu": 9000,
        "ip_address": "172.19.1.2/24",
        "ip_address_secondaries": ["172.18.0.2/24"],
        "ip_virtual_router_addresses": ["172.19.1.1", "172.18.0.1"],
        "ip_helpers": [{"ip_helper": "10.0.0.2"}],
        "ipv6_addresses": ["fd00:a:1::2/64"],
        "ipv6_virtual_router_addresses": ["fd00:a:1::1"],
        "ipv6_dhcp_relay_destinations": [{"address": "fd00::2"}],
        "ipv6_nd": {"managed_config_flag": True},
    }
    assert_spelt_alike(rack.settle(), by_pyavd(vlan_interfaces=[svi]))


def test_a_filter():
    network = {"name": "api", "subnets": [subnet(1, "172.19.1.0/24")], "isolated": True, "dhcp_relay": ["10.0.0.2"]}
    ours = blocks("".join(change.after for change in leaf(EOS, network).settle().changes))
    dhcp = {"protocol": "udp", "source": "any", "destination": "10.0.0.2", "destination_ports": ["bootps"]}
    inside = {"protocol": "ip", "source": "172.19.1.0/24", "destination": "172.19.1.0/24"}
    entries = [{"action": "permit", **entry} for entry in (dhcp, inside)]
    name = "rackwire-vlan20-in4"
    theirs = by_pyavd(
        ip_access_lists=[{"name": name, "entries": entries}],
        vlan_interfaces=[{"name": "Vlan20", "access_group_in": name}],
    )
    assert len(theirs) == 2 and all(lines <= ours[heading] for heading, lines in theirs.items()), ours
