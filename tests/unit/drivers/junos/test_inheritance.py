"""Interface ranges, groups, and the other ways in which Junos says the same thing."""

import pytest

from tests.harness.fleet import access, lacp, trunk
from tests.harness.rack import Rack, errors, only
from tests.lab.junos.profile import SWITCHING

SOURCES = {
    "interface-range servers": 'set interfaces interface-range servers member "xe-0/0/[0-7]"\n'
    "set interfaces interface-range servers {}\n",
    "interface-range span": "set interfaces interface-range span member-range xe-0/0/0 to xe-0/0/11\n"
    "set interfaces interface-range span {}\n",
    "group edge": "set groups edge interfaces <xe-*> {}\nset apply-groups edge\n",
}
pytestmark = pytest.mark.family("junos")
every_source = pytest.mark.parametrize("source", SOURCES)


def inheriting(model, source, statement, more=""):
    # A group's wildcard matches only the interfaces that are configured.
    more += "set interfaces xe-0/0/1 no-traps\nset interfaces xe-0/0/2 no-traps\n"
    return Rack(model, model.vlans(50) + SOURCES[source].format(statement) + more, adopt=True)


@every_source
@pytest.mark.parametrize("statement", ["mtu 9216", SWITCHING, 'description "server port"'])
def test_inherited_settings_that_do_not_conflict_are_worked_with(model, source, statement):
    rack = inheriting(model, source, statement)
    mtu = rack.port(1).mtu
    rack.ironic.server("web-01", "xe-0/0/1", trunk(100, 200))
    assert f"# also inherits from {source}" in rack.settle().changes[-1].after
    assert (rack.port(1).untagged, rack.port(1).tagged, rack.port(1).mtu) == (100, {200}, mtu)


@every_source
def test_an_inherited_vlan_that_must_go_refuses_the_node_and_names_the_source(model, source):
    rack = inheriting(model, source, f"{SWITCHING} vlan members v50")
    rack.ironic.server("refused", "xe-0/0/1", access(100))
    rack.ironic.server("matching", "xe-0/0/2", access(50))
    assert f"from {source}, and that cannot be deleted" in only(errors(rack.apply(adopt=False)))
    assert rack.port(1).vlans == {50} and rack.port(2).description.startswith("matching")


@every_source
def test_a_unit_that_our_own_statements_hide_still_refuses_a_bond(model, source):
    rack = inheriting(model, source, SWITCHING)
    node = rack.ironic.node("db-01", "deploying")
    rack.ironic.bond(node, ["xe-0/0/1", "xe-0/0/2"], lacp(access(100)))
    rack.settle()
    node["provision_state"] = "active"
    rack.ironic.server("web-01", "xe-0/0/3", access(100))
    assert source in only(errors(rack.apply(adopt=False)))
    assert rack.port(3).vlans == {100}
    rack.settle()
    assert rack.port(1).channel == "ae1"


def test_a_group_that_is_excepted_offers_nothing(model):
    excepted = "".join(f"set interfaces xe-0/0/{n} apply-groups-except edge\n" for n in (1, 2))
    rack = inheriting(model, "group edge", f"{SWITCHING} vlan members v50", excepted)
    rack.ironic.bond(rack.ironic.node("db-01"), ["xe-0/0/1", "xe-0/0/2"], lacp(access(100)))
    rack.settle()
    assert rack.port(1).channel == "ae1"


def test_membership_from_the_vlans_side(model):
    rack = Rack(
        model, f"set interfaces xe-0/0/1 {SWITCHING}\nset vlans v50 vlan-id 50\nset vlans v50 interface xe-0/0/1.0"
    )
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    assert "rackwire_adopt" in only(errors(rack.apply()))
    rack.settle(adopt=True)
    assert rack.port(1).vlans == {100} and 50 in rack.switch.vlans()


def test_a_range_of_members_is_split_when_one_must_go(model):
    config = model.vlans(50, 51, 52, 53) + model.trunk_port("xe-0/0/1", 50, "51-53")
    rack = Rack(model, config, adopt=True)
    rack.ironic.server("web-01", "xe-0/0/1", trunk(50, 51, 53))
    rack.settle()
    assert (rack.port(1).untagged, rack.port(1).tagged) == (50, {51, 53})


def test_a_deactivated_interface_refuses_its_node(model):
    rack = Rack(model, f"set interfaces xe-0/0/1 {SWITCHING}\ndeactivate interfaces xe-0/0/1")
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    assert "`interfaces xe-0/0/1` is deactivated" in only(errors(rack.apply()))


def test_a_vlan_name_that_is_taken_is_not_given_another_id(model):
    rack = Rack(model, "set vlans vlan100 vlan-id 50")
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    rack.settle()
    assert rack.switch.vlans() >= {50, 100}
