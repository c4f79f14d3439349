"""The Junos lab's configuration language, database and show commands."""

from datetime import datetime
from xml.sax.saxutils import escape

import pytest
from lxml import etree

from tests.lab.junos import ConfigError, JunosSwitch
from tests.lab.switch import Fault, Hangup, Neighbour, PortView

ELS, LEGACY = MODELS = ("junos-els", "junos-legacy")
PORT = "xe-0/0/1"
SWITCHING = f"interfaces {PORT} unit 0 family ethernet-switching"
VLANS = "".join(f"set vlans v{tag} vlan-id {tag}\n" for tag in (10, 11, 20))
BOND = f"""
set chassis aggregated-devices ethernet device-count 2
set interfaces {PORT} ether-options 802.3ad ae0
set interfaces ae0 aggregated-ether-options lacp active
set interfaces ae0 unit 0 family ethernet-switching vlan members v10
"""
LOCK = "<lock><target><candidate/></target></lock>"
CONFIRMED = "<commit-configuration><confirmed/><confirm-timeout>2</confirm-timeout></commit-configuration>"


def load(session, *lines):
    text = escape("\n".join(lines))
    return session.send(
        f'<load-configuration action="set"><configuration-set>{text}</configuration-set></load-configuration>'
    )


def texts(reply, tag):
    return [element.text for element in etree.fromstring(reply).iter("{*}" + tag)]


def described(model=ELS):
    """A switch, and a session that holds the lock and an uncommitted description."""
    switch = JunosSwitch(model)
    session = switch.open_session()
    session.send(LOCK)
    load(session, f"set interfaces {PORT} description new")
    return switch, session


@pytest.mark.parametrize("model", MODELS)
def test_a_new_switch_has_idle_ports_and_the_default_vlan(model):
    switch = JunosSwitch(model, stack_members=2)
    assert len(switch.ports()) == 2 * 52 + 1
    assert switch.ports()["et-1/0/51"] == PortView()
    assert switch.vlans() == {1}
    switch.configure(f"set {SWITCHING}")
    assert switch.ports()[PORT].untagged == 1


@pytest.mark.parametrize(
    ("model", "members", "untagged", "tagged"),
    [(ELS, "10-20", 10, {11, 20}), (ELS, "v20", None, {20}), (LEGACY, "v20", 10, {20}), (LEGACY, "10", 10, {10})],
)
def test_the_models_treat_a_native_member_in_opposite_ways(model, members, untagged, tagged):
    mode, owner = ("interface-mode", f"interfaces {PORT}") if model == ELS else ("port-mode", SWITCHING)
    config = f"{VLANS}set {SWITCHING} {mode} trunk vlan members {members}\nset {owner} native-vlan-id 10"
    port = JunosSwitch(model, config=config).ports()[PORT]
    assert (port.untagged, port.tagged) == (untagged, tagged)


@pytest.mark.parametrize(
    ("model", "config", "message"),
    [
        (ELS, f"set {SWITCHING} port-mode trunk", "syntax error"),
        (LEGACY, f"set interfaces {PORT} native-vlan-id 10", "syntax error"),
        (ELS, f"set interfaces {PORT} mtu 9217", "not within range"),
        (ELS, f"set interfaces {PORT} description a;b", "syntax error"),
        (ELS, "set interfaces ae0 esi 00:11", "invalid ESI"),
        (ELS, f"set {SWITCHING} interface-mode trunk", "For trunk interface"),
        (ELS, f"set {SWITCHING} vlan members [ v10 v20 ]", "only one vlan"),
        (ELS, f"set {SWITCHING} vlan members 30", "No vlan matches"),
        (LEGACY, f"set {SWITCHING} vlan members 1", "No vlan matches"),
        (LEGACY, f"set {SWITCHING} port-mode trunk vlan members 10-20", "No vlan matches vlan tag 12"),
        (ELS, f"set {SWITCHING}\nset interfaces {PORT} native-vlan-id 10", "interface-mode trunk"),
        (ELS, f"{BOND}set {SWITCHING}", "not allowed on aggregated links"),
        (ELS, f"{BOND}set interfaces {PORT} gigether-options 802.3ad ae0", "together"),
        (ELS, f"{BOND}set interfaces ae2 mtu 9000", "device-count"),
        (LEGACY, f"{BOND}set protocols rstp interface {PORT} edge", "not enabled for Ethernet Switching"),
        (ELS, "set vlans other vlan-id 10", "duplicate"),
        (ELS, "set apply-groups absent", "not defined"),
    ],
)
def test_refusals(model, config, message):
    with pytest.raises(ConfigError, match=message):
        JunosSwitch(model, config=VLANS + config)


def test_a_member_shows_its_aggregate():
    switch = JunosSwitch(
        LEGACY, config=f"{VLANS}{BOND}set interfaces ae0 mtu 9014\nset protocols rstp interface ae0 edge"
    )
    assert switch.ports()[PORT] == PortView(untagged=10, channel="ae0", lacp=True, edge=True, mtu=9000)
    assert "set protocols rstp interface ae0.0 edge" in switch.running_config()


def test_a_bad_line_fails_alone_and_the_load_still_says_ok():
    switch, session = described()
    reply = load(session, "set nonsense", "delete vlans absent", rf'set interfaces {PORT} description "a \"b\" <c>;"')
    assert texts(reply, "error-message") == ["syntax error", "statement not found"]
    assert texts(reply, "error-severity") == ["error", "warning"]
    assert "<ok/>" in reply
    session.send("<commit/>")
    assert switch.ports()[PORT].description == 'a "b" <c>;'


INHERITING = f"""{VLANS}
set groups jumbo interfaces <xe-*> mtu 9014
set apply-groups jumbo
set interfaces interface-range servers member "xe-0/0/[1-2]"
set interfaces interface-range servers member-range xe-0/0/4 to xe-0/0/5
set interfaces interface-range servers description server
set interfaces interface-range servers unit 0 family ethernet-switching vlan members v10
set interfaces xe-0/0/2 apply-groups-except jumbo
set interfaces xe-0/0/4 description own
set interfaces xe-0/0/5 disable
deactivate interfaces xe-0/0/5 disable
set protocols rstp interface servers edge
"""


@pytest.mark.parametrize("model", MODELS)
def test_ranges_and_groups(model):
    switch = JunosSwitch(model, config=INHERITING)
    ports = switch.ports()
    assert ports[PORT] == ports["xe-0/0/5"] == PortView(description="server", untagged=10, edge=True, mtu=9000)
    assert (ports["xe-0/0/2"].mtu, ports["xe-0/0/3"], ports["xe-0/0/4"].description) == (1500, PortView(), "own")
    session = switch.open_session()
    assert "statement not found" in load(session, f"delete interfaces {PORT} description")
    reply = session.send(
        '<get-configuration inherit="inherit" groups="groups" interface-ranges="interface-ranges"><configuration>'
        f"<interfaces><interface><name>{PORT}</name></interface></interfaces></configuration></get-configuration>"
    )
    assert texts(reply, "name") == [PORT, "0"]
    assert '<mtu junos:group="jumbo">' in reply
    assert '<members junos:interface-range="servers">' in reply


@pytest.mark.parametrize(("model", "tagged"), [(ELS, {10, 20}), (LEGACY, {20})])
def test_only_els_adds_a_ranges_members_to_the_ports_own(model, tagged):
    mode = "interface-mode" if model == ELS else "port-mode"
    switch = JunosSwitch(model, config=f"{INHERITING}set {SWITCHING} {mode} trunk vlan members v20")
    assert switch.ports()[PORT].tagged == tagged


@pytest.mark.parametrize("form", ["xml", "text"])
def test_what_is_shown_can_be_loaded(form):
    source, target = JunosSwitch(ELS, config=INHERITING), JunosSwitch(ELS, config="set vlans gone vlan-id 99")
    shown = etree.tostring(etree.fromstring(source.open_session().send(f'<get-configuration format="{form}"/>'))[0])
    session = target.open_session()
    reply = session.send(f'<load-configuration action="override" format="{form}">{shown.decode()}</load-configuration>')
    assert "rpc-error" not in reply + session.send("<commit/>")
    assert target.running_config() == source.running_config()
    assert JunosSwitch(ELS, config=source.running_config()).running_config() == source.running_config()


def test_edit_config_compare_and_rollback():
    switch = JunosSwitch(ELS, config=VLANS)
    before, session = switch.running_config(), switch.open_session()
    session.send(
        "<edit-config><target><candidate/></target><config><configuration><vlans>"
        '<vlan operation="delete"><name>v11</name></vlan></vlans></configuration></config></edit-config>'
    )
    assert "[edit vlans]\n-   v11 {" in session.send('<get-configuration compare="rollback" rollback="0"/>')
    session.send("<commit/>")
    assert switch.vlans() == {1, 10, 20}
    session.send('<load-configuration rollback="1"/>')
    session.send("<commit/>")
    assert (switch.running_config(), switch.saves) == (before, 2)


def test_the_lock():
    switch, holder = described()
    other = switch.open_session()
    assert "locked by" in other.send(LOCK)
    assert "locked by" in load(other, "set vlans v30 vlan-id 30")
    holder.close()
    assert not texts(other.send("<get-configuration/>"), "description")
    load(other, "set vlans v30 vlan-id 30")
    other.close()
    assert "configuration database modified" in switch.open_session().send("<lock-configuration/>")


def test_an_unconfirmed_commit_outlives_its_session_but_not_its_timer():
    switch, session = described()
    session.send(CONFIRMED)
    session.close()
    switch.wait(110)
    assert switch.ports()[PORT].description == "new"
    assert "description" not in switch.saved_config()
    switch.wait(10)
    assert (switch.ports()[PORT].description, switch.saves) == ("", 0)


def test_the_standard_confirmed_commit_ends_with_its_session():
    switch, session = described()
    session.send("<commit><confirmed/></commit>")
    session.close()
    assert switch.ports()[PORT].description == ""


@pytest.mark.parametrize("confirmation", ["<commit/>", "<commit-configuration><check/></commit-configuration>"])
def test_confirming(confirmation):
    switch, session = described()
    session.send(CONFIRMED)
    session.send(confirmation)
    switch.wait(600)
    assert (switch.ports()[PORT].description, switch.saves) == ("new", 1)


def test_a_late_confirmation_finds_the_lock_revoked():
    switch, session = described()
    session.send(CONFIRMED)
    switch.wait(120)
    assert "access has been revoked" in session.send("<commit/>")


@pytest.mark.parametrize("kind", ["reject", "ignore"])
def test_a_fault_skips_one_statement(kind):
    switch, session = described()
    switch.fault = Fault(kind, 1)
    assert ("rpc-error" in load(session, VLANS)) == (kind == "reject")
    session.send("<commit/>")
    assert switch.vlans() == {1, 10, 20}


def test_a_dropped_commit_takes_effect():
    switch, session = described()
    switch.fault = Fault("drop", 0, stay_down=True)
    with pytest.raises(Hangup):
        session.send("<commit/>")
    with pytest.raises(Hangup):
        switch.open_session()
    assert switch.ports()[PORT].description == "new"


@pytest.mark.parametrize("model", MODELS)
def test_show_commands(model):
    switch = JunosSwitch(model, config=VLANS + BOND)
    switch.neighbours[PORT] = Neighbour("02:00:00:00:00:01", "eth0", capabilities=frozenset({"bridge", "router"}))
    switch.learned_macs["02:00:00:00:00:01"] = PORT
    send = switch.open_session().send
    assert PORT not in send("<get-lldp-neighbors-information/>")
    switch.configure("set protocols lldp interface all")
    assert PORT in send("<get-lldp-neighbors-information/>")
    details = {
        ELS: ("get-lldp-interface-neighbors", "interface-device"),
        LEGACY: ("get-lldp-interface-neighbors-information", "interface-name"),
    }
    for owner, (rpc, option) in details.items():
        assert ("Bridge Router" if owner == model else "syntax error") in send(
            f"<{rpc}><{option}>{PORT}</{option}></{rpc}>"
        )
    indexes = texts(send("<get-interface-information/>"), "snmp-index")
    assert len(set(indexes)) == len(indexes) > 53
    assert "\nae1\n" in texts(send("<get-interface-information><terse/></get-interface-information>"), "name")
    assert "ae0.0" in send("<get-ethernet-switching-table-information/>")
    assert texts(send("<get-lacp-interface-information/>"), "lacp-mux-state") == ["Collecting distributing"]
    switch.links_down.add(PORT)
    assert texts(send("<get-lacp-interface-information/>"), "lacp-mux-state") == ["Detached"]


@pytest.mark.parametrize("model", MODELS)
def test_lldp_names_the_chassis_only_while_it_runs(model):
    switch = JunosSwitch(model)
    switch.chassis_id = "2c:6b:f5:bb:00:02"
    session = switch.open_session()
    reply = session.send("<get-lldp-local-info/>")
    assert texts(reply, "lldp-local-info") and not texts(reply, "lldp-local-chassis-id")
    switch.configure("set protocols lldp interface all")
    assert texts(session.send("<get-lldp-local-info/>"), "lldp-local-chassis-id") == ["2c:6b:f5:bb:00:02"]


@pytest.mark.parametrize("model", MODELS)
def test_each_member_has_a_base_mac(model):
    reply = JunosSwitch(model, stack_members=2).open_session().send("<get-chassis-mac-addresses/>")
    assert texts(reply, "fpc-mac-base") == ["00:1b:54:aa:00:01", "00:1b:54:ab:00:01"]


def test_an_unauthorized_rpc_does_nothing():
    switch, session = described()
    switch.unauthorized = {"commit-configuration", "get-chassis-mac-addresses"}
    for rpc in (CONFIRMED, "<get-chassis-mac-addresses/>"):
        assert texts(session.send(rpc), "error-message") == ["permission denied"]
    assert switch.ports()[PORT].description == ""
    assert "commit-success" in session.send("<commit/>")


def history(switch):
    """Each commit's user, comment and marker, as another session reads them, the newest first."""
    reply = etree.fromstring(switch.open_session().send("<get-commit-information/>"))
    tags = ("user", "comment", "commit-confirmed")
    return [tuple(entry.findtext("{*}" + tag) for tag in tags) for entry in reply.iter("{*}commit-history")]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("confirmation", "newer"),
    [
        ("<commit-configuration/>", [("lab", None, None)]),
        ("<commit-configuration><check/></commit-configuration>", []),
        (None, [("root", None, None)]),
    ],
)
def test_only_a_commit_that_still_waits_is_marked(model, confirmation, newer):
    comment = "commit confirmed, rollback in 2mins"
    switch, session = described(model)
    session.send(CONFIRMED)
    session.close()
    assert history(switch)[:-1] == [("lab", comment, "rollback pending")]
    if confirmation:
        switch.open_session().send(confirmation)
    switch.wait(120)
    assert history(switch)[:-1] == [*newer, ("lab", comment, None)]
    assert switch.ports()[PORT].description == ("new" if confirmation else "")


def test_a_release_without_the_marker():
    switch, session = described()
    switch.marks_pending_commit = False
    session.send(CONFIRMED)
    assert history(switch)[0] == ("lab", "commit confirmed, rollback in 2mins", None)


def test_commits_are_dated_by_the_switchs_clock():
    switch, session = described()
    switch.wait(3600)
    session.send(CONFIRMED)
    committed, now = (
        datetime.fromisoformat(texts(session.send(rpc), "date-time")[0].removesuffix(" UTC"))
        for rpc in ("<get-commit-information/>", "<get-system-uptime-information/>")
    )
    assert abs((now - committed).total_seconds()) < 60
