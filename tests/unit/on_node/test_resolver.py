"""What a change with the ifcfg provider does to /etc/resolv.conf."""

from shlex import quote

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import NodeError
from tests.harness.node_configs import config

RESOLVER = "/etc/resolv.conf"
WITH_DNS = config(dns_servers=["10.0.0.2"])


@pytest.fixture
def node(node):
    node.install_network_scripts()
    node.has_applied(config(), "ifcfg")
    return node


def test_other_lines_stay_byte_for_byte(node):
    node.path(RESOLVER).write_bytes(b"# ge\xe4ndert\n")
    assert node.carry_out(WITH_DNS).phase == "confirmed"
    assert node.path(RESOLVER).read_bytes() == b"nameserver 10.0.0.2\n# ge\xe4ndert\n"


@pytest.mark.parametrize("target", ["/run/systemd/resolve/stub-resolv.conf", "/etc/gone/resolv.conf"])
def test_no_server_is_written_through_a_link_to_a_generated_or_missing_file(node, target):
    node.write("/run/systemd/resolve/stub-resolv.conf", "nameserver 127.0.0.53\n")
    node.path(RESOLVER).symlink_to(node.path(target))
    with pytest.raises(NodeError, match=f"resolv.conf is a link to .*{target}"):
        node.begin(WITH_DNS)
    node.has_applied(WITH_DNS, "ifcfg")
    assert node.begin(WITH_DNS)["phase"] == "unchanged"


def test_a_server_that_someone_removed_comes_back(node):
    node.has_applied(WITH_DNS, "ifcfg")
    node.write(RESOLVER, "")
    assert node.carry_out(WITH_DNS).phase == "confirmed"
    assert (node.path(RESOLVER).read_text(), node.begin(WITH_DNS)["phase"]) == ("nameserver 10.0.0.2\n", "unchanged")


def test_the_first_run_leaves_no_server_for_the_second(node):
    node.store.applied_file.unlink()
    assert node.carry_out(WITH_DNS, allow_restart=True).phase == "confirmed"
    assert node.path(RESOLVER).read_text() == "nameserver 10.0.0.2\n"


@pytest.mark.parametrize("is_first", [True, False])
def test_the_dns_of_others_outlives_an_ifup_that_overwrites_the_file(node, is_first):
    if is_first:
        node.store.applied_file.unlink()
    node.write(RESOLVER, "search example.org\nnameserver 10.0.0.53\noptions ndots:2\n")
    overwrite = f"echo nameserver 10.0.0.2 >{quote(str(node.path(RESOLVER)))}"
    node.install("ifup", overwrite)
    node.install("os-net-config", f'case "$*" in *--no-activate*) ;; *) {overwrite};; esac')
    new = config(dns_servers=["10.0.0.2"], bonding_options="mode=active-backup")
    assert node.carry_out(new, allow_restart=True).phase == "confirmed"
    kept = ["nameserver 10.0.0.2", "nameserver 10.0.0.53", "search example.org", "options ndots:2"]
    assert node.path(RESOLVER).read_text().splitlines() == kept


def test_a_file_that_an_undone_change_made_goes(node):
    assert (node.carry_out(WITH_DNS, "restore").phase, node.path(RESOLVER).exists()) == ("restored", False)
