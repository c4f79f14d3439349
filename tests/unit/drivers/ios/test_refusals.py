"""What a real IOS switch will refuse, or cannot forward, is found while planning, and stops only its node."""

import pytest

from tests.harness.bonds import bonded
from tests.harness.fleet import SWITCH_ID, access, lacp, trunk
from tests.harness.gateways import api, dual_stack, isolated, subnet
from tests.harness.rack import Rack
from tests.lab.models import MODELS

on_ios = pytest.mark.family("ios")
XE, CLASSIC = MODELS["ios-xe"], MODELS["ios-15"]
TAG_NATIVE = "vlan dot1q tag native\n"
UNTAG_NATIVE = "no switchport trunk native vlan tag"
VTP_3_SERVER = "vtp domain lab\nvtp version 3\nvtp mode server\n"


def rack_with(model, config="", variables=None, **options):
    """A switch that already has the VLAN of the bystander in `refused`."""
    switch = model.switch(config=model.vlans(300) + config, chassis_id=SWITCH_ID, **options)
    return Rack(model, switch=switch, **variables or {})


def leaf_with(model, *networks, config="", own=(), **options):
    variables = {
        "networks": list(networks),
        "segment": "leaf1",
        "manage_gateways": True,
        "gateway_addresses": list(own),
    }
    return rack_with(model, model.routing() + config, variables, **options)


def failures(result):
    return {(problem.node, problem.code) for problem in result.problems if problem.severity == "error"}


def refused(rack):
    """The nodes and codes of a run's errors, which check mode must foresee. A healthy node is added, and served."""
    rack.ironic.server("bystander", rack.model.port(30), access(300))
    before = rack.switch.running_config()
    foreseen = failures(rack.apply(check=True))
    assert rack.switch.running_config() == before
    result = rack.apply()
    assert (result.outcome, failures(result)) == ("applied", foreseen)
    assert rack.port(30).vlans == {300}
    return foreseen


@on_ios
def test_a_trunk_without_a_native_vlan_would_drop_those_of_the_default_vlan(model):
    rack = rack_with(model, TAG_NATIVE)
    rack.ironic.server("web-01", model.port(1), {"mode": "trunk", "allowed_vlans": [200]})
    assert refused(rack) == {("web-01", "conflicting-config")}


def test_a_port_that_is_excepted_from_native_tagging_is_served():
    rack = rack_with(XE, TAG_NATIVE + XE.interface(XE.port(1), UNTAG_NATIVE), {"adopt": True})
    rack.ironic.server("web-01", XE.port(1), trunk(100, 200))
    rack.settle()
    assert (rack.port(1).untagged, rack.port(1).tagged) == (100, {200})


@pytest.mark.parametrize("excepted", [(1,), (1, 2)], ids=["one", "both"])
def test_a_bond_of_excepted_ports_is_refused(excepted):
    config = "".join(XE.interface(XE.port(number), UNTAG_NATIVE) for number in excepted)
    rack = rack_with(XE, TAG_NATIVE + config, {"adopt": True})
    bonded(rack)
    assert refused(rack) == {("db-01", "conflicting-config")} and not rack.channels()


@pytest.mark.parametrize("vlan", [100, 2000])
@on_ios
def test_the_primary_server_of_vtp_3_makes_any_vlan(model, vlan):
    rack = rack_with(model, VTP_3_SERVER, vtp_primary=True)
    rack.ironic.server("web-01", model.port(1), access(vlan))
    rack.settle()
    assert vlan in rack.switch.vlans()


@pytest.mark.parametrize(("mode", "vlan"), [("client", 100), ("server", 2000)])
def test_vtp_status_in_its_older_layout(mode, vlan):
    rack = rack_with(CLASSIC, f"vtp mode {mode}", old_vtp_status=True)
    rack.ironic.server("web-01", CLASSIC.port(1), access(vlan))
    assert refused(rack) == {("web-01", "vlan-unavailable")}


@on_ios
def test_a_gateway_on_a_vlan_that_a_routed_port_holds(model):
    network = {"name": "api", "subnets": [subnet(1, "172.19.1.0/24", 1006)]}
    rack = leaf_with(model, network, config=model.routed_port(model.port(40)))
    assert refused(rack) == {(None, "vlan-unavailable")}


@pytest.mark.parametrize(("hardware", "tagged"), [(None, "2001-3000"), ("2960", "301-600")])
def test_more_vlans_than_the_switch_holds(hardware, tagged):
    rack = rack_with(CLASSIC, hardware=hardware)
    rack.ironic.server("web-01", CLASSIC.port(1), trunk(300, tagged))
    assert refused(rack) == {("web-01", "vlan-unavailable")}


def test_a_2960_has_six_port_channels():
    rack = rack_with(CLASSIC, hardware="2960")
    for number in range(1, 8):
        bonded(rack, f"db-{number}", (2 * number - 1, 2 * number), lacp(access(100)))
    ((node, code),) = refused(rack)
    assert node.startswith("db-") and code == "switch-limit"
    assert len(rack.channels()) == 6


def test_a_catalyst_9200_has_48_port_channels():
    rack = rack_with(XE, variables={"portchannel_range": "48-60"}, hardware="9200")
    bonded(rack, "db-1", (1, 2))
    bonded(rack, "db-2", (3, 4))
    ((node, code),) = refused(rack)
    assert node.startswith("db-") and code == "switch-limit"
    assert rack.channels() == ["Port-channel48"]


def test_a_2960_takes_a_trunk_and_a_bond():
    rack = rack_with(CLASSIC, hardware="2960")
    bonded(rack)
    rack.ironic.server("web-01", CLASSIC.port(3), trunk(100, 200))
    rack.settle()
    assert all(rack.port(number).tagged == {200} and rack.port(number).edge for number in (1, 2, 3))


def test_a_catalyst_9000_shares_an_ipv4_gateway_by_vrrp_version_3():
    rack = leaf_with(XE, api(), own=["172.19.1.2"])
    rack.settle()
    assert rack.switch.gateways()[20].virtual_addresses == ("172.19.1.1",)


def test_an_ip_mtu_below_what_xe_takes():
    assert refused(leaf_with(XE, api(mtu=800))) == {(None, "mtu-unsupported")}


def test_ip_base_has_no_outbound_ipv6_filter():
    rack = leaf_with(CLASSIC, *isolated(), ip_base=True)
    assert refused(rack) == {(None, "switch-limit")}
    assert 20 not in rack.switch.gateways()
    rack.settle(networks=[dual_stack()])
