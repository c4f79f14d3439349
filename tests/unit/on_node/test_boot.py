"""The script that a node runs at boot. The scenario network_manager has systemd run it, after a real reboot."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node import steps, watchdog
from ansible_collections.rackwire.fabric.plugins.module_utils.node.store import Applied
from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import NodeError
from tests.harness.node_configs import config

SCRIPTS = "/etc/sysconfig/network-scripts"


@pytest.fixture
def node(node):
    node.install_network_scripts()
    node.install("systemctl")
    node.path("/run/systemd/system").mkdir(parents=True)
    node.write(f"{SCRIPTS}/ifcfg-bond0", "before")
    node.path(f"{SCRIPTS}/ifcfg-bond0").chmod(0o600)
    node.write(f"{SCRIPTS}/ifcfg-vlan20", "before")
    node.write("/etc/resolv.conf", "nameserver 10.0.0.2")
    node.has_applied(config(20), "ifcfg")
    return node


def files(node):
    paths = [*node.path("/etc").rglob("*"), node.store.folder / "applied.json"]
    return {
        path: (path.read_text(), path.stat().st_mode)
        for path in paths
        if path.is_file() and "systemd" not in path.parts
    }


def edit_files(node):
    node.path(f"{SCRIPTS}/ifcfg-vlan20").unlink()
    for path in (f"{SCRIPTS}/ifcfg-bond0", f"{SCRIPTS}/ifcfg-vlan30", "/etc/resolv.conf"):
        node.write(path, "after")


def boot(node, *, check=True):
    """Stands in for systemd: runs each enabled unit whose condition holds."""
    for unit in node.path("/etc/systemd/system").glob("*.wants/*"):
        settings = dict(line.split("=", 1) for line in unit.read_text().splitlines() if "=" in line)
        if node.path(settings["ConditionPathExists"].removeprefix(str(node.root))).exists():
            subprocess.run(settings["ExecStart"].split(maxsplit=1), check=check)


def test_a_reboot_before_the_confirmation_puts_the_files_back_once(node):
    before = files(node)
    node.change(config(30))
    edit_files(node)
    node.store.save(Applied("ifcfg", config(30), ""))
    boot(node)
    assert files(node) == before
    answer = steps.confirm("ours", node.store)
    assert (answer["phase"], answer["message"]) == ("restored", "it rebooted before the change was confirmed")
    edit_files(node)
    boot(node)
    assert files(node) != before


@pytest.mark.parametrize("verdict", ["confirm", "restore"])
def test_a_reboot_after_the_change_has_ended_alters_nothing(node, verdict):
    change = node.change(config(30))
    change.apply = change.undo = lambda: None
    node.store.decide(verdict)
    watchdog.guard(change, node.store, node.store.attempt(), 0)
    edit_files(node)
    after = files(node)
    boot(node)
    assert files(node) == after


DNS = config(20, dns_servers=["10.0.0.9"])


def test_a_run_after_a_killed_one_keeps_the_last_good_files(node):
    before = files(node)
    node.change(config(30))
    edit_files(node)
    node.change(config(40))
    node.write(f"{SCRIPTS}/ifcfg-vlan40", "after")
    boot(node)
    assert (files(node), node.store.attempt().phase) == (before, "restored")


def test_undoing_that_run_is_not_called_restored(node):
    before = files(node)
    node.change(config(30))
    edit_files(node)
    assert node.carry_out(DNS, "restore").phase == "broken"
    boot(node)
    assert files(node) == before


def test_going_back_after_a_killed_change_takes_a_restart(node):
    node.change(config(20, bonding_options="mode=active-backup"), allow_restart=True)
    node.change(DNS, allow_restart=True)
    answer = node.begin(config(20))
    assert (answer["phase"], answer["restarts"]) == ("refused", ["eth0", "eth1", "bond0", "vlan20"])
    assert node.carry_out(config(20), allow_restart=True).phase == "confirmed"
    assert node.begin(config(20))["phase"] == "unchanged"


def test_going_back_takes_away_a_killed_changes_dns_and_mtu(node):
    node.change(DNS).apply()
    assert node.carry_out(config(20)).phase == "confirmed"
    assert node.path("/etc/resolv.conf").read_text() == "nameserver 10.0.0.2\n"
    node.change(config(20, mtu=9000))
    node.links["bond0"] = replace(node.links["bond0"], mtu=9000)
    assert "mtu 1500" in node.begin(config(20))["after"]


def test_a_killed_change_that_left_nothing_is_forgotten(node):
    node.change(config(20, routes=[]))
    assert node.begin(config(20), check=False)["phase"] == "unchanged"
    assert node.carry_out(DNS, "restore").phase == "restored"


def test_later_runs_say_that_a_reboot_will_put_files_back(node):
    node.change(config(30))
    for new in (config(20), config(30), config(20, use_dhcp=True)):
        assert "a reboot puts back" in node.begin(new)["risks"][0]["message"]
    with pytest.raises(NodeError, match=r"not a VLAN ID.*a reboot puts back"):
        node.begin(config(5000))


def test_a_reboot_deletes_no_new_profile_of_another_interface(node):
    profiles = "/etc/NetworkManager/system-connections"
    node.run_network_manager()
    node.has_applied(config(20), "nmstate")
    node.change(config(30), allow_restart=True)
    node.write(f"{profiles}/new one.nmconnection", "interface-name=vlan30\n")
    node.write(f"{profiles}/storage.nmconnection", "interface-name=eth10\n")
    node.write(f"{SCRIPTS}/route-vlan30", "ADDRESS0=192.0.2.0\n")
    boot(node)
    assert [path.name for path in node.path(profiles).iterdir()] == ["storage.nmconnection"]
    assert not node.path(f"{SCRIPTS}/route-vlan30").exists()


@pytest.mark.parametrize(("is_blocked", "phase"), [(False, "restored"), (True, "broken")])
def test_one_file_that_cannot_go_back_stops_no_other(node, is_blocked, phase):
    node.write("/etc/os-net-config/config.yaml", "before")
    node.change(config(30))
    edit_files(node)
    shutil.rmtree(node.path("/etc/os-net-config"))
    if is_blocked:
        node.write("/etc/os-net-config", "not a folder")
    boot(node, check=not is_blocked)
    assert (node.path(f"{SCRIPTS}/ifcfg-bond0").read_text(), node.store.attempt().phase) == ("before", phase)


def test_a_reboot_removes_a_resolver_file_that_the_change_made(node):
    node.path("/etc/resolv.conf").unlink()
    node.change(DNS).apply()
    boot(node)
    assert not node.path("/etc/resolv.conf").exists()
