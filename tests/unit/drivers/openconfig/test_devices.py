"""The ways in which OpenConfig devices differ."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from tests.harness.bonds import bond, only_that_node_is_refused
from tests.harness.fleet import IDLE, SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack, errors, only
from tests.lab.openconfig import baremetal
from tests.lab.openconfig.profile import element

pytestmark = pytest.mark.family("openconfig")


def rack_of(model, device, config="", **variables):
    return Rack(model, switch=model.switch(config=config, chassis_id=SWITCH_ID, **device), **variables)


@pytest.mark.parametrize(
    "device",
    [
        {"defaults": "report-all"},
        {"confirmed_commit": None, "validate": None},
        {"confirmed_commit": "1.0", "validate": "1.0", "startup": True},
        {"rollback_on_error": True},
        {"lacks": {"openconfig-spanning-tree"}},
        {"library_only": {"openconfig-vlan", "openconfig-lacp"}, "lacks": {"ietf-netconf-monitoring"}},
    ],
    ids=lambda device: "-".join(device),
)
def test_a_bond_comes_changes_and_goes_whatever_the_device_offers(model, device):
    rack = rack_of(model, device)
    node = bond(rack, trunk(100, 200, 201, mtu=9000))
    rack.settle()
    assert (rack.port(1).lacp, rack.port(1).vlans, rack.port(1).mtu) == (True, {100, 200, 201}, 9000)
    node["provision_state"] = "available"
    rack.settle()
    assert (rack.channels(), rack.port(1).vlans, rack.port(1).mtu) == ([], {IDLE}, 1500)
    assert rack.switch.saved_config() == rack.switch.running_config()


@pytest.mark.parametrize("module", ["openconfig-vlan", "openconfig-network-instance", "openconfig-lldp"])
def test_a_device_that_lacks_a_model_is_refused_by_its_name(model, module):
    rack = rack_of(model, {"lacks": {module}})
    rack.ironic.server("web-01", model.port(1), access(100))
    result = rack.apply()
    assert f"needs the model {module}, which" in only(errors(result)) and result.outcome == "failed"


@pytest.mark.parametrize("module", ["openconfig-if-aggregate", "openconfig-lacp"])
def test_a_model_that_only_bonds_need_stops_only_those(model, module):
    rack = rack_of(model, {"lacks": {module}})
    bond(rack, access(100))
    assert f"needs the model {module}, which" in only_that_node_is_refused(rack)


def test_a_wrong_network_instance_is_refused_with_the_right_one(model):
    rack = Rack(model, network_instance="typo")
    assert f"no network instance 'typo', only '{model.device.network_instance}'" in only(errors(rack.apply()))


def test_a_suspended_vlan_stops_its_node(model):
    rack = Rack(model, model.vlans(100).replace("</config>", element("status", "SUSPENDED") + "</config>"))
    rack.ironic.server("web-01", model.port(1), access(100))
    assert "VLAN 100 is suspended" in only_that_node_is_refused(rack)


def test_with_port_mtu_disabled_none_is_sent(model):
    rack = rack_of(model, {"switched_mtu": False}, disabled_properties="port_mtu")
    bond(rack, access(100, mtu=1400))
    assert "<mtu" not in "".join(rack.settle().commands)
    rack.ironic.server("jumbo", model.port(5), access(100, mtu=9000))
    assert "no MTU is set on OpenConfig ports" in only_that_node_is_refused(rack)


def test_aggregates_are_numbered_within_the_range(model):
    rack = Rack(model, link_aggregate_range="1000..2000")
    bond(rack, access(100))
    rack.settle()
    assert rack.channels() == [model.channel(1000)]


@pytest.mark.parametrize(
    "spelling",
    [
        {"pattern": "^Eth", "repl": "Ethernet"},
        "pattern:Eth,repl:Ethernet",
        '{"pattern": "^Eth(\\\\d)", "repl": "Ethernet\\\\1"}',
    ],
)
def test_port_ids_are_respelt_for_policy_too(model, spelling):
    rack = Rack(model, port_id_re_sub=spelling, allowed_ports="Ethernet1-2,Ethernet30")
    rack.ironic.server("by-lldp", "Eth1", access(100))
    rack.ironic.server("by-name", "Ethernet2", access(100))
    rack.ironic.server("denied", "Eth3", access(100))
    assert "denied: tor-1 Ethernet3: the port is not in rackwire_allowed_ports" in only_that_node_is_refused(rack)
    assert rack.port(1).vlans == rack.port(2).vlans == {100}


def test_a_substitution_that_would_confuse_the_switchs_own_ports_is_refused(model):
    rack = Rack(model, port_id_re_sub="pattern:1,repl:2")
    rack.ironic.server("web-01", "Ethernet1", access(100))
    result = rack.apply()
    assert "would turn its own port" in only(errors(result)) and not result.commands


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("port_id_re_sub", "pattern:(,repl:x"),
        ("port_id_re_sub", "Ethernet"),
        ("port_id_re_sub", {"pattern": "Eth", "repl": "\\2"}),
        ("port_id_re_sub", {"pattern": "Eth", "replace": "x"}),
        ("link_aggregate_prefix", "po1"),
        ("disabled_properties", "mtu"),
    ],
)
def test_a_bad_option_is_named(model, variable, value):
    with pytest.raises(Invalid, match=f"rackwire_{variable}: "):
        Rack(model, **{variable: value})


def test_text_stays_text_in_xml(model):
    remark = '</description><enabled>false</enabled> & "é"'
    rack = Rack(model, model.described(model.port(1), remark))
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(1).enabled and rack.port(1).description.endswith(f"] {remark}")


@pytest.mark.slow
@pytest.mark.skipif(not baremetal.is_installed(), reason="networking-baremetal is not installed")
def test_what_networking_baremetal_configured_is_read_rightly_and_adopted(model):
    rack = Rack(model, max_resets=0)
    members = [model.port(2), model.port(3)]
    requests = (
        baremetal.port(100, model.port(1), mtu=9000),
        baremetal.port(100, *members, bond_mode="802.3ad", mtu=9000),
    )
    baremetal.configure(rack.switch, baremetal.network(100), *requests)
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.ironic.bond(node := rack.ironic.node("db-01"), members, lacp(access(100)))

    def undescribed():
        return [line for line in rack.switch.running_config().splitlines() if "<description>" not in line]

    before, result = undescribed(), rack.settle()
    assert undescribed() == before and len(result.changes) == 4 and not result.problems
    assert "] neutron-" in rack.port(1).description
    node["provision_state"] = "available"
    rack.settle()
    assert (rack.channels(), rack.port(2).vlans) == ([], {IDLE})


@pytest.mark.parametrize(
    ("device", "variables", "suspect"),
    [
        ({"aggregate_prefix": "lag"}, {}, "rackwire_link_aggregate_prefix"),
        ({}, {"link_aggregate_prefix": "Ethernet"}, "rackwire_link_aggregate_prefix"),
        ({"switched_mtu": False}, {}, "rackwire_disabled_properties"),
    ],
)
def test_a_device_that_differs_from_its_options_names_the_option(model, device, variables, suspect):
    rack = rack_of(model, device, **variables)
    bond(rack, access(100, mtu=9000))
    assert suspect in only(errors(rack.apply())) and not rack.channels()
