"""The first run on a node needs permission for what it may interrupt, like any other."""

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node.kernel import Link
from tests.harness.node_configs import config


@pytest.fixture(params=["ifcfg", "nmstate"])
def provider(request, node):
    if request.param == "ifcfg":
        node.install_network_scripts()
    else:
        node.run_network_manager()
    return request.param


@pytest.mark.parametrize("check", [True, False])
def test_a_working_node_is_left_alone_without_permission(node, provider, check):
    answer = node.begin(config(20), check=check)
    assert (answer["provider"], answer["phase"], answer["restarts"]) == (provider, "refused", ["eth0", "eth1"])
    assert "rackwire_allow_restart" in answer["hint"]
    assert node.store.attempt() is None and not node.path("/etc/os-net-config").exists()
    assert node.begin(config(20), allow_restart=True)["phase"] == "planned"


def test_interfaces_that_are_down_need_no_permission(node, provider):
    node.links = {name: Link(name, up=False) for name in ("eth0", "eth1")} | {"eth2": Link("eth2")}
    answer = node.begin(config(20))
    assert (answer["provider"], answer["phase"], answer["restarts"]) == (provider, "planned", [])


def test_but_what_someone_saved_for_them_does(node):
    node.install_network_scripts()
    node.links = {name: Link(name, up=False) for name in ("eth0", "eth1")}
    node.write("/etc/sysconfig/network-scripts/ifcfg-eth1", "IPADDR=192.0.2.7\n")
    answer = node.begin(config())
    assert answer["phase"] == "refused" and "take away someone else's saved address 192.0.2.7" in answer["message"]


def test_a_node_that_lost_its_record_needs_permission_again(node, provider):
    node.has_applied(config(20), provider)
    node.store.applied_file.unlink()
    assert node.begin(config(20))["phase"] == "refused"
