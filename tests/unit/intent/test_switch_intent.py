"""Through the `switch_intent` filter, which gives what `render` writes."""

from pathlib import Path

import pytest
import yaml
from ansible.errors import AnsibleFilterError

from ansible_collections.rackwire.fabric.plugins.filter.switch_intent import switch_intent
from tests.harness.fleet import OTHER_SWITCH_ID, SETTINGS, SWITCH_ID, Records, access, lacp, trunk

PHASES = {
    ("idle", 9): "available, deleting, inspect failed, clean failed, rescue failed",
    ("inspection", 13): "inspecting, inspect wait",
    ("cleaning", 11): "cleaning, clean wait, clean hold",
    ("provisioning", 10): "deploying, wait call-back, deploy hold",
    ("tenant", 100): "active, rescue, unrescuing",
    ("rescuing", 14): "rescuing, rescue wait",
    ("servicing", 12): "servicing, service wait, service hold",
}
LEFT_ALONE = "deploy failed, unrescue failed, service failed, error, adopting, adopt failed, something new"


def intent(records, **variables):
    variables = {f"rackwire_{name}": value for name, value in variables.items()}
    return switch_intent(records, {**SETTINGS, "rackwire_switch_id": SWITCH_ID, **variables}, "tor-1")


def one_port(state="active", switchport=None, fields=(), **variables):
    records = Records()
    records.server("web-01", "Gi1/0/1", switchport or access(100), state, **dict(fields))
    return intent(records, **variables)


def placed(document):
    (port,) = document["ports"].values()
    return port["phase"], port["native_vlan"]


def messages(document):
    return [f"{each['severity']}: {each['node']}: {each['message']}. {each['hint']}" for each in document["problems"]]


@pytest.mark.parametrize(
    ("state", "expected"), [(s, key) for key, states in PHASES.items() for s in states.split(", ")]
)
def test_each_provision_state(state, expected):
    assert placed(one_port(state)) == expected


@pytest.mark.parametrize(
    ("state", "fields"),
    [
        *((state, {}) for state in LEFT_ALONE.split(", ")),
        ("active", {"maintenance": True}),
        ("active", {"reservation": "c"}),
    ],
)
def test_nodes_that_are_left_alone(state, fields):
    document = one_port(state, fields=fields)
    (message,) = messages(document)
    assert not document["ports"] and message.startswith("warning: web-01: left alone, because")


@pytest.mark.parametrize(
    ("state", "fields", "expected"),
    [
        ("deploying", {"deploy_step": {"priority": 40}}, ("provisioning", 10)),
        ("wait call-back", {"deploy_step": {"priority": 30}}, ("tenant", 100)),
        ("servicing", {"driver_internal_info": {"service_disable_ramdisk": True}}, ("tenant", 100)),
        ("deploying", {"driver_info": {"provisioning_network": "access/vlan-id=250"}}, ("provisioning", 250)),
        ("cleaning", {"driver_info": {"provisioning_network": "access/vlan-id=250"}}, ("cleaning", 11)),
    ],
)
def test_what_else_picks_the_network(state, fields, expected):
    assert placed(one_port(state, fields=fields)) == expected


def test_a_phase_without_a_network():
    assert placed(one_port("inspecting", inspection_network=None)) == ("inspection", 9)
    assert placed(one_port("cleaning", cleaning_network=None)) == ("cleaning", 100)


def test_the_document():
    records = Records()
    node = records.server("db-01", "Gi1/0/3", "{'mode': 'access', 'native_vlan': '101'}")
    group = records.bond(node, ["Gi1/0/2", "Gi1/0/1"], lacp(trunk(100, "300,200")))["uuid"]
    carried = {
        "node": "db-01",
        "phase": "tenant",
        "mode": "trunk",
        "native_vlan": 100,
        "allowed_vlans": [100, 200, 300],
    }
    single = carried | {"mode": "access", "native_vlan": 101, "allowed_vlans": [], "portchannel": None}
    document = intent(records)
    assert document["ports"]["Gi1/0/1"].items() >= (carried | {"portchannel": group}).items()
    assert document["ports"]["Gi1/0/3"].items() >= single.items()
    bond = carried | {"aggregation_mode": "lacp", "members": ["Gi1/0/1", "Gi1/0/2"]}
    assert document["portchannels"][group].items() >= bond.items() and not document["problems"]


@pytest.mark.parametrize("case", yaml.safe_load(Path(__file__).with_name("bad_requests.yml").read_text()))
def test_a_bad_request_stops_only_its_node_even_from_another_switch(case):
    records = Records()
    records.server("good", "Gi1/0/1", access(100))
    bad = records.server("bad", "Gi1/0/2", access(100))
    group = records.bond(bad, [(OTHER_SWITCH_ID, "xe-0/0/1")])
    (records["ports"][-1] if "switchport" in case["extra"] else group)["extra"] = case["extra"]
    document = intent(records)
    (message,) = (message for message in messages(document) if message.startswith("error"))
    assert message.startswith("error: bad: port") and case["says"] in message
    assert list(document["ports"]) == ["Gi1/0/1"]


@pytest.mark.parametrize("port_id", ["Gi1/0/1\nshutdown", "Gi1/0/1?", 'Gi"1', "<a/>", "{{ 7*7 }}", "Gi1/0/1\n"])
def test_a_port_id_that_is_no_name_is_refused(port_id):
    records = Records()
    records.server("web-01", port_id, access(100))
    (message,) = messages(intent(records))
    assert "is not an interface name" in message and "\n" not in message


def test_two_ports_that_claim_one_interface_are_both_named_once():
    records = Records()
    records.server("a", "Gi1/0/1", access(100))
    records.server("b", "GigabitEthernet1/0/1", access(101))
    records.server("c", "Te1/0/1", access(101))
    document = intent(records)
    (message,) = messages(document)
    assert " of a and port " in message and " of b both claim 'Gi1/0/1' of switch 'tor-1'" in message
    assert list(document["ports"]) == ["Te1/0/1"]


@pytest.mark.parametrize(
    ("link", "found"),
    [
        ({"switch_id": "001B.54AA.0001"}, True),
        ({"switch_id": OTHER_SWITCH_ID, "switch_info": "TOR-1.example.com"}, True),
        ({"switch_id": None, "switch_info": "tor-1"}, True),
        ({"switch_id": OTHER_SWITCH_ID, "switch_info": "tor-10"}, False),
        ({"network_type": "unmanaged"}, False),
    ],
)
def test_finding_the_switch(link, found):
    records = Records()
    records.server("web-01", "Gi1/0/1", access(100))
    records["ports"][0]["local_link_connection"].update(link)
    assert bool(intent(records)["ports"]) == found


def test_policy_is_judged_without_the_switch():
    assert "VLAN 100 is in rackwire_denied_vlans" in messages(one_port(denied_vlans=100))[0]
    assert not one_port(denied_ports="GigabitEthernet1/0/1-4")["ports"]


def test_a_tenant_on_a_phases_vlan_is_a_warning():
    document = one_port(switchport=access(10))
    assert placed(document) == ("tenant", 10) and "of the provisioning network" in messages(document)[0]


def test_invalid_settings_are_a_filter_error():
    with pytest.raises(AnsibleFilterError, match="rackwire_idle_network"):
        one_port(idle_network="nine")
