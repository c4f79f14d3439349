"""The OpenConfig lab's data: edits, filters, state and forwarding."""

import pytest
from lxml import etree

from tests.lab.openconfig import ConfigError, modules
from tests.lab.openconfig.client import CANDIDATE, RUNNING, Client
from tests.lab.openconfig.profile import element, entry
from tests.lab.switch import Fault, Hangup, Neighbour, PortView

ONE, TWO = "Ethernet1", "Ethernet2"
INTERFACES = f'<interfaces xmlns="{modules.INTERFACES.namespace}">{{}}</interfaces>'


def on_port(content, name=ONE, operation=None):
    return INTERFACES.format(element("interface", element("name", name), content, operation=operation))


def carried(switch, name=ONE):
    port = switch.ports()[name]
    return port.untagged, port.tagged


@pytest.fixture
def client():
    return Client(RUNNING.switch(config=RUNNING.trunk_port(ONE, 10, 20, "30..32")))


@pytest.mark.parametrize(
    ("operation", "value", "errors", "tagged"),
    [
        ("merge", 40, [], {20, 30, 31, 32, 40}),
        ("create", 20, ["data-exists"], {20, 30, 31, 32}),
        ("delete", 20, [], {30, 31, 32}),
        ("delete", "30..32", [], {20}),
        ("delete", 31, ["data-missing"], {20, 30, 31, 32}),
        ("remove", 31, [], {20, 30, 31, 32}),
        ("merge", "9..5", ["invalid-value"], {20, 30, 31, 32}),
        ("update", 40, ["bad-attribute"], {20, 30, 31, 32}),
    ],
)
def test_a_leaf_list_is_edited_by_whole_values(client, operation, value, errors, tagged):
    assert client.edit(RUNNING.switched_vlan(ONE, element("trunk-vlans", value, operation=operation))) == errors
    assert carried(client.switch) == (10, tagged)


def test_replace_removes_what_it_does_not_name(client):
    assert client.edit(RUNNING.trunk_port(ONE, None, 50)) == []
    assert carried(client.switch) == (None, {50})


def test_the_default_operation(client):
    nothing = "<default-operation>none</default-operation>"
    assert client.edit(RUNNING.shut(ONE), nothing) == [] and client.switch.ports()[ONE].enabled
    assert client.edit(RUNNING.shut("po1"), nothing) == ["data-missing"]
    assert client.edit(RUNNING.shut(TWO), "<default-operation>replace</default-operation>") == []
    assert client.texts("get-config", "", "interface/{*}name") == [TWO]
    assert client.switch.ports()[ONE] == PortView(untagged=1)


def test_a_false_condition_deletes_old_nodes_and_refuses_new_ones(client):
    assert client.edit(RUNNING.switched_vlan(ONE, element("access-vlan", 5))) == ["unknown-element"]
    assert client.edit(RUNNING.switched_vlan(ONE, element("access-vlan", 5), element("interface-mode", "ACCESS"))) == []
    assert carried(client.switch) == (5, set()) and "trunk-vlans" not in client.switch.running_config()


def test_what_a_trunk_carries():
    config = RUNNING.trunk_port(ONE, None) + RUNNING.trunk_port(TWO, None, 20) + RUNNING.native_vlan(TWO, 10)
    switch = RUNNING.switch(config=config)
    assert carried(switch) == (None, set(range(1, 4095))) and carried(switch, TWO) == (None, {20})
    switch.configure(RUNNING.vlans(20).replace("</config>", "<status>SUSPENDED</status></config>"))
    assert carried(switch, TWO) == (None, set())


@pytest.mark.parametrize(
    ("attributes", "value", "errors"),
    [
        (f'xmlns:x="{modules.IF_TYPES.namespace}"', "x:ethernetCsmacd", []),
        ("", "ianaift:ethernetCsmacd", ["invalid-value"]),
        ("", "ethernetCsmacd", ["invalid-value"]),
    ],
)
def test_an_identity_needs_a_bound_prefix(client, attributes, value, errors):
    assert client.edit(on_port(f"<config><type {attributes}>{value}</type></config>")) == errors


@pytest.mark.parametrize(
    ("config", "error"),
    [
        (RUNNING.member(ONE, "po1"), "data-missing"),
        (RUNNING.member(ONE, TWO), "invalid-value"),
        (RUNNING.shut("Ethernet53"), "invalid-value"),
        (RUNNING.shut("Port-Channel1"), "invalid-value"),
        (CANDIDATE.vlans(5), "data-missing"),
        (INTERFACES.format(entry("interface", "name", "po1")), "missing-element"),
        (INTERFACES.format("<interface><config/></interface>"), "missing-element"),
        (on_port("<state><mtu>1</mtu></state>"), "unknown-element"),
        (on_port("<ethernet/>"), "unknown-element"),
        (on_port('<config operation="merge"/>'), "unknown-attribute"),
        ("<interfaces/>", "unknown-namespace"),
    ],
)
def test_refusals_change_nothing(client, config, error):
    before = client.switch.running_config()
    assert client.edit(config) == [error] and client.switch.running_config() == before
    with pytest.raises(ConfigError):
        client.switch.configure(config)


def test_an_aggregate_goes_only_with_all_that_refers_to_it():
    client = Client(RUNNING.switch(config=RUNNING.lacp_channel(1, [TWO], 10)))
    gone = on_port("", "po1", "delete") + RUNNING.ethernet(
        TWO, element("aggregate-id", module=modules.AGGREGATE, operation="remove")
    )
    assert client.edit(gone) == ["data-missing"] and client.switch.aggregates() == {"po1"}
    assert client.edit(gone + element("lacp", module=modules.LACP, operation="delete")) == []
    assert client.switch.aggregates() == set() and client.switch.ports()[TWO] == PortView(untagged=1)


@pytest.mark.parametrize(
    ("options", "parameter", "shut"),
    [
        ({}, "", [True, False]),
        ({}, "<error-option>continue-on-error</error-option>", [True, True]),
        ({"rollback_on_error": True}, "<error-option>rollback-on-error</error-option>", [False, False]),
        ({"validate": "1.0"}, "", [False, False]),
        ({"validate": "1.0"}, "<test-option>set</test-option>", [True, False]),
        ({"validate": "1.1"}, "<test-option>test-only</test-option>", [False, False]),
    ],
)
def test_what_a_failed_edit_leaves(options, parameter, shut):
    client = Client(RUNNING.switch(**options))
    assert client.edit(RUNNING.shut(ONE) + on_port("", "po1", "delete") + RUNNING.shut(TWO), parameter) == [
        "data-missing"
    ]
    assert [not client.switch.ports()[name].enabled for name in (ONE, TWO)] == shut


def test_a_trunk_is_open_between_its_mode_and_its_list_unless_the_list_comes_first():
    mode, listed = element("interface-mode", "TRUNK"), element("trunk-vlans", 20)
    for settings, sizes in [((mode, listed), [4094, 1]), ((listed, mode), [1])]:
        client, seen = Client(RUNNING.switch()), []
        client.switch.watchers.append(lambda switch, seen=seen: seen.append(len(switch.ports()[ONE].tagged)))
        assert client.edit(RUNNING.switched_vlan(ONE, *settings)) == [] and seen == sizes


@pytest.mark.parametrize(
    ("kind", "errors", "view"),
    [
        ("reject", ["operation-failed"], PortView(description="x", untagged=1)),
        ("ignore", [], PortView(description="x", untagged=1, mtu=9000)),
    ],
)
def test_a_fault_strikes_one_leaf(kind, errors, view):
    client = Client(RUNNING.switch())
    client.switch.fault = Fault(kind, 2)
    config = on_port("<config><description>x</description><enabled>false</enabled><mtu>9014</mtu></config>")
    assert client.edit(config) == errors and client.switch.ports()[ONE] == view
    assert client.switch.fault.struck == "merge /interfaces/interface/Ethernet1/config/enabled false"


@pytest.mark.parametrize("kind", ["reject", "ignore", "drop"])
def test_running_stays_valid_wherever_a_fault_strikes(kind):
    """The run's audit by yanglint judges each configuration too."""
    config = RUNNING.vlans(10, 20) + RUNNING.lacp_channel(1, [ONE, TWO], 10, 20) + RUNNING.edge("po1")
    for step in range(100):
        client = Client(RUNNING.switch())
        client.switch.fault = Fault(kind, step)
        try:
            client.edit(config)
        except Hangup:
            assert kind == "drop" and not client.switch.sessions
        running = client.switch.running_config()
        assert RUNNING.switch(config=running).running_config() == running
        if not client.switch.fault.struck:
            break
    assert 20 < step < 99 and client.switch.ports()[ONE].edge


@pytest.mark.parametrize(
    ("wanted", "leaves"),
    [
        (on_port("<config><name/></config>"), [ONE, ONE]),
        (on_port("", TWO), [TWO, TWO, "ianaift:ethernetCsmacd"]),
        (on_port("<name/>") + on_port("<name/>", TWO), [ONE, TWO]),
        (on_port("<ethernet/>"), [ONE]),
        (on_port("", "po1"), []),
        ('<lldp xmlns=""/>', ["false"]),
        ('<lldp xmlns="urn:example:other"/>', []),
        ("", []),
    ],
)
def test_subtree_filters(client, wanted, leaves):
    reply = client.reply("get-config", f"<source><running/></source><filter>{wanted}</filter>")
    assert [leaf.text for leaf in etree.fromstring(reply).iter() if (leaf.text or "").strip()] == leaves


@pytest.mark.parametrize(("mode", "shown", "errors"), [("explicit", [], []), ("report-all", ["true"], ["data-exists"])])
def test_defaults(mode, shown, errors):
    client = Client(RUNNING.switch(defaults=mode))
    assert client.texts("get-config", on_port(""), "enabled") == shown
    assert client.edit(RUNNING.interface(ONE, element("enabled", "true", operation="create"))) == errors
    assert client.texts("get-config", on_port(""), "enabled") == ["true"]


def test_state():
    switch = RUNNING.switch(config=RUNNING.vlans(10) + RUNNING.lacp_channel(1, [ONE, TWO], 10) + RUNNING.lldp())
    client = Client(switch)
    switch.neighbours[ONE] = Neighbour("52:54:00:00:00:01", "eth0", capabilities=frozenset({"bridge"}))
    switch.learned_macs["52:54:00:00:00:01"] = ONE
    switch.lacp_silent.add(TWO)
    assert client.texts("get", '<lacp xmlns=""/>', "distributing") == ["true", "false"]
    assert client.texts("get", '<lldp xmlns=""/>', "chassis-id") == [switch.chassis_id, "52:54:00:00:00:01"]
    assert client.texts("get", '<lldp xmlns=""/>', "capability/{*}state/{*}enabled") == ["true", "false", "false"]
    assert client.texts("get", '<network-instances xmlns=""/>', "interface-ref/{*}state/{*}interface") == ["po1"]
    assert client.texts("get", on_port("", "po1"), "oper-status") == ["UP"]
    switch.links_down.add(ONE)
    assert client.texts("get", on_port("", "po1") + on_port(""), "oper-status") == ["DOWN", "LOWER_LAYER_DOWN"]
    assert client.texts("get", "", "neighbor") == client.texts("get", "", "entry") == []


def test_a_module_that_the_device_lacks():
    client = Client(RUNNING.switch(lacks={"openconfig-lldp", "openconfig-network-instance"}))
    assert "openconfig-lldp" not in client.texts("get", '<netconf-state xmlns=""/>', "identifier")
    assert not any("module=openconfig-lldp&" in capability for capability in client.session.capabilities)
    assert client.edit(RUNNING.lldp()) == ["unknown-namespace"] and client.texts("get", "", "lldp") == []
    assert client.edit(RUNNING.access_port(ONE, 7)) == [] and client.switch.vlans() == {1, 7}


def test_a_module_that_the_hello_leaves_to_the_library():
    client = Client(RUNNING.switch(library_only={"openconfig-lacp"}))
    hello = " ".join(client.session.capabilities)
    assert "openconfig-lacp" not in hello and ":yang-library:1.0?" in hello
    assert "openconfig-lacp" in client.texts("get", '<modules-state xmlns=""/>', "module/{*}name")
    assert set(client.texts("get", '<netconf-state xmlns=""/>', "capability")) == set(client.session.capabilities)
    assert Client(RUNNING.switch()).texts("get", "", "modules-state") == []


def test_a_device_without_an_mtu_on_switched_ports():
    client = Client(RUNNING.switch(switched_mtu=False, config=RUNNING.routed_port(TWO)))
    assert client.edit(RUNNING.mtu(ONE, 9000)) == ["invalid-value"] and client.edit(RUNNING.mtu(TWO, 9000)) == []
    assert any("&deviations=" in capability for capability in client.session.capabilities)


def test_lldp_may_name_ports_otherwise():
    assert RUNNING.lldp_port_id(RUNNING.switch(lldp_port_prefix="Eth"), ONE) == "Eth1"
