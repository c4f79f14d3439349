"""MLAG and vPC. The playbooks' own actions run, since the two switches of a run learn each other's IDs through them."""

from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.killing import KilledAfter
from tests.harness.site import Site
from tests.promise.connections import Killed

pytestmark = pytest.mark.needs("peer_link")
VLANS = (IDLE, 100, 200)


@pytest.fixture
def site(model, tmp_path):
    site = Site(model, tmp_path)
    site.pair = site.add_pair(*VLANS)
    return site


def bonded(site, name, ports, switchport=None, stored=None):
    node = site.ironic.node(name)
    group = site.bond(node, zip(site.pair, ports, strict=True), lacp(switchport or trunk(100, 200)))
    if stored:
        group["extra"]["rackwire"] = {"version": 1, "pair_id": stored}
    return node


def by_hand(site, leaf, port, number, pair_id):
    model = site.model
    number = number if model.can("free_pair_ids") else pair_id or number
    channel = model.lacp_channel(number, [model.port(port)], 100, 200)
    leaf.switch.configure(channel + (model.pair_id(model.channel(number), pair_id) if pair_id else ""))


def halves(site, ports):
    return [site.port(leaf, port) for leaf, port in zip(site.pair, ports, strict=True)]


def ids(site, ports):
    return [half.pair_id for half in halves(site, ports)]


@pytest.mark.parametrize("order", [("tor-1", "tor-2"), ("tor-2", "tor-1")])
@pytest.mark.parametrize("by_chassis_id", [False, True])
def test_each_switch_alone_gives_crossed_servers_the_same_distinct_ids(site, order, by_chassis_id):
    if by_chassis_id:
        site.variables["switch_pairs"] = [[leaf.chassis_id for leaf in site.pair]]
    bonded(site, "one", (5, 6))
    bonded(site, "other", (6, 5))
    for host in order:
        (other,) = (leaf for leaf in site.pair if leaf.name != host)
        before = other.switch.running_config()
        assert site.apply(limit=[host]).status == 0
        assert other.switch.running_config() == before
    assert (ids(site, (5, 6)), ids(site, (6, 5))) == ([5, 5], [6, 6])
    assert {(half.channel, half.suspended, half.blocked) for half in halves(site, (5, 6))} == {
        (site.model.channel(5), False, frozenset())
    }
    assert site.verify().status == 0


def test_a_job_slice_without_the_other_switch_makes_only_a_half_whose_id_is_stored(site):
    site.variables["switch_pairs"] = [[leaf.chassis_id for leaf in site.pair]]
    bonded(site, "stored", (5, 9), stored=5)
    bonded(site, "unproven", (6, 6))
    for leaf in site.pair:
        site.reached_as = {leaf.name: leaf}
        report = site.apply()
        assert report.errors() == report.errors("unproven", "was not read", "rackwire_fill_links") != []
    assert (ids(site, (5, 9)), ids(site, (6, 6))) == ([5, 5], [None, None])


def test_a_limited_run_makes_only_a_half_whose_id_is_stored_while_the_other_switch_is_down(site):
    bonded(site, "stored", (5, 5), stored=5)
    bonded(site, "unproven", (6, 6))
    site.down = {site.pair[1]}
    report = site.apply(limit=["tor-1"])
    assert report.errors() == report.errors("unproven", "tor-2 was not read") != []
    assert (ids(site, (5, 5)), ids(site, (6, 6))) == ([5, None], [None, None])


def test_the_order_in_which_each_switch_names_the_pair_does_not_matter(site):
    site.host_variables["tor-2"]["switch_pairs"] = [["tor-2", "tor-1"]]
    bonded(site, "db", (5, 9))
    assert [site.apply(limit=[leaf.name]).status for leaf in site.pair] == [0, 0]
    assert ids(site, (5, 9)) == [5, 5]


@pytest.mark.needs("free_pair_ids")
def test_a_port_channel_number_that_one_switch_has_taken_changes_only_the_number(site):
    by_hand(site, site.pair[0], 20, 5, None)
    bonded(site, "db", (5, 5))
    site.settle()
    assert [(half.channel, half.pair_id) for half in halves(site, (5, 5))] == [(site.model.channel(1), 5)] * 2


@pytest.mark.needs("free_pair_ids")
def test_a_new_half_on_a_replaced_switch_takes_its_other_halfs_number_and_no_unmanaged_ones(site):
    for leaf in site.pair:
        by_hand(site, leaf, 20, 2, 20)
        by_hand(site, leaf, 2, 7, 2)
    bonded(site, "adopted", (2, 2))
    site.settle()
    site.pair[1].replace_switch()
    site.variables["portchannel_range"] = "2-9"
    bonded(site, "new", (30, 30))
    site.settle()
    assert [site.port(site.pair[1], port).channel for port in (2, 30)] == [site.model.channel(n) for n in (7, 3)]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("first", [0, 1])
def test_an_id_that_one_switch_has_by_hand_is_given_on_neither_also_under_a_limit(site, side, first):
    by_hand(site, site.pair[side], 20, 30, 5)
    bonded(site, "db", (5, 5))
    assert site.apply(limit=[site.pair[first].name]).status == 0 and set(ids(site, (5, 5))) == {1005, None}
    together = site.apply()
    assert together.status == 0 and together.warnings("db", 1005) and ids(site, (5, 5)) == [1005, 1005]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("number", [5, 30], ids=["numbered as its port", "numbered otherwise"])
def test_a_port_channel_on_one_switch_gains_a_half_with_the_same_id(site, side, number):
    leaf, node = site.pair[side], site.ironic.node("db")
    by_hand(site, leaf, 5, number, None)
    site.bond(node, [(leaf, 5)], lacp(trunk(100, 200)))
    site.settle()
    site.ironic.delete(node)
    bonded(site, "db", (5, 5))
    assert site.apply(allow_loss=True).status == 0
    assert ids(site, (5, 5)) == [5 if site.model.can("free_pair_ids") else number] * 2


def test_a_node_is_refused_on_both_if_one_switch_has_its_stored_id_by_hand(site):
    by_hand(site, site.pair[1], 20, 30, 77)
    bonded(site, "db", (5, 5), stored=77)
    bonded(site, "bystander", (6, 6))
    assert site.apply().errors("db", "is taken on tor-2")
    assert (ids(site, (5, 5)), ids(site, (6, 6))) == ([None, None], [6, 6])


def test_servers_keep_their_ids_when_their_cables_are_swapped_on_one_switch(site):
    first, second = (site.ironic.ports_of(bonded(site, name, (n, n)))[0] for name, n in (("one", 5), ("other", 6)))
    site.settle()
    first["local_link_connection"], second["local_link_connection"] = (
        second["local_link_connection"],
        first["local_link_connection"],
    )
    assert site.apply(allow_loss="one,other").status == 0
    assert (ids(site, (6, 5)), ids(site, (5, 6))) == ([5, 5], [6, 6])


def test_an_existing_one_is_adopted_with_its_numbers_and_without_a_flap(site):
    for leaf, number in zip(site.pair, (31, 32), strict=True):
        by_hand(site, leaf, 5, number, 77)
    bonded(site, "db", (5, 5))
    before, seen = [site.forwarding(leaf) for leaf in site.pair], []
    for leaf in site.pair:
        leaf.switch.watchers.append(lambda _: seen.append([site.forwarding(each) for each in site.pair]))
    report = site.apply(max_resets=0)
    assert report.status == 0 and seen and all(each == before for each in seen)
    assert "[rackwire:" in site.port(site.pair[0], 5).description
    assert report.warnings("db", 77, "rackwire_fill_links")


def test_a_replaced_switch_takes_the_id_from_the_other_half(site):
    for leaf in site.pair:
        by_hand(site, leaf, 5, 31, 77)
    bonded(site, "db", (5, 5))
    site.settle()
    site.pair[1].replace_switch()
    site.settle()
    assert ids(site, (5, 5)) == [77, 77]


def test_a_replaced_switch_alone_takes_stored_ids_and_gives_them_to_nobody_else(site):
    for leaf in site.pair:
        by_hand(site, leaf, 20, 31, 5)
    bonded(site, "adopted", (20, 20), stored=5)
    assert not site.apply().problems
    site.pair[1].replace_switch()
    bonded(site, "a-newcomer", (5, 5))
    site.down = {site.pair[0]}
    report = site.apply(limit=["tor-2"])
    assert report.errors("a-newcomer", "is taken in Ironic, for adopted")
    assert (ids(site, (20, 20)), ids(site, (5, 5))) == ([5, 5], [None, None])


def test_halves_that_differ_are_an_error_and_neither_is_renumbered(site):
    for leaf, pair_id in zip(site.pair, (7, 8), strict=True):
        by_hand(site, leaf, 5, 5, pair_id)
    bonded(site, "db", (5, 5))
    assert site.apply(adopt=True).errors("db", 7, 8) and ids(site, (5, 5)) == [7, 8]
    assert site.verify().errors("db", "ID 7 on tor-1, 8 on tor-2")


@pytest.mark.parametrize("value", [{"pair_id": 5}, {"version": 2, "pair_id": 5}, {"version": 1, "pair_id": "x"}, 5])
def test_a_stored_id_that_cannot_be_read_stops_its_node(site, value):
    bonded(site, "db", (5, 5))
    site.ironic["portgroups"][0]["extra"]["rackwire"] = value
    assert site.apply().errors("db", "extra.rackwire") and ids(site, (5, 5)) == [None, None]


def test_a_server_that_replaces_another_on_the_same_ports_gets_its_id(site):
    old = bonded(site, "old", (5, 5))
    site.settle()
    site.ironic.delete(old)
    bonded(site, "new", (5, 5), access(200))
    assert site.apply(allow_loss="old").status == 0
    assert [(half.pair_id, half.vlans) for half in halves(site, (5, 5))] == [(5, {200})] * 2


def test_a_switch_without_the_pairs_set_up_refuses_the_node_on_both(model, tmp_path):
    site = Site(model, tmp_path)
    site.pair = site.add_switch(pair_vlans=VLANS), site.add_switch()
    site.variables["switch_pairs"] = [["tor-1", "tor-2"]]
    bonded(site, "db", (5, 5))
    assert site.apply().errors("db", "tor-2 is not set up as one of a pair: it lacks `")
    assert [half.channel for half in halves(site, (5, 5))] == [None, None]


def test_the_peer_link_is_never_taken_and_is_given_the_vlans(site):
    model, (first, _) = site.model, site.pair
    member = next(name for name, port in first.switch.ports().items() if port.channel == model.peer_link)
    for leaf in site.pair:
        leaf.switch.configure(model.remove_vlan(model.peer_link, 300))
    site.ironic.port(site.ironic.node("miscabled"), member, access(100), first.chassis_id)
    bonded(site, "db", (5, 5), trunk(100, 300))
    assert site.apply(adopt=True).errors("miscabled", "peer link")
    assert all(300 in leaf.switch.ports()[model.peer_link].vlans for leaf in site.pair)
    assert first.switch.ports()[member].channel == model.peer_link
    assert not any(half.blocked for half in halves(site, (5, 5)))


def test_verify_passes_on_what_the_switches_say_of_their_pair(site):
    bonded(site, "db", (5, 5))
    site.settle()
    assert site.verify().status == 0
    site.pair[1].switch.links_down.add(site.model.port(5))
    assert site.verify().errors("db", "reports of its pair")
    site.pair[1].switch.links_down.clear()
    site.pair[0].switch.peer = None
    assert site.verify().errors("tor-1 reports of its pair")


@pytest.mark.needs("static_bonds")
def test_the_other_half_does_not_go_down_in_silence_when_one_switch_drops_lacp(site):
    bonded(site, "db", (5, 5), access(100))
    site.settle()
    site.ironic["portgroups"][0]["extra"]["portchannel"]["aggregation_mode"] = "static"
    report = site.apply(limit=["tor-1"], allow_loss="db")
    assert bool(report.warnings("db", "the other switch's half of its bond")) == site.model.can("matching_halves")


def test_no_half_goes_down_in_silence_when_one_switch_changes_alone(site):
    bonded(site, "db", (5, 5), access(100))
    site.settle()
    for settings in (trunk(100, 200), trunk(100, 200, 300), trunk(100, 200, 300, mtu=9000)):
        site.ironic["portgroups"][0]["extra"]["portchannel"] = lacp(settings)
        report = site.apply(limit=["tor-1"], allow_loss="db")
        is_down = any(half.suspended for half in halves(site, (5, 5)))
        assert bool(report.warnings("db", "loses half of its bond")) == is_down
        assert site.apply(allow_loss="db").status == 0
        assert not any(half.suspended for half in halves(site, (5, 5)))


def test_a_port_channel_made_by_hand_has_its_number_as_its_id(site):
    keys = {"switch_ids": ["tor-1", "tor-2"], "portchannel_name": site.model.channel(12)}
    settings = {"mode": "access", "default_vlan": 100, "aggregation_mode": "lacp"}
    assert site.operate("create_portchannel", keys | settings).status == 0
    assert [leaf.switch.ports()[site.model.channel(12)].pair_id for leaf in site.pair] == [12, 12]


@pytest.mark.parametrize("number", [12, 30])
@pytest.mark.parametrize("limit", [(), ("tor-1",)], ids=["whole run", "limited"])
def test_an_operation_takes_no_id_that_the_other_switch_has_for_someone_else(site, number, limit):
    by_hand(site, site.pair[1], 20, number, 12)
    keys = {"switch_ids": ["tor-1", "tor-2"], "portchannel_name": site.model.channel(12)}
    settings = {"mode": "access", "default_vlan": 100, "aggregation_mode": "lacp"}
    assert site.operate("create_portchannel", keys | settings, limit=limit).errors("is taken on tor-2")
    assert site.model.channel(12) not in site.pair[0].switch.ports()


def test_an_operation_makes_its_second_half_later_but_none_while_the_peer_is_down(site):
    keys = {"switch_ids": ["tor-1", "tor-2"], "portchannel_name": site.model.channel(12)}
    keys |= {"mode": "access", "default_vlan": 100, "aggregation_mode": "lacp"}
    site.down = {site.pair[1]}
    assert site.operate("create_portchannel", keys).errors("tor-2 was not read")
    site.down = set()
    site.operate("create_portchannel", keys, limit=["tor-1"])
    assert site.operate("create_portchannel", keys).status == 0
    assert [leaf.switch.ports()[site.model.channel(12)].pair_id for leaf in site.pair] == [12, 12]


def test_switches_of_two_pairs_with_one_domain_are_no_pair(site):
    first, second = site.pair
    for leaf, number in zip(site.pair, (8, 9), strict=True):
        real_peer = site.model.switch(config=site.model.pair_setup(*VLANS, side=int(leaf is first)))
        real_peer.chassis_id = f"00:00:5e:00:53:0{number}"
        leaf.switch.pair_with(real_peer)
    bonded(site, "db", (5, 5))
    assert site.apply().errors("db", "are not one pair", first.name, second.name) and ids(site, (5, 5)) == [None, None]


@pytest.mark.parametrize("newcomer", ["a-newcomer", "z-newcomer"])
def test_a_bond_moves_with_its_id_and_its_former_ports_go_to_another_in_the_same_run(site, newcomer):
    moved = bonded(site, "moved", (5, 5))
    site.settle()
    for port in site.ironic.ports_of(moved):
        port["local_link_connection"]["port_id"] = site.model.port(9)
    bonded(site, newcomer, (5, 5), access(200))
    assert site.apply(allow_loss="moved").status == 0
    assert (ids(site, (9, 9)), ids(site, (5, 5))) == ([5, 5], [1005, 1005])
    assert [(half.vlans, half.suspended) for half in halves(site, (5, 5))] == [({200}, False)] * 2


def test_a_replaced_switch_gives_an_adopted_half_what_the_other_has(site):
    for leaf in site.pair:
        by_hand(site, leaf, 5, 31, 77)
        if site.model.can("port_mtu"):
            leaf.switch.configure(site.model.mtu(site.port(leaf, 5).channel, 9000))
    bonded(site, "db", (5, 5))
    site.settle()
    site.pair[1].replace_switch()
    for _ in range(2):
        site.settle()
        assert [(half.suspended, half.vlans) for half in halves(site, (5, 5))] == [(False, {100, 200})] * 2
    assert site.verify().status == 0


def test_a_replaced_switch_does_not_bring_a_quarantined_node_back(site):
    bonded(site, "db", (5, 5))
    site.settle()
    assert site.operate("disable_port", {"node": "db"}).status == 0
    site.pair[1].replace_switch()
    seen = set()
    site.pair[1].switch.watchers.append(lambda _: seen.update(*(p.vlans for p in halves(site, (5, 5)) if p.enabled)))
    assert site.apply().warnings("db", "tor-2", "quarantined") and not seen & {100, 200}
    assert site.operate("enable_port", {"node": "db"}).status == 0
    assert all(half.enabled for half in halves(site, (5, 5)))


@pytest.mark.needs("free_pair_ids")
def test_servers_that_share_an_id_are_reported_with_a_way_out_that_works(site):
    bonded(site, "db", (5, 5))
    site.apply(limit=["tor-1"])
    by_hand(site, site.pair[1], 20, 30, 5)
    assert site.apply().errors("db", "takes the two for one bond", "remove the ID here by hand")
    site.pair[0].switch.configure(site.model.pair_id(site.model.channel(5), None))
    assert site.apply(allow_loss="db").status == 0
    assert ids(site, (5, 5)) == [1005, 1005]


def test_a_wrong_stored_id_stops_only_its_own_node(site):
    bonded(site, "wrong", (5, 5))
    bonded(site, "innocent", (6, 6))
    site.settle()
    site.ironic["portgroups"][0]["extra"]["rackwire"] = {"version": 1, "pair_id": 6}
    report = site.apply()
    assert report.errors("wrong", "extra.rackwire") and not report.errors("innocent:")


def test_where_no_vlan_may_be_added_one_that_either_peer_link_lacks_stops_the_node_on_both(site):
    bonded(site, "db", (5, 5), access(100))
    site.settle()
    site.pair[1].switch.configure(site.model.remove_vlan(site.model.peer_link, 200))
    site.ironic["portgroups"][0]["extra"]["portchannel"] = lacp(access(200))
    assert site.apply(manage_vlans=False).errors("db", "tor-2 or its peer link lacks VLAN 200")
    assert [(half.vlans, half.suspended) for half in halves(site, (5, 5))] == [({100}, False)] * 2


def test_one_of_which_ironic_knows_only_a_half_is_not_adopted(site):
    for leaf in site.pair:
        by_hand(site, leaf, 5, 31, 77)
    site.bond(site.ironic.node("db"), [(site.pair[0], 5)], lacp(trunk(100, 200)))
    assert site.apply(adopt=True).errors("db", 77, "no port of it on the other") and ids(site, (5, 5)) == [77, 77]


def test_a_misspelt_member_of_a_pair_is_quoted(site):
    bonded(site, "db", (5, 5))
    assert site.apply(switch_pairs=[["tor-1", "tor2"]]).errors("db", "pairs tor-1 with 'tor2'")


def test_a_half_that_was_replaced_alone_is_not_left_down_in_silence(site):
    for leaf in site.pair:
        by_hand(site, leaf, 5, 31, 77)
    bonded(site, "db", (5, 5), stored=77)
    site.settle()
    site.pair[1].replace_switch()
    assert site.apply(limit=["tor-2"]).warnings("db", "Run on that switch too")
    is_down = any(half.suspended for half in halves(site, (5, 5)))
    assert bool(site.apply().errors("db", "the halves of its aggregate differ")) == is_down


def test_to_remove_one_half_says_that_the_other_may_go_down(site):
    bonded(site, "db", (5, 5))
    site.settle()
    report = site.operate("reset_port", {"switch_id": "tor-1", "port_name": site.model.port(5)})
    assert bool(report.warnings("db", "the other switch's half")) == halves(site, (5, 5))[1].suspended


@pytest.mark.slow
@pytest.mark.needs("line_by_line")
@pytest.mark.parametrize(
    ("old", "new"), [(access(100), trunk(100, 200)), (trunk(100, 200), access(100))], ids=["to a trunk", "to access"]
)
def test_the_next_run_finishes_a_change_of_mode_that_was_killed_at_any_line(model, tmp_path, old, new):
    for changes in count(1):
        (directory := tmp_path / str(changes)).mkdir()
        site = Site(model, directory)
        site.pair = site.add_pair(*VLANS)
        bonded(site, "db", (5, 5), old)
        site.settle()
        site.ironic["portgroups"][0]["extra"]["portchannel"] = lacp(new)
        with suppress(Killed):
            site.apply(allow_loss=True, connect=partial(KilledAfter, changes=changes))
            break
        for leaf in site.pair:
            leaf.let_timers_run_out()
        assert site.apply(allow_loss=True).status == 0, changes
        assert not any(half.suspended for half in halves(site, (5, 5))), changes
    assert changes > 1, "no run was killed"
