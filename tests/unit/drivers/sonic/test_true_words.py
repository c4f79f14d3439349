"""A run's exit status and its words are true of the switch."""

import re

import pytest

from tests.harness.evpn import Evpn
from tests.harness.fleet import access
from tests.harness.rack import Rack
from tests.harness.site import Site, subnet
from tests.harness.tenants import TENANTS
from tests.lab.models import MODELS
from tests.lab.sonic.swss import STUCK
from tests.lab.sonic.text import frr, set_row
from tests.promise.connections import Connection, Killed

SONIC = MODELS["sonic"]
NETWORK = {"name": "ctl", "subnets": [subnet("10.1.0.0/24", "10.1.0.1", 100)]}


@pytest.fixture
def site(tmp_path):
    return Site(SONIC, tmp_path)


def by_hand(leaf, command):
    session = leaf.switch.open_session()
    assert session.run(command.split())[0] == 0
    session.close()
    leaf.switch.wait(2)


class RebootedBeforeSave(Connection):
    def run(self, arguments):
        if "save" in arguments:
            self.leaf.switch.reboot()
        return super().run(arguments)


class KilledBeforeSave(Connection):
    def run(self, arguments):
        if "save" in arguments:
            raise Killed
        return super().run(arguments)


@pytest.mark.parametrize("only_saves", [False, True])
def test_a_reboot_before_the_save_fails_the_run(site, only_saves):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    if only_saves:
        with pytest.raises(Killed):
            site.apply(connect=KilledBeforeSave)
    assert site.apply(connect=RebootedBeforeSave).errors("before it was saved")
    assert not site.port(tor, 1).vlans


@pytest.fixture
def relaying(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.variables["networks"] = [NETWORK | {"dhcp_relay": ["10.0.0.2"]}]
    site.server("web-01", tor, 1, access(100))
    site.settle()
    return tor


def test_a_stopped_relay_fails_verify_and_is_started_without_consent(site, relaying):
    relaying.switch.configure(SONIC.gateway(50, "10.5.0.1/24") + SONIC.relay(50, "10.0.0.9"))
    by_hand(relaying, "sudo systemctl stop dhcp_relay")
    assert site.verify().errors("Vlan100", "relay")
    assert site.verify(nodes="web-01").errors("web-01", "gateway of ctl")
    site.settle()
    assert relaying.switch.gateways()[100].relay == ("10.0.0.2",) and site.verify().status == 0


def test_a_disabled_relay_fails_a_named_node(site, relaying):
    relaying.switch.configure(set_row("FEATURE|dhcp_relay", state="disabled"))
    assert site.verify(nodes="web-01").errors("web-01", "dhcp_relay")


@pytest.mark.parametrize(
    "lines",
    [
        ("address-family ipv4 unicast", "import vrf Vrfglobex"),
        ("address-family ipv6 unicast", "import vrf Vrfglobex"),
        ("address-family l2vpn evpn", "route-target import 65000:50002"),
        ("address-family l2vpn evpn", "route-target import *:50002"),
    ],
    ids=" ".join,
)
def test_a_leak_between_two_tenants_vrfs_names_both(tmp_path, lines):
    site = Evpn(SONIC, tmp_path)
    site.variables["tenants"] = TENANTS
    tor = site.add_leaf()
    site.rented("a-1", tor, 1, "acme")
    site.rented("g-1", tor, 2, "globex")
    site.settle()
    tor.switch.configure(frr("router bgp 65000 vrf Vrfacme", "address-family ipv4 unicast", "import vrf Vrfinfra"))
    assert site.verify().status == 0
    tor.switch.configure(frr("router bgp 65000 vrf Vrfacme", *lines))
    report = site.verify()
    assert all(report.errors(node, "tenant acme", "tenant globex", "imports") for node in ("a-1", "g-1"))


def test_an_undo_to_no_vlan_needs_no_allowed_vlan(site):
    tor = site.add_switch(allowed_vlans="9-14,100-399")
    site.server("web-01", tor, 1, access(100))
    change = re.search(r"as ([0-9a-f]{12})", site.apply().lines[0])[1]
    assert site.run("undo", undo=change, allow_loss="web-01").status == 0
    assert not site.port(tor, 1).vlans


@pytest.mark.parametrize("network", [None, "access/native_vlan=1"])
def test_an_idle_port_on_no_vlan_is_said_to_be_so(site, network):
    tor = site.add_switch(idle_network=network, allowed_vlans="9-14,100-399")
    site.server("web-01", tor, 1, access(100), state="available")
    report = site.apply()
    assert report.status == 0 and report.warnings("rackwire_idle_network", "on no VLAN")


@pytest.mark.parametrize("addresses", [(None, None), ("10.1.0.2", "10.1.0.3")])
def test_a_shared_gateway_gets_one_piece_of_advice(site, addresses):
    for each in addresses:
        site.add_switch(segment="leaf1", manage_gateways=True, gateway_addresses=each)
    site.variables["networks"] = [NETWORK]
    assert len(site.apply().errors("cannot share a gateway", "one switch of the segment only")) == 2


def test_a_port_that_still_has_a_removed_vlan_is_not_said_to_be_stopped(site):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    site.server("web-02", tor, 2, access(200))
    site.settle()
    by_hand(tor, "sudo config vlan member add 200 Ethernet1")
    tor.switch.lags = {"vlanmgrd": STUCK}
    by_hand(tor, "sudo config vlan member del 200 Ethernet1")
    (problem,) = site.verify().errors()
    assert "still in effect: VLAN_MEMBER|Vlan200|Ethernet1" in problem.text


def test_the_rows_that_stay_are_in_the_same_order_on_both_sides_of_a_diff():
    rack = Rack(SONIC, SONIC.trunk_port(SONIC.uplink, None, 9, 150), uplinks=SONIC.uplink)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    (diff,) = (each for each in rack.apply().changes if each.subject == SONIC.uplink)
    assert [re.findall("Vlan([0-9]+)", side) for side in (diff.before, diff.after)] == [
        ["9", "150"],
        ["9", "100", "150"],
    ]
