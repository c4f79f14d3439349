"""Which provider a node gets, who else might configure it, and how the tool's failures are said."""

import subprocess
import sys
from dataclasses import replace
from shlex import quote

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node import change
from ansible_collections.rackwire.fabric.plugins.module_utils.node.devices import route_to
from ansible_collections.rackwire.fabric.plugins.module_utils.node.kernel import Link
from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import NodeError
from ansible_collections.rackwire.fabric.plugins.plugin_utils.node.rollout import conversation
from tests.harness.cloud_init import CLOUD_INIT
from tests.harness.node_configs import ROUTE, ROUTE6, config
from tests.harness.scratch_node import losses

SCRIPTS = "/etc/sysconfig/network-scripts"


@pytest.fixture
def node(node):
    node.install_network_scripts()
    return node


@pytest.mark.parametrize(("setting", "provider"), [("NM_CONTROLLED=no", "ifcfg"), ("NM_CONTROLLED=yes", "nmstate")])
def test_with_both_providers_the_one_in_use_is_kept(node, setting, provider):
    node.run_network_manager()
    node.write(f"{SCRIPTS}/ifcfg-eth0", f"DEVICE=eth0\n{setting}\n")
    assert node.begin(config())["provider"] == provider


def test_nmstate_is_not_in_use_without_network_manager(node):
    node.install("nmstatectl")
    assert node.begin(config())["provider"] == "ifcfg"
    with pytest.raises(NodeError, match="NetworkManager is not running"):
        node.begin(config(), provider="nmstate")


def test_nmstate_is_refused_where_network_scripts_would_undo_it(node):
    node.run_network_manager()
    node.write(f"{SCRIPTS}/ifcfg-eth0", 'NM_CONTROLLED="no"\n')
    with pytest.raises(NodeError, match="network-scripts configures eth0"):
        node.begin(config(), provider="nmstate")


def test_cloud_init_is_told_to_leave_the_network_alone(node):
    node.has_applied(config(), "ifcfg")
    node.install("cloud-init")
    answer = node.begin(config())
    assert (answer["phase"], answer["restarts"], node.path("/etc/cloud").exists()) == ("planned", [], False)
    assert "cloud.cfg.d" in answer["after"]
    assert node.begin(config(), check=False)["phase"] == "confirmed"
    assert node.begin(config())["phase"] == "unchanged"

    if not CLOUD_INIT.exists():
        pytest.skip("cloud-init is not unpacked: run .ci/cloud-init")
    node.write("/etc/cloud/cloud.cfg", "{}")
    ask = "import sys; from cloudinit import net, util; "
    ask += "sys.exit(not net.is_disabled_cfg(util.read_conf_with_confd(sys.argv[1])['network']))"
    environment = {"PYTHONPATH": str(CLOUD_INIT / "lib/python3/dist-packages")}
    subprocess.run([sys.executable, "-c", ask, node.path("/etc/cloud/cloud.cfg")], env=environment, check=True)


@pytest.mark.parametrize(
    ("systemctl", "said"),
    [(None, ["does not run systemd"]), ("exit 1", ["network.service is not enabled"]), ("exit 0", [])],
)
def test_what_may_go_wrong_at_boot_is_a_warning(node, systemctl, said):
    if systemctl:
        node.install("systemctl", systemctl)
        node.path("/run/systemd/system").mkdir(parents=True)
    node.has_applied(config(), "ifcfg")
    problems = conversation.configure(lambda *_: node.begin(config(20)), {}).problems("web-01")
    assert all(text in each.message and not each.is_error for text, each in zip(said, problems, strict=True))


def test_a_first_run_is_refused_if_nothing_would_start_its_network_at_boot(node):
    node.install("systemctl", "exit 1")
    node.path("/run/systemd/system").mkdir(parents=True)
    with pytest.raises(NodeError, match=r"network\.service is not enabled"):
        node.begin(config(), allow_restart=True, check=False)
    assert node.store.attempt() is None


def test_static_addresses_beside_dhcpv6_are_saved_though_the_tool_leaves_them_out(node):
    node.write(f"{SCRIPTS}/ifcfg-bond0", "DHCPV6C=yes\n")
    node.has_applied(config(use_dhcpv6=True), "ifcfg")
    assert node.carry_out(config(use_dhcpv6=True)).phase == "confirmed"
    assert node.path(f"{SCRIPTS}/ifcfg-bond0").read_text().split() == [
        "DHCPV6C=yes",
        "IPADDR=10.0.0.5",
        "NETMASK=255.255.255.0",
        "IPV6ADDR=fd00::5/64",
    ]
    assert node.begin(config(use_dhcpv6=True))["phase"] == "unchanged"


def test_with_ifcfg_what_someone_saved_in_our_files_goes_only_with_permission(node):
    node.has_applied(config(), "ifcfg")
    node.write(f"{SCRIPTS}/route-bond0", "10.9.0.0/16 via 10.0.0.1 dev bond0\n\n# theirs\n192.0.2.0/24 via 10.0.0.9\n")
    node.write(f"{SCRIPTS}/ifcfg-bond0", 'IPADDR=10.0.0.5\nIPV6ADDR_SECONDARIES="fd00::5/64 fd00::9/64"\n')
    answer = node.begin(config(routes=[ROUTE, ROUTE6]))
    assert (answer["phase"], answer["restarts"], answer["before"].count("will not be kept")) == ("refused", [], 2)
    assert node.begin(config(routes=[ROUTE, ROUTE6]), allow_restart=True)["phase"] == "planned"
    assert "someone else's saved address fd00::9/64 in " in answer["before"]
    assert "someone else's saved route 192.0.2.0/24 via 10.0.0.9 in " in answer["before"]


def test_the_real_tools_error_is_shown_and_not_its_warnings(node):
    # It stops at the file's schema, and is run with --noop and --no-activate.
    script = "import sys; print('UserWarning: unrelated', file=sys.stderr); from os_net_config import cli; "
    node.install("os-net-config", f'exec {quote(sys.executable)} -c {quote(script + "sys.exit(cli.main())")} "$@"')
    with pytest.raises(NodeError) as failure:
        node.begin(config(use_dchp=True))
    assert "'use_dchp' was unexpected" in failure.value.message
    assert "Warning" not in failure.value.message


def test_every_logged_error_is_shown_and_of_a_traceback_its_last_line(node):
    log = """\
2026-01-02 03:04:05.678 WARNING os_net_config.objects.mapped_nics No active nics found
2026-01-02 03:04:05.678 ERROR os_net_config.impl_ifcfg.apply Failure(s) occurred when applying configuration
2026-01-02 03:04:05.679 ERROR os_net_config.impl_ifcfg.apply stdout: , stderr: no carrier
2026-01-02 03:04:05.680 ERROR os_net_config.log_exceptions Traceback (most recent call last):
  File "cli.py", line 1, in main
KeyError: 'name'"""
    node.install("os-net-config", f"echo {quote(log)}; echo UserWarning >&2; exit 1")
    with pytest.raises(NodeError) as failure:
        node.begin(config())
    assert failure.value.message.endswith(
        "failed: Failure(s) occurred when applying configuration; stdout: , stderr: no carrier; KeyError: 'name'"
    )


NIC = {"type": "interface", "name": "eth0"}
LAYER3 = {"addresses": [{"ip_netmask": "10.0.0.5/24"}]}


@pytest.mark.parametrize(
    ("entries", "holder", "left"),
    [
        ([{"type": "ovs_bridge", "name": "br-ex", "members": [NIC], **LAYER3}], "br-ex", set()),
        ([NIC, {"type": "vlan", "device": "eth0", "vlan_id": 20, **LAYER3}], "vlan20", {"fd00::5/64", "::/0"}),
    ],
)
def test_an_address_moves_off_a_nic_that_has_no_file(node, monkeypatch, entries, holder, left):
    """The kernel is simulated, and as on a real node `ifdown` does nothing to such a NIC."""
    addresses, routes = frozenset({"10.0.0.5/24", "fd00::5/64"}), frozenset({route_to("::/0", "fd00::1", 0)})
    node.links["eth0"] = Link("eth0", addresses=addresses, routes=routes)
    kernel = node.links | {holder: Link(holder)}

    def ip(_, *words):
        link = kernel[words[words.index("dev") + 1]]
        if words[0] == "address":
            kernel[link.name] = replace(link, addresses=link.addresses ^ {words[2]})
        else:
            kernel[link.name] = replace(link, routes=link.routes ^ {route_to(words[3], words[5], 0)})

    monkeypatch.setattr(change, "run", ip)
    monkeypatch.setattr(change, "read_links", lambda: kernel)
    node.change({"network_config": entries}, allow_restart=True).apply()
    assert kernel["eth0"].addresses | {route.destination for route in kernel["eth0"].routes} == left
    assert kernel[holder].addresses == {"10.0.0.5/24"}


def test_a_vlan_that_others_use_is_not_dropped_live(node):
    node.has_applied(config(20), "ifcfg")
    routes = frozenset({route_to("192.0.2.0/24", "10.20.0.9", 0)})
    node.links["vlan20"] = replace(node.links["vlan20"], addresses=frozenset({"10.20.0.100/24"}), routes=routes)
    answer = node.begin(config())
    assert (answer["phase"], answer["restarts"]) == ("refused", ["vlan20"])
    assert losses(answer) == ["address 10.20.0.100/24 on vlan20", "route 192.0.2.0/24 via 10.20.0.9 on vlan20"]


def test_the_diff_names_saved_policy_routing(node):
    node.has_applied(config(), "ifcfg")
    node.write(f"{SCRIPTS}/rule-bond0", "# theirs\nfrom 10.0.0.5/32 table 100\n")
    node.write(f"{SCRIPTS}/route-bond0", "10.9.0.0/16 via 10.0.0.1 table 100\n")
    assert [each.partition(" in ")[0] for each in losses(node.begin(config(20)))] == [
        "saved route 10.9.0.0/16 via 10.0.0.1 table 100",
        "saved rule from 10.0.0.5/32 table 100",
    ]


def test_a_run_that_only_turns_off_cloud_init_warns_too(node):
    node.has_applied(config(), "ifcfg")
    node.install("cloud-init")
    node.install("systemctl", "exit 1")
    node.path("/run/systemd/system").mkdir(parents=True)
    assert "network.service is not enabled" in node.begin(config(), check=False)["risks"][0]["message"]


@pytest.mark.parametrize("suffix", [".bak", "~", ".rpmsave"])
def test_a_file_that_network_scripts_ignores_chooses_nothing(node, suffix):
    node.run_network_manager()
    node.write(f"{SCRIPTS}/ifcfg-eth7{suffix}", "DEVICE=eth7\nNM_CONTROLLED=no\n")
    assert node.begin(config())["provider"] == "nmstate"


def test_an_ifcfg_file_is_for_the_device_that_it_names(node):
    node.run_network_manager()
    node.write(f"{SCRIPTS}/ifcfg-uplink", 'DEVICE="eth0"\nNM_CONTROLLED=no\n')
    with pytest.raises(NodeError, match="network-scripts configures eth0"):
        node.begin(config(), provider="nmstate")
