"""What is particular to Open vSwitch, against the real one."""

import re
from dataclasses import replace

import pytest

from tests.harness.bonds import PAIRS, bond, only_that_node_is_refused
from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, SWITCH_ID, access, lacp, trunk
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.lab.models import MODELS

OVS = MODELS["ovs"]
DATAPATH_ID = "0000" + SWITCH_ID.replace(":", "")


def settings_of(rack, *names):
    """Without those that we make."""
    ours = ("rackwire-description", " tag=", "vlan_mode=")
    lines = (line for line in rack.switch.running_config().splitlines() if not any(word in line for word in ours))
    return [line for line in lines if any(f" {name} " in f"{line} " for name in names)]


def test_a_port_keeps_whatever_else_it_has_into_and_out_of_a_bond():
    config = "--id=@qos create QoS type=linux-noop\n"
    for name in ("tap1", "tap2"):
        config += f"set Port {name} external_ids:owner={name} other_config:transient=true protected=true qos=@qos\n"
        config += f"set Interface {name} ingress_policing_rate=1000\n"
    rack = Rack(OVS, config)
    before, node = settings_of(rack, "tap1", "tap2"), bond(rack, trunk(100, 200))
    rack.settle()
    assert {line for line in before if " Interface " in line} <= set(settings_of(rack, "tap1", "tap2"))
    assert {"protected", "qos"} <= {
        line.split()[-1].strip("'").partition("=")[0] for line in settings_of(rack, "bond1")
    }
    node["provision_state"] = "available"
    rack.settle()
    assert settings_of(rack, "tap1", "tap2") == before and rack.port(1).vlans == {IDLE}


@pytest.mark.parametrize(
    "stored", ["not JSON", "[1]", '{"version":1,"qos":["uuid","00000000-0000-0000-0000-000000000001"]}']
)
def test_a_member_leaves_its_tenant_whatever_became_of_what_it_had(stored):
    rack = Rack(OVS)
    node = bond(rack, access(100))
    rack.settle()
    rack.switch.configure(OVS.described("tap1", stored).replace("rackwire-description", "rackwire-former-port"))
    node["provision_state"] = "available"
    rack.settle()
    assert rack.port(1).vlans == {IDLE}


@pytest.mark.parametrize(
    "theirs", ["set Port tap1 tag=77", "set Interface tap1 external_ids:vm-id=other", "del-port tap1"]
)
def test_a_change_is_one_transaction_that_fails_whole_if_a_port_has_changed(theirs, monkeypatch):
    rack, run, expected = Rack(OVS), DirectTransport.run, []
    rack.ironic.server("web-01", "tap1", access(100))
    rack.ironic.server("web-02", "tap2", access(100))

    def run_after_someone_else(transport, arguments):
        if '"mutate"' in arguments[-1]:
            rack.switch.configure(theirs)
            expected.append(rack.switch.running_config())
        return run(transport, arguments)

    monkeypatch.setattr(DirectTransport, "run", run_after_someone_else)
    result = rack.apply()
    assert result.outcome == "failed" and "someone changed tap1" in only(errors(result))
    assert [rack.switch.running_config()] == expected


@pytest.mark.parametrize("in_ironic", [SWITCH_ID, DATAPATH_ID, f"0x{DATAPATH_ID}"])
@pytest.mark.parametrize("in_inventory", [SWITCH_ID, DATAPATH_ID])
def test_the_bridge_is_known_by_its_mac_or_its_datapath_id(in_ironic, in_inventory):
    switch = OVS.switch(config="add-br another\n", chassis_id=SWITCH_ID)
    rack = Rack(OVS, switch=switch, switch_id=in_inventory, ovs_bridge="")
    rack.ironic.port(rack.ironic.node("web-01"), "tap1", access(100), in_ironic)
    assert not rack.settle().problems and rack.port(1).vlans == {100}


@pytest.mark.parametrize("name", ["br1", "br0; reboot", "--help"])
def test_a_wrong_bridge_is_refused_with_the_right_one(name):
    assert f"no bridge '{name}'; it has br0. Set rackwire_ovs_bridge" in only(
        errors(Rack(OVS, ovs_bridge=name).apply())
    )


def test_a_bond_does_not_get_the_name_of_one_on_another_bridge():
    rack = Rack(OVS, "add-br another\nadd-bond another bond1 a1 a2\n")
    bond(rack, access(100))
    rack.settle()
    assert rack.port(1).channel == "bond2"


def test_a_name_that_another_bridge_takes_meanwhile_changes_nothing(monkeypatch):
    rack, run = Rack(OVS), DirectTransport.run

    def with_a_rival(transport, arguments, **options):
        if '"insert"' in arguments[-1] and "bond1" not in rack.switch.running_config():
            rack.switch.configure("add-br another\nadd-bond another bond1 a1 a2\n")
        return run(transport, arguments, **options)

    monkeypatch.setattr(DirectTransport, "run", with_a_rival)
    bond(rack, access(100))
    assert "someone changed bond1" in only(errors(rack.apply())) and not rack.port(1).channel
    rack.settle()
    assert rack.port(1).channel == "bond2"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("set Interface tap1 type=patch options:peer=x", "an interface of type patch"),
        ("set Interface tap1 type=internal", "an interface of type internal"),
        ("set Port tap1 protected=true", "differ in `protected`"),
        ("add-br another\ndel-port tap1\nadd-port another tap1", "has no port 'tap1'"),
    ],
)
def test_what_is_no_server_port_stops_only_its_node(config, words):
    rack = Rack(OVS, config)
    bond(rack, access(100))
    assert words in only_that_node_is_refused(rack, adopt=True)


def test_it_has_no_gateways_and_no_pairs_and_says_so():
    rack = Rack(OVS, switch_pairs=PAIRS)
    assert "Open vSwitch switches cannot have" in only(errors(rack.apply(manage_gateways=True, segment="leaf")))
    rack.ironic.bond(rack.ironic.node("db-01"), ["tap1", (OTHER_SWITCH_ID, "tap1")], lacp(access(100)))
    assert "Open vSwitch cannot share a port-channel" in only_that_node_is_refused(rack)


def test_a_port_channel_without_members_is_refused():
    create = {"operation": "create_portchannel", "switch_ids": SWITCH_ID, "portchannel_name": "bond5"}
    result = Rack(OVS).operate(create | {"mode": "access", "default_vlan": 100, "aggregation_mode": "lacp"})
    assert "no bond without members" in only(errors(result))


def test_a_quarantine_outlasts_a_restart_and_gives_the_interface_its_type_back():
    rack = Rack(OVS, "set Interface tap1 type=system")
    rack.ironic.server("web-01", "tap1", access(100))
    rack.settle()
    rack.operate({"operation": "disable_port", "node": "web-01"})
    rack.switch.restart()
    assert not rack.port(1).enabled
    rack.operate({"operation": "enable_port", "node": "web-01"})
    assert rack.port(1).enabled and any("system" in line for line in settings_of(rack, "tap1"))


def test_no_server_lowers_the_mtu_of_the_bridges_own_port():
    rack = Rack(OVS)
    rack.ironic.server("web-01", "tap1", access(100, mtu=1280))
    rack.settle()
    assert rack.port(1).mtu == rack.switch.ports()["br0"].mtu == 1500


def test_a_change_that_ovs_vswitchd_has_not_applied_is_no_success(monkeypatch):
    rack, run = Rack(OVS), DirectTransport.run
    rack.ironic.server("web-01", "tap1", access(100))

    def run_with_a_daemon_that_lags(transport, arguments):
        finished = run(transport, ["false"] if "wait-until" in arguments else arguments)
        return replace(finished, stdout=re.sub('"cur_cfg":[0-9]+', '"cur_cfg":-1', finished.stdout))

    monkeypatch.setattr(DirectTransport, "run", run_with_a_daemon_that_lags)
    rack.switch.configure("set Port tap9 tag=9")
    assert "ovs-vswitchd has not applied" in only(errors(rack.apply()))


def test_a_bridge_is_refused_if_another_has_its_id():
    result = Rack(OVS, "add-br br-ex\n", ovs_bridge="br-ex").apply()
    assert "its rackwire_switch_id is that of the bridge br0, and not of br-ex" in only(errors(result))


def test_an_unlisted_uplink_is_known_by_the_macs_behind_it():
    rack = Rack(OVS)
    rack.switch.learned_macs = {f"52:54:00:ee:00:0{number}": "uplink0" for number in range(3)}
    rack.ironic.server("miscabled", "uplink0", access(100))
    assert "it has 3 MACs behind it" in only_that_node_is_refused(rack, adopt=True)


def test_a_bond_without_vlan_columns_carries_every_vlan_and_loses_them_in_the_open():
    rack = Rack(OVS, OVS.lacp_channel(7, ["tap1", "tap2"], None) + "clear Port bond7 vlan_mode\n", adopt=True)
    bond(rack, access(100))
    assert rack.apply(max_resets=0).outcome == "refused"
    rack.settle()
    assert rack.port(1).vlans == {100}


def test_verify_finds_a_bridge_that_switches_nothing():
    rack = Rack(OVS, "set-fail-mode br0 secure\n")
    assert "has the action NORMAL" in only(errors(rack.verify()))


def fleet_of(size):
    """Every tenth server has a bond."""
    rack = Rack(OVS, "".join(f"add-port br0 p{number}\n" for number in range(size)), portchannel_range="1-100")
    for first in range(0, size, 10):
        rack.ironic.bond(rack.ironic.node(f"db-{first}"), [f"p{first}", f"p{first + 1}"], lacp(trunk(100, 200)))
        for number in range(first + 2, first + 10):
            rack.ironic.server(f"web-{number}", f"p{number}", access(100))
    return rack


def carried(rack):
    return {view.vlans for name, view in rack.switch.ports().items() if re.fullmatch("p[0-9]+", name)}


def undeploy_all(rack):
    for node in rack.ironic["nodes"]:
        node["provision_state"] = "available"
    return rack.apply()


@pytest.mark.slow
@pytest.mark.parametrize("size", [200, pytest.param(1000, marks=pytest.mark.slow)])
def test_any_number_of_ports_is_deployed_and_released(size):
    rack = fleet_of(size)
    assert not errors(rack.apply()) and carried(rack) == {frozenset({100}), frozenset({100, 200})}
    assert not errors(undeploy_all(rack)) and carried(rack) == {frozenset({IDLE})} and not rack.channels()
    assert max(map(len, rack.switch.log)) < 110_000


@pytest.mark.slow
def test_a_later_transaction_that_fails_takes_the_earlier_ones_back_and_spares_the_other_change(monkeypatch):
    rack, run = fleet_of(200), DirectTransport.run
    rack.settle()
    before, writes = rack.switch.ports(), []

    def run_after_someone_else(transport, arguments):
        writes.extend(each for each in arguments if '"next_cfg","+="' in each)
        if len(writes) == 2 and rack.switch.ports()["p199"].untagged == 100:
            rack.switch.configure("set Port p199 tag=77")
        return run(transport, arguments)

    monkeypatch.setattr(DirectTransport, "run", run_after_someone_else)
    result = undeploy_all(rack)
    assert result.outcome == "restored" and "someone changed p199" in only(errors(result))
    assert rack.switch.ports() == before | {"p199": replace(before["p199"], untagged=77)}


def test_a_port_stays_in_its_mirror_into_and_out_of_a_bond():
    config = "--id=@p get Port tap1\n--id=@m create Mirror name=ids select_src_port=@p output_vlan=999\n"
    rack = Rack(OVS, config + "add Bridge br0 mirrors @m\n")
    node, run = bond(rack, access(100)), rack.switch.daemons.run

    def is_mirrored(port):
        selected = run(["ovs-vsctl", "get", "Mirror", "ids", "select_src_port"])[1]
        return run(["ovs-vsctl", "get", "Port", port, "_uuid"])[1].strip() in selected

    rack.settle()
    assert is_mirrored("bond1")
    node["provision_state"] = "available"
    rack.settle()
    assert is_mirrored("tap1") and not is_mirrored("tap3")


def test_a_tunnel_that_gains_a_vlan_shows_no_key():
    config = "set Interface uplink0 type=vxlan options:remote_ip=192.0.2.9 options:psk=hunter2\n"
    rack = Rack(OVS, config + OVS.trunk_port("uplink0", None, 50), uplinks="uplink0")
    rack.ironic.server("web-01", "tap1", access(100))
    result = rack.settle()
    assert "uplink0" in [change.subject for change in result.changes] and "hunter2" not in repr(result)


def test_a_key_that_goes_along_into_and_out_of_a_bond_is_not_shown():
    rack = Rack(OVS, "set Port tap1 other_config:token=hunter2\nset Interface tap1 external_ids:token=hunter2\n")
    node = bond(rack, access(100))
    joined = rack.settle()
    node["provision_state"] = "available"
    assert "hunter2" not in repr(joined) + repr(rack.settle())
    assert rack.switch.running_config().count("token=") == 2
