"""A port's alias stands for it in every list of ports."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic.family import SONIC as FAMILY
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.portnames import PortNaming
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.portsets import parse_ports
from tests.harness.fleet import IDLE, access, lacp
from tests.harness.site import Site
from tests.lab.models import MODELS

SONIC = MODELS["sonic"]
ALIASES = {"etp1": "Ethernet0", "Eth2(Port2)": "Ethernet4", "Ethernet12/1": "Ethernet44", "Ethernet4": "Ethernet120"}


@pytest.fixture
def site(tmp_path):
    return Site(SONIC, tmp_path)


@pytest.mark.parametrize(
    ("entry", "ports"),
    [
        ("ETP1", ["Ethernet0"]),
        ("etp*", ["Ethernet0"]),
        ("etp1-8", ["Ethernet0"]),
        ("Eth2(Port2)", ["Ethernet4"]),
        ("Eth1-2", ["Ethernet4"]),
        ("Ethernet12/*", ["Ethernet44"]),
        ("Ethernet12*", ["Ethernet120"]),
        ("Ethernet4", ["Ethernet4"]),
    ],
)
def test_an_entry_means_aliases_unless_it_fits_a_name(entry, ports):
    listed = parse_ports(entry, FAMILY.naming).on_switch(ALIASES.values(), ALIASES)
    assert [name for name in ALIASES.values() if name in listed] == ports


def test_a_port_id_that_is_respelt_is_listed_in_either_spelling():
    naming = PortNaming(respelling=("^Eth", "Ethernet"))
    assert "Ethernet2" in parse_ports("Eth1-4", naming) and "Ethernet5" not in parse_ports("Eth1-4", naming)


def test_an_uplink_is_protected_and_gets_the_vlans(site):
    tor = site.add_switch(uplinks="Ethernet48,etp50,etp51")
    tor.switch.configure(SONIC.trunk_port("Ethernet52", None, 50))
    site.server("web-01", tor, 1, access(100))
    site.ironic.port(site.ironic.node("typo"), "etp51", access(101), tor.chassis_id)
    assert site.apply().errors("typo", "rackwire_uplinks")
    ports = tor.switch.ports()
    assert ports["Ethernet52"].tagged == {50, 100} and not ports["Ethernet56"].vlans


@pytest.mark.parametrize("policy", [{"denied_ports": "etp3"}, {"allowed_ports": "etp1-2"}], ids=str)
def test_policy(site, policy):
    tor = site.add_switch(**policy)
    site.servers(tor, 2)
    (problem,) = site.apply().problems
    assert "web-02" in problem.text and next(iter(policy)) in problem.text
    assert site.port(tor, 1).vlans == {100} and not site.port(tor, 2).vlans


def test_idle_ports(site):
    tor = site.add_switch(idle_ports="etp3")
    site.settle()
    assert site.port(tor, 2).vlans == {IDLE} and not site.port(tor, 3).vlans


def test_history(site):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    site.bond(site.ironic.node("db-01"), [(tor, 3), (tor, 4)], lacp(access(100)))
    site.settle()
    lines = site.run("history", ports="etp4").lines
    assert [line.split()[0] for line in lines[1:]] == ["Ethernet3", site.port(tor, 3).channel]
