"""Real switches' configurations and answers, read by the driver."""

import json

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic import lldp
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic.snapshot import Snapshot
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic.status import read_status
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.config import Neighbour, SwitchConfig
from tests.harness.fleet import access
from tests.harness.outcomes import error_codes
from tests.harness.rack import Rack, errors, only
from tests.lab.models import MODELS

SONIC = MODELS["sonic"]


def captured(samples, name):
    switch = SONIC.captured_switch(samples / "sonic" / f"config_db_{name}.json")
    return Rack(SONIC, switch=switch, switch_id=switch.chassis_id)


def sample(samples, name):
    return json.loads((samples / "sonic" / name).read_text())


@pytest.mark.parametrize(
    ("name", "servers", "channel", "alias", "routers"),
    [
        ("sn2700", 4, "PortChannel101", "etp3", {"192.168.0.1/21", "fc02:1000::1/64"}),
        ("s6000_old", 24, "PortChannel0001", "fortyGigE0/8", {"192.168.0.1/21"}),
    ],
)
def test_a_community_switch_is_read(samples, name, servers, channel, alias, routers):
    driver = captured(samples, name).driver()
    config = driver.read().config
    ports = config.interfaces
    assert len([each for each in ports.values() if not (each.is_channel or each.is_management)]) == 32
    assert [each.untagged for each in ports.values() if each.vlans] == [1000] * servers
    assert (ports["Ethernet8"].description, ports["Ethernet8"].enabled) == ("Servers1:eth0", True)
    assert not ports["Ethernet0"].enabled and ports["Ethernet0"].is_untouched
    assert (ports["Ethernet112"].parent, ports[channel].barred) == (channel, "a routed port")
    assert "10.0.0.56/31" in config.prefixes[channel] and driver.port_aliases()[alias] == "Ethernet8"
    assert config.gateways[1000].routers == routers and config.gateways[1000].restarted_by
    assert not any(each.unapplied for each in ports.values()) and driver.saved().config == config


def test_a_server_gets_a_spare_port_by_its_alias_and_nothing_else_changes(samples):
    rack = captured(samples, "sn2700")
    before = rack.switch.ports()
    rack.ironic.port(rack.ironic.node("web-01"), "etp1", access(100), rack.switch.chassis_id)
    rack.settle()
    after = rack.switch.ports()
    assert [name for name in before if before[name] != after[name]] == ["Ethernet0"]
    assert (after["Ethernet0"].enabled, after["Ethernet0"].vlans) == (True, {100})


def test_enterprise_sonic_is_refused_and_left_alone(samples):
    rack = captured(samples, "enterprise_3.1")
    rack.ironic.port(rack.ironic.node("web-01"), "Ethernet40", access(100), rack.switch.chassis_id)
    result = rack.apply()
    assert error_codes(result) == ["unsupported-family"] and "Enterprise SONiC" in only(errors(result))
    assert all(map(SONIC.only_reads, rack.switch.log))


def test_so_it_is_by_its_tables_alone(samples):
    path = samples / "sonic" / "config_db_enterprise_3.1.json"
    rack = Rack(SONIC, switch=SONIC.switch(config=path.read_text(), is_audited=False))
    assert "Enterprise SONiC, as its table HARDWARE shows" in only(errors(rack.apply()))


def test_one_neighbour_or_many(samples):
    switch = Neighbour("00:11:22:33:44:55", "535", "switchad11", "I'm going to need you to come in on saturday", True)
    assert lldp.read_neighbours(sample(samples, "lldpctl_one_neighbour.json")) == {"eth0": [switch]}
    answer = sample(samples, "lldpctl.json")
    many = lldp.read_neighbours(answer)
    assert many.keys() == {name for each in answer["lldp"]["interface"] for name in each}
    assert many["Ethernet0"] == [Neighbour("00:11:22:33:44:55", "Ethernet1", "switch13", "I'm a little teapot.", True)]
    assert lldp.read_chassis_id(answer["lldp_loc_chassis"]) == "7c:fe:90:63:f4:66"


def test_which_members_are_bundled(samples):
    status = read_status(SwitchConfig(), Snapshot({}), sample(samples, "state_db_lag.json"))
    assert status.bundled == {"Ethernet116", "Ethernet120"}
