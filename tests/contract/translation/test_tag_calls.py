"""Translated tags where Ironic drives the switch. Its calls carry only a port's placeholder, and never a tag."""

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, lacp
from tests.harness.routed import network, profile
from tests.harness.tags import assert_gives, translating

pytestmark = pytest.mark.needs("translation")

WANTED = translating({30: 201}, native=101)
PLACEHOLDER = access(101)


@pytest.fixture(params=["profile", "portchannel"])
def node(request, site):
    """Cabled to tor-1, on the provisioning network."""
    leaf = site.add_switch(segment="leaf1")
    node = site.ironic.node("web-01", resource_class="compute", network_interface="ironic-networking")
    if request.param == "profile":
        subport = {"network": "api", "segmentation_id": 30}
        site.variables |= {"networks": [network("ctl", 1), network("api", 2)], "profiles": [profile(subport)]}
        site.cable(node, leaf, 1)
    else:
        site.bond(node, [(leaf, 1), (leaf, 2)], lacp(WANTED))
    for port in site.ironic.ports_of(node):
        port["extra"] = {"switchport": PLACEHOLDER, "rackwire": {"version": 1, "placeholder": PLACEHOLDER}}
    site.move(node, "wait call-back")
    site.settle()
    return node


def ports_of(site, node):
    return [site.model.port(number + 1) for number in range(len(site.ironic.ports_of(node)))]


def call(site, node, method, settings):
    """One call for each port, as the conductor makes them while it holds the node."""
    leaf = site.reached_as["tor-1"]
    node["reservation"] = "conductor-1"
    for port in ports_of(site, node):
        arguments = {"method": method, "switch_id": leaf.chassis_id, "port_name": port}
        arguments |= settings if method == "update_port" else {"native_vlan": settings["native_vlan"]}
        assert site.run("answer_calls", limit=[leaf.name], calls=[arguments]).status == 0
    node["reservation"] = None


def assert_all_give(site, node, settings):
    switch = site.reached_as["tor-1"].switch
    for port in ports_of(site, node):
        assert_gives(site.model, switch, port, settings, (30, 101, 201, IDLE, PROVISIONING))
    assert any(view.translation for view in switch.ports().values()) == (settings == WANTED)


def deploy(site, node):
    site.move(node, "deploying", deploy_step={"priority": 30})
    call(site, node, "reset_port", access(PROVISIONING))
    call(site, node, "update_port", PLACEHOLDER)
    site.move(node, "active", deploy_step={})


def test_a_deploy_brings_the_tags_and_a_later_call_leaves_them(site, node):
    deploy(site, node)
    assert_all_give(site, node, WANTED)
    before = site.forwarding(site.reached_as["tor-1"])

    call(site, node, "update_port", PLACEHOLDER)
    call(site, node, "reset_port", PLACEHOLDER)
    site.settle()

    assert site.forwarding(site.reached_as["tor-1"]) == before


def test_the_tags_go_for_a_rescue_and_come_back(site, node):
    site.variables["rescuing_network"] = access(14)
    deploy(site, node)

    site.move(node, "rescuing")
    call(site, node, "reset_port", PLACEHOLDER)
    call(site, node, "update_port", access(14))
    assert_all_give(site, node, access(14))

    site.move(node, "unrescuing")
    call(site, node, "reset_port", access(14))
    assert_all_give(site, node, WANTED)


def test_a_tear_down_leaves_no_tag_for_the_next_tenant(site, node):
    deploy(site, node)

    site.move(node, "deleting")
    call(site, node, "reset_port", PLACEHOLDER)
    assert_all_give(site, node, access(IDLE))

    site.move(node, "deploying", lessee="globex")
    call(site, node, "update_port", access(PROVISIONING))
    assert_all_give(site, node, access(PROVISIONING))
