"""The Junos lab's spellings, routing instances, routing engines, ranges and forms of reply."""

from xml.sax.saxutils import escape

import pytest
from lxml import etree

from tests.lab.junos import ConfigError, JunosSwitch
from tests.lab.junos.effective import REST
from tests.lab.junos.operational import Variant
from tests.lab.switch import Neighbour

ELS, LEGACY = MODELS = ("junos-els", "junos-legacy")
PORT = "xe-0/0/1"
SWITCHING = f"interfaces {PORT} unit 0 family ethernet-switching"
MEMBERS = f"{SWITCHING} vlan members"
VLANS = "".join(f"set vlans v{tag} vlan-id {tag}\n" for tag in range(10, 16))
BOND = f"set chassis aggregated-devices ethernet device-count 2\nset interfaces {PORT} ether-options 802.3ad ae0\n"


def load(session, *lines):
    text = escape("\n".join(lines))
    return session.send(
        f'<load-configuration action="set"><configuration-set>{text}</configuration-set></load-configuration>'
    )


def commit(session, *options):
    return session.send(f"<commit-configuration>{''.join(f'<{each}/>' for each in options)}</commit-configuration>")


def texts(reply, tag):
    return [element.text for element in etree.fromstring(reply).iter("{*}" + tag)]


@pytest.mark.parametrize(
    ("steps", "stored"),
    [
        ("set 10, set 11", "10-11"),
        ("set 10, set 12", "10 12"),
        ("set 10, set 12, set 11", "10-12"),
        ("set 10-11, set 12", "10-12"),
        ("set 10-13, set 11", "10-13"),
        ("set 10, set v11", "10 v11"),
        ("set 10, set 11, delete 10", "10-11"),
        ("set 10-12, delete 10-11", "10-12"),
        ("set 10-12, delete 10-12, set 10, set 12", "10 12"),
    ],
)
def test_neighbouring_members_fold_and_only_a_whole_range_can_be_deleted(steps, stored):
    session = JunosSwitch(ELS).open_session()
    load(session, *(step.replace(" ", f" {MEMBERS} ") for step in steps.split(", ")))
    assert texts(session.send("<get-configuration/>"), "members") == stored.split()


def test_a_switch_that_does_not_fold():
    switch = JunosSwitch(ELS, config=VLANS)
    switch.folds_members = False
    switch.configure(f"set {SWITCHING} interface-mode trunk vlan members [ 10 11 ]")
    assert texts(switch.open_session().send("<get-configuration/>"), "members") == ["10", "11"]


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ("firewall filter f term t from source-address 10.0.0.9/24", "10.0.0.0/24"),
        ("firewall filter f term t from source-address 10.0.0.9", "10.0.0.9/32"),
        ("firewall filter f term t from destination-port 67", " 67"),
        ("firewall filter f term t from destination-port bootps", " bootps"),
        ("interfaces irb unit 1 family inet6 address 2001:db8:0a::1/64", "2001:db8:0a::1/64"),
        (f'interfaces {PORT} description "web-01"', " web-01"),
        ('interfaces interface-range all-ports member "xe-*/*/*"', " xe-*/*/*"),
    ],
)
def test_spelling(sent, stored):
    assert f"{stored}\n" in JunosSwitch(ELS, config=f"set {sent}").running_config()


INSTANCE = f"""
set routing-instances tenants instance-type mac-vrf
set routing-instances tenants vlans blue vlan-id 100
set routing-instances tenants interface {PORT}.0
set {MEMBERS} blue
"""
VXLAN = """
set interfaces lo0 unit 0 family inet address 192.0.2.1/32
set switch-options vtep-source-interface lo0.0
set vlans v10 vxlan vni 10010
set vlans v10 l3-interface irb.10
set firewall filter f term t then accept
set interfaces irb unit 10 family inet filter output f
"""


@pytest.mark.parametrize(
    ("model", "config", "message"),
    [
        (ELS, f"set {MEMBERS} 10\nset {MEMBERS} 11", "range format not supported"),
        (ELS, f"{INSTANCE}set interfaces xe-0/0/2 unit 0 family ethernet-switching vlan members 100", "No vlan"),
        (ELS, f"{INSTANCE}delete {MEMBERS}\nset {MEMBERS} 10", "No vlan matches"),
        (ELS, f"{INSTANCE}delete interfaces {PORT}", "must already be defined"),
        (ELS, VXLAN, "VXLAN IRB"),
        (ELS, "set interfaces interface-range empty mtu 9000", "has no member"),
        (ELS, "set protocols lldp interface gone", "is not defined"),
        (ELS, f"{BOND}set protocols dot1x authenticator interface {PORT}.0 supplicant single", "ethernet-switching"),
        (LEGACY, f"{BOND}set interfaces {PORT} mtu 9216", "ae child device mtu"),
        (LEGACY, "set protocols vstp interface all", "syntax error"),
        (LEGACY, "set interfaces vlan mtu 9014 unit 10 family inet mtu 9000", "too large"),
    ],
)
def test_refusals(model, config, message):
    with pytest.raises(ConfigError, match=message):
        JunosSwitch(model, config=VLANS + config)


def test_a_later_qfx_filters_what_leaves_a_vxlan():
    assert 10 in JunosSwitch(ELS, config=VLANS + VXLAN, product="qfx10002-36q").gateways()


def test_one_id_in_two_instances_is_two_networks():
    local = "set vlans local vlan-id 100\nset interfaces xe-0/0/2 unit 0 family ethernet-switching vlan members 100"
    switch = JunosSwitch(ELS, config=INSTANCE + local)
    assert switch.ports()[PORT].untagged == switch.ports()["xe-0/0/2"].untagged == 100
    domains = switch.broadcast_domains()
    assert (domains["tenants", 100], domains["default-switch", 100]) == ({PORT}, {"xe-0/0/2"})


@pytest.mark.parametrize("hardware", [{"stack_members": 2}, {"dual_engines": True}])
@pytest.mark.parametrize(
    ("config", "commits", "survives"),
    [
        ("", [""], False),
        ("", ["synchronize"], True),
        ("set system commit synchronize", ["confirmed", ""], True),
        ("", ["synchronize confirmed", ""], False),
        ("", ["synchronize confirmed", "synchronize check"], True),
        ("", ["confirmed", "synchronize"], True),
    ],
)
def test_only_what_was_synchronized_survives_a_failover(hardware, config, commits, survives):
    switch = JunosSwitch(ELS, config=config, **hardware)
    session = switch.open_session()
    load(session, "set vlans new vlan-id 30")
    for options in commits:
        commit(session, *options.split())
    assert 30 in switch.vlans()
    switch.fail_over()
    assert (30 in switch.vlans()) == survives


@pytest.mark.parametrize(
    ("hardware", "versions", "roles", "committers"),
    [
        ({}, ["fpc0"], ["master"], ["fpc0"]),
        ({"stack_members": 2}, ["fpc0", "fpc1"], ["master", "backup"], ["fpc0", "fpc1", "fpc0"]),
        ({"dual_engines": True}, [], ["master", "backup"], ["re0", "re1", "re0"]),
    ],
)
def test_how_a_client_finds_the_backup(hardware, versions, roles, committers):
    session = JunosSwitch(ELS, **hardware).open_session()
    assert texts(session.send("<get-software-information/>"), "re-name") == versions
    assert texts(session.send("<get-route-engine-information/>"), "mastership-state") == roles
    assert texts(commit(session, "synchronize"), "name") == committers


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("span", ["xe-0/0/1", "xe-0/0/1 to xe-0/0/3"])
def test_leaving_a_range_with_all_that_it_gave_changes_no_effective_statement(model, span):
    servers = "interfaces interface-range servers"
    config = f"""{VLANS}
        set {servers} member-range xe-0/0/1 to xe-0/0/3
        set {servers} mtu 9216 unit 0 family ethernet-switching
        set vlans v10 interface servers
        set protocols rstp interface servers edge
        set protocols sflow interfaces servers
    """
    switch = JunosSwitch(model, config=config)
    before = switch.effective_config()
    assert {"mtu 9216", f"protocols sflow interfaces {PORT}.0"} < before[PORT]
    assert "vlans v10 vlan-id 10" in before[REST]
    switch.configure(f"delete {servers} member-range {span}\nset {servers} member-range xe-0/0/2 to xe-0/0/3")
    assert PORT not in switch.effective_config()
    switch.configure(f"set interfaces {PORT} mtu 9216\nset {MEMBERS} 10\nset protocols rstp interface {PORT} edge")
    assert switch.effective_config() != before
    switch.configure(f"set protocols sflow interfaces {PORT}")
    assert switch.effective_config() == before


@pytest.mark.parametrize("level", ["", "interfaces", f"interfaces {PORT}"])
def test_an_exception_stops_a_group_wherever_it_is_applied(level):
    config = f"set groups jumbo interfaces <xe-*> mtu 9216\nset {level} apply-groups jumbo\nset {SWITCHING}"
    switch = JunosSwitch(ELS, config=config)
    assert "mtu 9216" in switch.effective_config()[PORT]
    switch.configure(f"set interfaces {PORT} apply-groups-except jumbo")
    assert "mtu 9216" not in switch.effective_config()[PORT]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("variant", Variant)
def test_each_variant_changes_a_reply(model, variant):
    lacp = (
        "set interfaces ae0 aggregated-ether-options lacp active\nset interfaces ae0 unit 0 family ethernet-switching"
    )
    switch = JunosSwitch(model, config=f"{BOND}{lacp}\nset protocols lldp interface all")
    switch.neighbours[PORT] = Neighbour("02:00:00:00:00:01", "eth0")
    switch.learned_macs["02:00:00:00:00:01"] = PORT
    subjects = ("software", "interface", "lacp-interface", "ethernet-switching-table", "lldp-neighbors")
    rpcs = [*(f"<get-{subject}-information/>" for subject in subjects), "<get-lldp-interface-neighbors/>"]

    def replies():
        return [etree.tostring(etree.fromstring(switch.open_session().send(rpc))) for rpc in rpcs]

    usual = replies()
    switch.variants.add(variant)
    assert replies() != usual
