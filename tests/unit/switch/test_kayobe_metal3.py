"""What docs/kayobe-metal3.md says of runs. Neither tool is run: each test leaves the switch or Ironic as it would.

The page follows these files, at the commits that it names:

- Kayobe: `ansible/physical-network.yml`, its switch roles, and the inspector's variables and rules.
- baremetal-operator: `apis/metal3.io/v1alpha1/baremetalswitch_types.go` and `pkg/provisioner/ironic/`.
- ironic-image: `scripts/` and `ironic-config/ironic.conf.j2`.
"""

import pytest

from tests.harness.fleet import IDLE, SWITCH_ID, Records, access, lacp, trunk
from tests.harness.outcomes import error_codes
from tests.harness.rack import Rack, errors, only, warnings
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL as MODEL

NAME, PORT = "metal3~web-01", MODEL.port(1)
QUARANTINE = {"operation": "disable_port", "switch_id": SWITCH_ID, "port_name": PORT}


@pytest.fixture
def rack():
    rack = Rack(MODEL, MODEL.lldp(), max_resets=None)
    rack.ironic.server(NAME, PORT, access(100))
    rack.settle()
    return rack


def overwrite_description(rack):
    rack.switch.configure(MODEL.described(PORT, "compute-1"))


def rebuild(rack, state, *, has_cable=False, settings=None):
    """Replace Ironic's records by new ones, with other UUIDs. Without a state, the node is not back yet."""
    rack.ironic = Records(first_number=1000)
    if state:
        port = rack.ironic.port(rack.ironic.node(NAME, state), PORT, settings)
        if not has_cable:
            port["local_link_connection"] = {}


def test_an_erased_marker_comes_back_if_the_port_still_matches(rack):
    overwrite_description(rack)
    assert "description only" in only(errors(rack.verify()))
    rack.settle()
    assert "[rackwire:" in rack.port(1).description and rack.port(1).vlans == {100}


def test_without_its_marker_an_undeployed_node_needs_adoption_and_consent(rack):
    overwrite_description(rack)
    rack.ironic["nodes"][0]["provision_state"] = "available"
    assert "rackwire_adopt" in only(errors(rack.apply())) and rack.port(1).vlans == {100}
    assert "rackwire_allow_loss" in only(errors(rack.apply(adopt=True))) and rack.port(1).vlans == {100}
    rack.settle(adopt=True, allow_loss=NAME)
    assert rack.port(1).vlans == {IDLE}


def test_without_its_marker_a_deleted_nodes_port_is_an_error(tmp_path):
    site = Site(MODEL, tmp_path)
    tor = site.add_switch()
    node = site.deployed("web-01", tor, 1, access(100))
    site.settle()
    overwrite_description(tor)
    site.ironic.delete(node)
    assert site.apply().errors(PORT, "lost its marker") and site.port(tor, 1).vlans == {100}


def test_without_its_marker_a_quarantine_that_ironic_records_outlasts_adoption(rack):
    rack.operate(QUARANTINE)
    rack.ironic["nodes"][0]["extra"]["rackwire_quarantine"] = {"version": 1}
    overwrite_description(rack)
    assert error_codes(rack.apply()) == ["needs-adoption", "quarantine-incomplete"] and not rack.port(1).enabled
    rack.settle(adopt=True)
    assert not rack.port(1).enabled and " hold " in rack.port(1).description


def test_a_hold_that_only_its_marker_had_lasts_until_adoption(rack):
    rack.operate(QUARANTINE)
    overwrite_description(rack)
    assert error_codes(rack.apply()) == ["needs-adoption"] and not rack.port(1).enabled
    rack.settle(adopt=True)
    assert rack.port(1).enabled


def test_a_vlan_that_another_tool_set_is_changed_back_with_consent(rack):
    rack.switch.configure(MODEL.vlans(50) + MODEL.access_port(PORT, 50))
    assert "would lose untagged VLAN 50" in only(errors(rack.apply())) and rack.port(1).vlans == {50}
    assert "loses untagged VLAN 50" in only(warnings(rack.apply(allow_loss=NAME))) and rack.port(1).vlans == {100}


def test_a_node_that_is_named_after_a_marker_keeps_its_port(rack):
    for name in ("idle [rackwire:1 prod idle]", "web-01"):
        rack.ironic["nodes"][0]["name"] = name
        assert not rack.settle().problems and rack.port(1).vlans == {100}
    assert rack.port(1).description.startswith("web-01 [rackwire:")


def test_while_ironic_is_empty_the_port_stays(rack):
    rebuild(rack, None)
    assert any("is not as intended" in each for each in errors(rack.verify()))
    assert "would lose untagged VLAN 100" in only(errors(rack.apply())) and rack.port(1).vlans == {100}


@pytest.mark.parametrize(
    ("state", "has_cable"),
    [("enroll", False), ("manageable", False), ("adopting", False), ("active", False), ("active", True)],
)
def test_during_a_rebuild_the_port_stays(rack, state, has_cable):
    rebuild(rack, state, has_cable=has_cable)
    assert "stays as it is" in only(warnings(rack.apply())) and rack.port(1).vlans == {100}


def test_a_new_record_that_is_available_releases_its_port_only_with_consent(rack):
    rebuild(rack, "available")
    assert "rackwire_allow_loss" in only(errors(rack.apply())) and rack.port(1).vlans == {100}
    assert not errors(rack.apply(allow_loss=NAME)) and rack.port(1).vlans == {IDLE}


def test_a_restored_port_gets_a_new_marker_and_keeps_its_quarantine(rack):
    rack.operate(QUARANTINE)
    rebuild(rack, "active", has_cable=True, settings=access(100))
    rack.settle()
    assert rack.ironic["ports"][0]["uuid"] in rack.port(1).description
    assert (rack.port(1).enabled, rack.port(1).vlans) == (False, {100})


def test_a_restored_bond_keeps_its_port_channel():
    rack = Rack(MODEL, max_resets=None)
    for first_number in (1, 1000):
        rack.ironic = Records(first_number)
        rack.ironic.bond(rack.ironic.node(NAME), [PORT, MODEL.port(2)], lacp(trunk(100, 200)))
        assert not rack.settle().problems and rack.channels() == [MODEL.channel(1)]
