"""What a run says of a BMC or a rail that was moved, and of a class that picks a rail."""

import pytest

from tests.harness.rails import needs_rails, one_rail

pytestmark = needs_rails
BMC = {"name": "bmc", "match": "extra.bmc", "network": "access/native_vlan=40"}


@pytest.fixture
def settled(model, tmp_path):
    """A rail on port 1, and a BMC on port 7."""
    pod, leaf, node = one_rail(model, tmp_path)
    pod.cable(node, leaf, 7)["extra"]["bmc"] = True
    pod.variables["port_classes"] = [BMC]
    pod.settle()
    return pod, leaf, node


def test_a_bmc_that_was_moved_by_hand_is_not_said_to_have_its_classs_network(model, settled):
    pod, leaf, _ = settled
    leaf.switch.configure(model.vlans(41))
    leaf.switch.configure(model.moved(model.port(7), 41))

    assert pod.apply().errors("gpu-1", "is not on the network of class bmc", "changed on the switch", "allow_loss")
    assert pod.apply(allow_loss="gpu-1").status == 0 and pod.port(leaf, 7).vlans == {40}


def test_a_rail_that_was_readdressed_by_hand_is_said_to_be(model, settled):
    pod, leaf, _ = settled
    leaf.switch.configure(model.switched_again(model.port(1), "10.8.1.0/31", "acme"))
    leaf.switch.configure(model.routed_port(model.port(1), "10.8.1.8/31", "acme"))

    assert pod.apply().errors("gpu-1", "10.8.1.8/31", "changed on the switch", "allow_loss")


def test_a_recabled_rail_is_told_where_ironic_has_it(model, settled):
    pod, leaf, node = settled
    pod.ironic.ports_of(node)[0]["local_link_connection"]["port_id"] = model.port(5)

    report = pod.apply()
    assert report.errors(f"Ironic now has its cable on {model.port(5)}") and not report.errors("renumber")
    assert pod.apply(allow_loss="gpu-1").status == 0 and pod.rail(leaf, 5)


def test_a_recabled_bmc_is_given_both_flags_at_once(model, settled):
    pod, leaf, node = settled
    pod.ironic.ports_of(node)[1]["local_link_connection"]["port_id"] = model.port(8)

    assert pod.apply().errors(f"was on {model.port(7)}", "-e rackwire_adopt=gpu-1 -e rackwire_allow_loss=gpu-1")
    assert pod.apply(adopt="gpu-1", allow_loss="gpu-1").status == 0 and pod.port(leaf, 8).vlans == {40}


@pytest.mark.parametrize("state", ["active", "clean wait"])
def test_a_class_with_a_network_that_picks_a_rail_is_named(settled, state):
    pod, leaf, node = settled
    pod.cable(node, leaf, 2)
    pod.move(node, state)

    report = pod.apply(port_classes=[BMC | {"match": "extra.bmc || extra.rail == `0`"}])

    assert report.errors("gpu-1", "class bmc gives it a `network`", "narrow that class's `match`")
    assert 40 not in pod.port(leaf, 1).vlans
