"""Routed ports, and what a change of layer does to a port on each family."""

import pytest

from tests.lab import fabric
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour, RoutedPortView

EOS, NXOS, ELS = MODELS["eos"], MODELS["nxos"], MODELS["junos-els"]
V4, V6 = "10.2.0.0/31", "2001:db8::/127"
on_each = pytest.mark.needs("routed_ports")


def leaf(model, index, address, style=None):
    """Its port 1 is routed in the VRF red, which also has a gateway on VLAN 100."""
    config = model.evpn_leaf(index, style) + model.vrf("red", 50001, style=style, index=index)
    config += model.vni(100, 10100, style=style, index=index) + model.anycast_gateway(100, "10.1.0.1/24", "red", style)
    return model.switch(config=config + model.routed_port(model.port(1), address, "red"))


def typed(switch, *lines):
    session = switch.open_session()
    return "\n".join(filter(None, [session.send(line) for line in lines]))


@on_each
def test_an_access_port_becomes_routed_in_a_vrf(model):
    name, switch = model.port(2), leaf(model, 1, "10.9.0.0/31")
    switch.configure(model.access_port(name, 100) + model.described(name, "rail"))
    assert name not in switch.routed_ports()
    switch.configure(model.routed_port(name, V4, "red") + model.routed_port(name, V6, "red"))
    assert switch.routed_ports()[name] == RoutedPortView(
        "rail", True, (V4, V6), model.vrf_name("red"), model.routed_mtu
    )
    assert switch.ports()[name].routed and not switch.ports()[name].vlans
    assert model.management_port not in switch.routed_ports()


@on_each
def test_ports_are_routed_within_their_vrf(model):
    first, second = leaf(model, 1, V4), leaf(model, 2, "10.2.0.2/31")
    here, there, outside = (first, model.port(1)), (second, model.port(1)), (first, model.port(2))
    first.configure(model.routed_port(model.port(2), "10.2.0.4/31"))
    assert fabric.are_routed(here, (first, 100)) and not fabric.are_routed(here, there)
    fabric.join(first, second)
    assert fabric.are_routed(here, there) and fabric.are_routed(here, (second, 100))
    assert not fabric.are_routed(here, there, version=6) and not fabric.are_routed(here, outside, loosely=True)
    second.configure(model.shut(model.port(1)))
    assert not fabric.are_routed(here, there, loosely=True)


@on_each
def test_ports_with_one_subnet_only_leak_to_each_other(model):
    first, second = leaf(model, 1, V4), leaf(model, 2, V4)
    fabric.join(first, second)
    ends = (first, model.port(1)), (second, model.port(1))
    assert fabric.are_routed(*ends, loosely=True) and not fabric.are_routed(*ends)


@on_each
def test_an_address_is_used_once_in_each_vrf(model):
    switch = leaf(model, 1, V4)
    switch.configure(model.routed_port(model.port(2), V4))
    with pytest.raises(ValueError, match=r"already|overlaps"):
        switch.configure(model.routed_port(model.port(3), V4, "red"))


@pytest.mark.parametrize("model", [EOS, NXOS], ids=repr)
def test_a_vrf_erases_the_addresses_and_a_subnet_is_for_one_interface(model):
    switch = leaf(model, 1, V4)
    switch.configure(model.routed_port(model.port(2), "10.2.0.2/31") + model.routed_port(model.port(2), V6, "red"))
    assert switch.routed_ports()[model.port(2)].addresses == (V6,)
    with pytest.raises(ValueError, match="overlaps"):
        switch.configure(model.routed_port(model.port(3), "10.1.0.8/31", "red"))
    with pytest.raises(ValueError, match="host address"):
        switch.configure(model.routed_port(model.port(3), "10.3.0.0/30", "red"))


@pytest.mark.parametrize(("model", "word"), [(EOS, "interfaces"), (NXOS, "interface")], ids=["eos", "nxos"])
def test_a_routed_port_shows_as_such_and_hears_lldp(model, word):
    switch = model.switch(config=model.lldp() + model.routed_port(model.port(1), V4))
    switch.neighbours[model.port(1)] = Neighbour("02:00:00:00:00:01", "eth0", "gpu-01")
    assert typed(switch, f"show {word} {model.port(1)} status").splitlines()[-1].split()[-5:-3] == [
        "connected",
        "routed",
    ]
    assert "gpu-01" in typed(switch, "show lldp neighbors detail")


def test_eos_keeps_the_lines_of_the_other_layer():
    name, switch = EOS.port(2), leaf(EOS, 1, "10.9.0.0/31")
    switch.configure(EOS.access_port(name, 100) + EOS.routed_port(name, V4, "red") + EOS.interface(name, "mtu 9000"))
    switch.configure(EOS.interface(name, "switchport"))
    assert switch.ports()[name].untagged == 100 and name not in switch.routed_ports()
    switch.configure(EOS.interface(name, "no switchport"))
    assert switch.routed_ports()[name] == RoutedPortView("", True, (V4,), "red", 9000)


def test_eos_routes_nothing_until_it_is_told_to():
    switch = EOS.switch(config=EOS.routed_port("Ethernet1", V4) + EOS.routed_port("Ethernet2", "10.2.0.2/31"))
    ends = (switch, "Ethernet1"), (switch, "Ethernet2")
    assert not fabric.are_routed(*ends)
    switch.configure(EOS.routing())
    assert fabric.are_routed(*ends)


def test_an_eos_port_without_an_internal_vlan_is_down():
    config = "vlan internal order ascending range 1006 1007\nvlan 1007\n"
    switch = EOS.switch(config=config + EOS.routed_port("Ethernet1") + EOS.routed_port("Ethernet2"))
    assert [port.enabled for port in switch.routed_ports().values()] == [True, False]
    assert "errdisabled" in typed(switch, "show interfaces Ethernet2 status")


def test_nxos_forgets_what_belongs_to_a_layer():
    name, lasting = NXOS.port(1), ["description rail", "priority-flow-control mode on"]
    lost = ["mtu 9216", "storm-control broadcast level 1.00", "service-policy type qos input ROCE", "no shutdown"]
    switch = NXOS.switch(config=NXOS.access_port(name, 100) + NXOS.interface(name, *lasting, *lost))

    def lines():
        return [
            line.strip() for line in typed(switch, f"show running-config interface {name}").split(name)[-1].split("\n")
        ]

    switch.configure(NXOS.interface(name, "no switchport"))
    assert set(filter(None, lines())) == {*lasting, "no switchport"} and not switch.ports()[name].enabled
    switch.configure(NXOS.routed_port(name, V4, "red") + NXOS.interface(name, *lost, "shutdown", "switchport"))
    assert set(filter(None, lines())) == {*lasting, "shutdown"}


def test_an_nxos_route_map_holds_back_a_ports_subnet():
    first, second = leaf(NXOS, 1, V4), leaf(NXOS, 2, "10.2.0.2/31")
    fabric.join(first, second)
    first.configure("ip prefix-list OWN seq 5 permit 10.1.0.0/24\n")
    first.configure("route-map CONNECTED permit 10\n  match ip address prefix-list OWN\n")
    assert fabric.are_routed((first, 100), (second, NXOS.port(1)))
    assert not fabric.are_routed((first, NXOS.port(1)), (second, NXOS.port(1)))


@pytest.mark.parametrize(
    ("left", "message"),
    [
        ("interfaces {} unit 0 family ethernet-switching", "mutually exclusive"),
        ("interfaces {} native-vlan-id 100", "native-vlan-id can be specified"),
        ("protocols rstp interface {} edge", "not enabled for Ethernet Switching"),
        ("routing-instances evpn-1 interface {}.0", "family inet or inet6 cannot be in this instance"),
    ],
)
def test_junos_refuses_what_is_left_of_a_switched_port(left, message):
    switch = leaf(ELS, 1, V4, "mac_vrf")
    with pytest.raises(ValueError, match=message):
        switch.configure(ELS.routed_port(ELS.port(2), V6) + f"set {left.format(ELS.port(2))}\n")


def test_junos_refuses_a_switched_port_that_a_vrf_still_lists():
    name, switch = ELS.port(1), leaf(ELS, 1, V4)
    with pytest.raises(ValueError, match="ethernet-switching cannot be in this instance"):
        switch.configure(f"delete interfaces {name} unit 0\n" + ELS.access_port(name, 100))


def test_junos_counts_the_header_in_a_routed_ports_mtu():
    name = ELS.port(1)
    switch = ELS.switch(config=ELS.routed_port(name, V6) + ELS.interface(name, "mtu 9014"))
    assert switch.routed_ports()[name].mtu == 9000
    switch.configure(ELS.interface(name, "unit 0 family inet6 mtu 4200"))
    assert switch.routed_ports()[name].mtu == 4200
