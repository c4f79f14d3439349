"""Links from NetBox, and who stands alone."""

import pytest

from tests.harness.fleet import access
from tests.harness.rack import only
from tests.lab.models import MODELS, models_that_can
from tests.lab.switch import Neighbour

STRANGER = "02:00:00:00:00:99"
BRIDGE = frozenset({"bridge"})


def enrolled(site, name="new-01"):
    """The MAC of a new node's one port, which has no link."""
    return site.ironic.port(site.ironic.node(name, "manageable"), None, local_link_connection={})["address"]


def fill(site, **options):
    return site.run("update_ironic", check=True, fill_links=True, **options)


def filled(report):
    return int(only([line for line in report.lines if "missing link" in line]).split()[3])


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_silent_nic_gets_netboxs_cable_in_any_spelling(site, model, tables, device):
    tables.nic(enrolled(site), (device, model.short(model.port(3))))
    report = fill(site)
    assert (report.status, filled(report), report.problems) == (0, 1, ())


@pytest.mark.parametrize(
    ("number", "neighbour", "said"),
    [
        (4, lambda mac: Neighbour(mac, mac), "LLDP shows tor-1"),
        (4, lambda mac: Neighbour(mac, mac, capabilities=BRIDGE), "LLDP shows tor-1"),
        (4, lambda mac: Neighbour(mac, "eno1"), "LLDP hears the node on tor-1"),
        (3, lambda _: Neighbour(STRANGER, STRANGER), STRANGER),
        (3, lambda _: Neighbour(STRANGER, "eno1"), STRANGER),
        (3, lambda _: Neighbour(STRANGER, "Ethernet1", "spine-9", capabilities=BRIDGE), "a switch at its far end"),
    ],
    ids=["elsewhere", "a bridge elsewhere", "its chassis elsewhere", "a stranger", "a strange chassis", "a switch"],
)
def test_no_link_is_written_that_lldp_contradicts(site, model, tables, leaf, device, number, neighbour, said):
    mac = enrolled(site)
    tables.nic(mac, (device, model.port(3)))
    leaf.switch.neighbours[model.port(number)] = neighbour(mac)
    report = fill(site)
    assert (report.status, filled(report)) == (0, 0) and report.warnings("new-01", "gets no link", said)


def test_a_hypervisor_that_lldp_shows_where_netbox_says_gets_its_link(site, model, tables, leaf, device):
    mac = enrolled(site)
    tables.nic(mac, (device, model.port(3)))
    leaf.switch.neighbours[model.port(3)] = Neighbour(mac, mac, capabilities=BRIDGE)
    assert filled(fill(site)) == 1


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("uplink", "an uplink"),
        ("no such port", "no such physical port"),
        ("taken", "a port of web-01 claims it"),
        ("MAC twice", "on 2 interfaces"),
        ("breakout", "reaches 2 interfaces"),
        ("device twice", "2 devices named"),
        ("two spellings", "also for another port"),
    ],
)
def test_what_netbox_leaves_in_doubt_is_a_warning(site, model, tables, leaf, device, case, said):
    mac, name = enrolled(site), {"uplink": model.uplink, "no such port": "Port9"}.get(case, model.port(3))
    tables.nic(mac, (device, name), *[(device, model.port(4))] * (case == "breakout"))
    if case == "taken":
        site.server("web-01", leaf, 3)
    elif case == "MAC twice":
        tables.nic(mac)
    elif case == "device twice":
        tables.device("TOR-1", "fra")
    elif case == "two spellings":
        tables.nic(enrolled(site, "new-02"), (device, model.short(name)))
    report = fill(site)
    assert (report.status, filled(report)) == (0, 0) and report.warnings(said)


def test_a_bond_or_a_guest_with_the_nics_mac_is_no_doubt(site, model, tables, device):
    mac = enrolled(site)
    tables.nic(mac, (device, model.port(3)))
    tables.nic(mac, kind="lag")
    tables.nic(mac, owner="virtualization.vminterface")
    assert filled(fill(site)) == 1


@pytest.mark.parametrize("key", ["site", "id"])
def test_a_namesake_at_another_site_gives_no_link(site, model, tables, device, key):
    tables.filters.clear()
    site.host_variables["tor-1"]["netbox_device"] = {"name": "tor-1", "site": "ams"} if key == "site" else {"id": 1}
    tables.nic(enrolled(site), (tables.device("tor-1", "fra"), model.port(3)))
    assert filled(fill(site)) == 0
    tables.nic(enrolled(site, "new-02"), (device, model.port(4)))
    assert filled(fill(site)) == 1


def test_two_switches_that_name_one_device_get_no_link_even_under_a_limit(site, model, tables, device):
    site.add_switch(netbox_device="tor-1")
    tables.nic(enrolled(site), (device, model.port(3)))
    report = fill(site, limit=["tor-1"])
    assert filled(report) == 0 and report.warnings("also given to another switch")


@pytest.mark.parametrize("model", models_that_can("peer_link"), ids=repr)
def test_a_pair_that_is_recorded_as_a_virtual_chassis_is_no_stack(site, model, tables, leaf):
    tables.device("tor-1", virtual_chassis={"id": 7}, vc_position=2)
    tables.nic(enrolled(site), (tables.device("its-peer", virtual_chassis={"id": 7}, vc_position=1), model.port(3)))
    assert filled(fill(site)) == 0


def test_a_switch_that_netbox_knows_by_another_name_keeps_its_links_from_lldp(site, model, tables, leaf):
    mac = enrolled(site)
    tables.nic(mac, (tables.device("leaf-a"), model.port(3)))
    leaf.switch.neighbours[model.port(3)] = Neighbour(mac, mac)
    report = fill(site)
    assert filled(report) == 1 and "no device named 'tor-1'" in only(report.problems).text


def test_a_switch_that_was_not_read_gives_no_link(site, model, tables, leaf, device):
    site.add_switch()
    tables.device("tor-2")
    tables.nic(enrolled(site), (device, model.port(3)))
    limited = fill(site, limit=["tor-2"])
    assert (filled(limited), limited.problems) == (0, ())
    site.down.add(leaf)
    report = fill(site)
    assert filled(report) == 0 and report.warnings("gets no link", "was not read")


@pytest.fixture
def other(site, tables, leaf):
    tables.device("tor-2")
    return site.add_switch()


@pytest.mark.parametrize("named", [{}, {"nodes": "new-01"}], ids=["fleet", "named"])
@pytest.mark.parametrize(
    ("case", "hint"), [("limit", "without --limit"), ("down", "once all can be read"), ("misaddressed", "once all")]
)
def test_netboxs_word_alone_waits_for_every_switch(site, model, tables, leaf, device, other, case, hint, named):
    mac = enrolled(site)
    tables.nic(mac, (device, model.port(3)))
    other.switch.neighbours[model.port(1)] = Neighbour(mac, mac)
    if case == "down":
        site.down.add(other)
    elif case == "misaddressed":
        site.reached_as["tor-2"] = leaf
    report = fill(site, limit=["tor-1"] if case == "limit" else [], **named)
    assert filled(report) == 0 and report.warnings("new-01", "gets no link", "tor-2 was not read", hint)


@pytest.mark.parametrize(
    "neighbour",
    [lambda mac: Neighbour(mac, mac, capabilities=BRIDGE), lambda mac: Neighbour(mac, "eno1")],
    ids=["a bridge", "its chassis"],
)
def test_a_named_node_is_sought_on_the_other_switches_by_all_of_lldp(site, model, tables, device, other, neighbour):
    mac = enrolled(site)
    tables.nic(mac, (device, model.port(3)))
    other.switch.neighbours[model.port(1)] = neighbour(mac)
    report = fill(site, nodes="new-01")
    assert filled(report) == 0 and report.warnings("gets no link", "LLDP", "tor-2")


def test_only_unconfirmed_links_wait_and_the_summary_counts_them(site, model, tables, leaf, device, other):
    macs = [enrolled(site, f"new-0{number}") for number in (1, 2, 3)]
    for number, mac in enumerate(macs, 1):
        tables.nic(mac, (device, model.port(number)))
    leaf.switch.neighbours[model.port(1)] = Neighbour(macs[0], macs[0])
    leaf.switch.neighbours[model.port(2)] = Neighbour(macs[1], macs[1], capabilities=BRIDGE)
    report = fill(site, limit=["tor-1"])
    assert report.lines[1] == "Ironic: would fill 2 missing link(s)" and "new-03" in only(report.problems).text
    assert fill(site, limit=["tor-1"], unread_switches="TOR-[2-9]").lines == (
        "Ironic: no addresses to store",
        "Ironic: would fill 3 missing link(s), 1 of them on NetBox's word alone",
    )


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("no MAC", "no physical interface with that MAC"),
        ("only a bond", "no physical interface with that MAC"),
        ("no cable", "has no cable"),
        ("foreign switch", "no switch of the inventory"),
        ("device twice", "not known to be one certain switch"),
        ("limit", "tor-2, which is outside this run"),
    ],
)
def test_a_named_node_is_told_why_it_gets_no_link(site, model, tables, device, case, said):
    mac = enrolled(site)
    site.add_switch()
    if case in ("only a bond", "no cable"):
        tables.nic(mac, kind="lag" if case == "only a bond" else "other")
    elif case != "no MAC":
        name = {"foreign switch": "tor-9", "device twice": "tor-1", "limit": "tor-2"}[case]
        tables.nic(mac, (tables.device(name, "fra"), model.port(3)))
    report = fill(site, nodes="new-01", limit=["tor-1"])
    assert filled(report) == 0 and report.warnings("new-01", mac, "gets no link", said)


def test_a_fleet_has_one_warning_for_all_that_netbox_lacks(site, model, tables, leaf, device):
    heard, elsewhere, uncabled, *_ = [enrolled(site, f"new-0{number}") for number in range(1, 8)]
    leaf.switch.neighbours[model.port(1)] = Neighbour(heard, heard)
    tables.nic(elsewhere, (tables.device("tor-9"), model.port(1)))
    tables.nic(uncabled)
    report = fill(site)
    assert filled(report) == 1 and only(report.problems) == only(report.warnings("5 port(s) get no link", "2 more"))


@pytest.mark.parametrize("is_out_of_service", [False, True])
def test_a_named_node_gets_its_link_on_a_switch_that_does_not_hear_it(
    site, model, tables, device, other, is_out_of_service
):
    if is_out_of_service:
        site.down.add(other)
        site.variables["unread_switches"] = "tor-2"
    tables.nic(enrolled(site), (device, model.port(3)))
    tables.nic(enrolled(site, "new-02"), (device, model.port(4)))
    report = fill(site, nodes="new-01")
    assert (report.status, filled(report)) == (0, 1)


def test_without_netbox_the_switches_links_are_filled_and_the_run_fails(site, server, model, leaf):
    mac = enrolled(site)
    leaf.switch.neighbours[model.port(3)] = Neighbour(mac, mac)
    server.answer = lambda _: (500, {}, b"")
    report = fill(site)
    assert (report.status, filled(report)) == (2, 1) and report.errors("NetBox", "500")


@pytest.fixture
def mac(site, leaf):
    """Of a running server, which Ironic has on port 1."""
    node = site.server("web-01", leaf, 1, access(100))
    site.settle()
    return site.ironic.ports_of(node)[0]["address"]


@pytest.mark.parametrize(
    ("in_netbox", "by_lldp", "said"),
    [
        (1, 1, None),
        (1, None, None),
        (2, 1, "NetBox stands alone"),
        (2, 2, "Ironic stands alone"),
        (1, 2, "LLDP stands alone"),
        (2, 3, "no two agree"),
        (2, None, "LLDP does not settle it"),
    ],
)
def test_verify_says_who_stands_alone(site, model, tables, leaf, device, mac, in_netbox, by_lldp, said):
    tables.nic(mac, (device, model.short(model.port(in_netbox))))
    if by_lldp:
        leaf.switch.neighbours[model.port(by_lldp)] = Neighbour(mac, mac)
    report = site.verify()
    assert report.status == (2 if said else 0)
    assert [said in each.text for each in report.problems] == ([True] if said else [])


def test_two_records_against_lldp_are_no_reason_to_move_a_cable(site, model, tables, leaf, device, mac):
    tables.nic(mac, (device, model.port(1)))
    leaf.switch.neighbours[model.port(2)] = Neighbour(mac, mac)
    text = only(site.verify().problems).text
    assert "One record may be a copy of the other" in text and "Move" not in text


def test_verify_finds_a_bridging_server_on_another_switch(site, model, tables, device, mac):
    other = site.add_switch()
    tables.nic(mac, (tables.device("tor-2"), model.port(1)))
    other.switch.neighbours[model.port(1)] = Neighbour(mac, mac, capabilities=BRIDGE)
    assert site.verify().errors("web-01", "Ironic stands alone")


def test_lldp_stands_alone_if_it_shows_a_stranger_where_both_records_agree(site, model, tables, leaf, device, mac):
    tables.nic(mac, (device, model.port(1)))
    leaf.switch.neighbours[model.port(1)] = Neighbour(STRANGER, STRANGER)
    assert site.verify().errors(STRANGER, "LLDP stands alone")


def test_netbox_stands_alone_with_a_device_outside_the_inventory(site, model, tables, leaf, device, mac):
    tables.nic(mac, (tables.device("tor-9"), model.port(1)))
    leaf.switch.neighbours[model.port(1)] = Neighbour(mac, mac)
    assert site.verify().errors("NetBox stands alone", "tor-9")


def test_verify_warns_of_what_it_could_not_compare(site, tables, mac):
    assert "shows no device named 'tor-1'" in only(site.verify().problems).text
    tables.device("tor-1")
    report = site.verify()
    assert report.status == 0 and report.warnings("no cable for 1 port", mac)


def test_verify_under_a_limit_passes_over_other_switches_cables(site, model, tables, device, mac):
    site.add_switch()
    tables.device("tor-2")
    tables.nic(mac, (device, model.port(2)))
    assert site.verify(limit=["tor-2"]).problems == ()


def test_verify_without_netbox_fails_and_keeps_its_other_findings(site, server, model, leaf, mac):
    leaf.switch.neighbours[model.port(2)] = Neighbour(mac, mac)
    server.answer = lambda _: (403, {"API-Version": "4.7"}, {"detail": "Token expired"})
    report = site.verify()
    assert report.errors("NetBox", "Token expired") and report.errors("web-01", "by LLDP")


def test_apply_switches_asks_netbox_nothing_and_reads_none_of_its_variables(site, server, leaf):
    site.add_switch()
    site.server("web-01", leaf, 1, access(100))
    report = site.apply(fill_links=True, nodes="web-01", netbox_timeout="never", netbox_token=None)
    assert (report.status, server.asked) == (0, [])
