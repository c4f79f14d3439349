"""The DHCP server's file. The scenario spine_and_leaf serves real clients from one."""

import shutil
import subprocess

import pytest

from tests.harness.routed import Routed, network, profile, subnet, subnet6

RELAY = {"dhcp_relay": ["10.9.9.9", "fd00:9::9"]}


@pytest.fixture
def lines(tmp_path):
    """The settings of a fabric's file. dnsmasq itself checks each file, where it is installed."""

    def read(fabric, **options):
        text = fabric.render(**options)["dhcp/dnsmasq.conf"]
        if dnsmasq := shutil.which("dnsmasq") or shutil.which("dnsmasq", path="/usr/sbin"):
            (tmp_path / "conf").write_text(text)
            tested = subprocess.run([dnsmasq, "--test", f"--conf-file={tmp_path}/conf"], capture_output=True, text=True)
            assert tested.returncode == 0, tested.stderr
        return [line.partition("  #")[0] for line in text.splitlines() if line and not line.startswith("#")]

    return read


def holding(*addresses):
    return {"extra": {"rackwire": {"version": 1, "addresses": {"ctl": list(addresses)}}}}


def test_a_range_leaves_out_whatever_is_someones(lines):
    dynamic = subnet(1, 1, enable_dhcp=True, exclude_addresses=["10.1.1.100-10.1.1.109"])
    ctl = {"name": "ctl", "mtu": 9000, "dns_nameservers": ["10.1.1.10", "fd00::53"], "subnets": [dynamic, subnet(1, 2)]}
    fabric = Routed([ctl], reserved_addresses=["10.1.1.20"], fixed_addresses={"later": {"ctl": "10.1.1.250"}})
    node = fabric.server("web", **holding("10.1.1.30"))
    assert lines(fabric) == [
        "dhcp-range=set:subnet-10.1.1.0,10.1.1.11,10.1.1.19,255.255.255.0",
        "dhcp-range=set:subnet-10.1.1.0,10.1.1.21,10.1.1.29,255.255.255.0",
        "dhcp-range=set:subnet-10.1.1.0,10.1.1.31,10.1.1.99,255.255.255.0",
        "dhcp-range=set:subnet-10.1.1.0,10.1.1.110,10.1.1.249,255.255.255.0",
        "dhcp-option=tag:subnet-10.1.1.0,option:router,10.1.1.1",
        "dhcp-option=tag:subnet-10.1.1.0,option:mtu,9000",
        "dhcp-option=tag:subnet-10.1.1.0,option:dns-server,10.1.1.10",
        "dhcp-option=tag:subnet-10.1.1.0,option:classless-static-route,10.1.2.0/24,10.1.1.1,0.0.0.0/0,10.1.1.1",
        f"dhcp-host={fabric.ironic.ports_of(node)[0]['address']},10.1.1.30",
    ]


def test_a_relayed_static_subnet_serves_only_stored_addresses_by_the_links_macs(lines):
    ctl = {"name": "ctl", "subnets": [subnet(1, 1), subnet6(1, 1)], **RELAY}
    fabric = Routed([ctl, network("api", 2, (1,))], [profile("api", link="bond")], leaves=(1,))
    node = fabric.bonded("db")
    macs = ",".join(each["address"] for each in (*fabric.ironic.ports_of(node), *fabric.ironic["portgroups"]))
    fabric.ironic.port(node, "spare0")
    assert not [line for line in lines(fabric) if "dhcp-host" in line]
    fabric.update()
    assert [line for line in lines(fabric) if "dhcp-option" not in line] == [
        "dhcp-range=set:subnet-10.1.1.0,10.1.1.0,static,255.255.255.0",
        f"dhcp-host={macs},10.1.1.10",
        "dhcp-range=set:subnet-fd00_1_1__,fd00:1:1::,static,64",
        f"dhcp-host={macs},[fd00:1:1::2]",
    ]


def test_a_node_with_an_error_keeps_its_lease_and_no_address_comes_twice(lines):
    fabric = Routed([network("ctl", 1, **RELAY)])
    fabric.server("a", switchport={"mode": "wrong"}, **holding("10.1.1.30"))
    fabric.server("b\ndhcp-script=/bin/sh", **holding("10.1.1.31"))
    fabric.server("c", **holding("10.1.1.31"))
    found = [line.rpartition(",")[2] for line in lines(fabric) if not line.startswith(("dhcp-range", "dhcp-option"))]
    assert found == ["10.1.1.30", "10.1.1.31"]


def test_a_second_subnet_in_a_vlan_is_served_through_the_first_ones_relays(lines):
    second = subnet(3, 1, vlan=101, enable_dhcp=True)
    fabric = Routed([{"name": "ctl", "subnets": [subnet(1, 1), second], **RELAY}], leaves=(1,))
    fabric.switches["tor-1"]["gateway_addresses"] = ["10.1.1.2", "10.3.1.2"]
    assert [line for line in lines(fabric) if "shared" in line] == [
        "shared-network=10.1.1.1,10.3.1.0",
        "shared-network=10.1.1.2,10.3.1.0",
    ]


def test_what_dhcp_cannot_carry_is_a_warning(lines):
    wide = subnet6(1, 1, cidr="fd00:1:1::/56", enable_dhcp=True)
    subnets = [subnet(1, 1, enable_dhcp=True), wide, *(subnet(1, leaf) for leaf in range(2, 41))]
    fabric = Routed([{"name": "ctl", "subnets": subnets}])
    (routes,) = (line for line in lines(fabric) if "static-route" in line)
    assert routes.count("/24") == 31 and routes.endswith("0.0.0.0/0,10.1.1.1")
    assert [each["code"] for each in fabric.render()["problems.json"]] == ["dhcp-left-out"] * 2


@pytest.mark.parametrize("part", [{"nodes": "web"}, {"ironic_shards": "a"}])
def test_only_a_run_on_the_whole_fabric_writes_the_file(part):
    fabric = Routed([network("ctl", 1, **RELAY)])
    fabric.server("web", shard="a")
    assert "dhcp/dnsmasq.conf" in fabric.render() and "dhcp/dnsmasq.conf" not in fabric.render(**part)
    assert "dhcp/dnsmasq.conf" not in Routed().render()


def test_no_line_is_longer_than_dnsmasq_reads(lines):
    def place(leaf):
        prefix = f"192.168.{100 + leaf}"
        return subnet(1, leaf, cidr=f"{prefix}.0/24", gateway_ip=f"{prefix}.254", allocation_pools=None)

    fabric = Routed([{"name": "ctl", "subnets": [place(leaf) for leaf in range(1, 31)], **RELAY}])
    assert 900 < max(map(len, lines(fabric))) < 1024


def test_two_dynamic_networks_on_one_link_are_a_warning():
    networks = [{"name": name, "subnets": [subnet(n, 1, enable_dhcp=True)]} for n, name in enumerate(("ctl", "api"), 1)]
    (problem,) = Routed(networks, leaves=(1,)).problems()
    assert "ctl and api from one MAC" in problem


@pytest.mark.parametrize("bad", ["10.2.1.300", "10.1.1.3x", "10.1.1.99", 7, None])
def test_one_bad_stored_address_leaves_the_nodes_valid_lease(lines, bad):
    fabric = Routed([network("ctl", 1, **RELAY), network("api", 2, **RELAY)])
    stored = {"version": 1, "addresses": {"ctl": ["10.1.1.30"], "api": [bad]}}
    node = fabric.server("web", extra={"rackwire": stored})
    mac = fabric.ironic.ports_of(node)[0]["address"]
    assert [line for line in lines(fabric) if "dhcp-host" in line] == [f"dhcp-host={mac},10.1.1.30"]


@pytest.mark.parametrize("address", ["10.1.1.30", "fd00:1:1:0:1111:2222:3333:4444"])
def test_a_node_with_64_ports_is_served_on_those_that_boot(lines, address):
    ctl = {"name": "ctl", "subnets": [subnet(1, 1), subnet6(1, 1)], **RELAY}
    fabric = Routed([ctl], [profile(match="name == 'other'")], leaves=(1,))
    node = fabric.ironic.node("w" * 200, **holding(address))
    ports = [fabric.ironic.port(node, f"spare{number}", pxe_enabled=number == 63) for number in range(64)]
    (host,) = (line for line in lines(fabric) if "dhcp-host" in line)
    assert host.startswith(f"dhcp-host={ports[63]['address']},") and address in host
    assert [each for each in fabric.problems() if "52 of the 64 MACs" in each]


def test_many_dns_servers_leave_the_file_valid(lines):
    servers = [
        each for n in range(100, 180) for each in (f"10.100.100.{n}", f"fd00:1111:2222:3333:4444:5555:6666:1{n}")
    ]
    fabric = Routed([{"name": "ctl", "subnets": [subnet(1, 1), subnet6(1, 1)], "dns_nameservers": servers, **RELAY}])
    assert [line.count(",") for line in lines(fabric) if "dns-server" in line] == [21, 21]
