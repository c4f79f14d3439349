"""Adopting a port whose VLAN comes from an interface range or a group, so that it can be moved later."""

import pytest

from tests.harness.bonds import bond
from tests.harness.fleet import IDLE, access, trunk
from tests.harness.rack import Rack, errors
from tests.lab.junos.profile import SWITCHING

pytestmark = pytest.mark.family("junos")
PORT = "xe-0/0/1"
RANGE = "interfaces interface-range servers"
GROUP = "groups servers interfaces <xe-*>"
SETTINGS = ("mtu 9216", "hold-time up 10 down 20", "ether-options no-flow-control", f"{SWITCHING} vlan members v50")


def lines(*statements):
    return "".join(f"set {statement}\n" for statement in statements)


def settings(holder):
    return lines(*(f"{holder} {setting}" for setting in SETTINGS))


def in_range(*members):
    return lines(*(f"{RANGE} {member}" for member in members)) + settings(RANGE)


def in_group(*levels):
    # A group's wildcard matches only the interfaces that are configured.
    ports = lines(*(f"interfaces xe-0/0/{number} no-traps" for number in range(4)))
    return settings(GROUP) + ports + lines(*(f"{level} apply-groups servers" for level in levels))


SPAN = "member-range xe-0/0/0 to xe-0/0/7"
BY_NAME = lines(
    "protocols rstp interface servers edge",
    "protocols rstp interface servers no-root-port",
    "protocols lldp interface servers",
    "protocols sflow interfaces servers",
)
SOURCES = {
    "member": in_range(f"member {PORT}", "member xe-0/0/2"),
    "only-member": in_range(f"member {PORT}"),
    "brackets": in_range('member "xe-0/0/[0-7]"'),
    "bracketed-list": in_range('member "xe-0/0/[1,3,5]"'),
    "wildcard": in_range("member xe-0/0/*"),
    "wildcards": in_range("member xe-*/*/*"),
    "span-middle": in_range(SPAN),
    "span-start": in_range(f"member-range {PORT} to xe-0/0/7"),
    "span-end": in_range(f"member-range xe-0/0/0 to {PORT}"),
    "span-of-two-chassis": in_range("member-range xe-0/0/0 to xe-1/0/7"),
    "listed-twice": in_range(SPAN, f"member {PORT}"),
    "named-by-protocols": in_range(SPAN) + BY_NAME,
    "only-member-named-by-protocols": in_range(f"member {PORT}") + BY_NAME,
    "named-by-a-vlan": lines(f"{RANGE} {SPAN}", f"{RANGE} {SWITCHING}", "vlans v50 interface servers"),
    "beside-a-harmless-range": in_range(SPAN)
    + lines("interfaces interface-range all-ports member xe-0/0/*", "protocols sflow interfaces all-ports"),
    "range-that-applies-a-group": settings(GROUP) + lines(f"{RANGE} {SPAN}", f"{RANGE} apply-groups servers"),
    "group-at-the-top": in_group(""),
    "group-under-interfaces": in_group("interfaces"),
    "group-on-the-port": in_group(f"interfaces {PORT}", "interfaces xe-0/0/2"),
    "group-on-the-unit": in_group(f"interfaces {PORT} unit 0"),
    "group-by-port-name": settings(f"groups servers interfaces {PORT}") + lines("apply-groups servers"),
    "group-that-the-port-overrides": in_group("") + lines(f"interfaces {PORT} mtu 4000"),
    "group-behind-a-group": in_group("") + settings("groups later interfaces <*>") + lines("apply-groups later"),
    "range-that-excepts-a-group": in_range(SPAN)
    + lines(f"{RANGE} apply-groups-except slow", "groups slow interfaces <xe-*> no-traps", "apply-groups slow"),
    "range-and-group": in_range(SPAN) + in_group(""),
}
every_source = pytest.mark.parametrize("source", SOURCES)


def deployed(model, config, switchport):
    """The idle VLAN exists already, so that a run has nothing to add outside the port."""
    rack = Rack(model, model.vlans(IDLE, 50, 100, 200) + config)
    return rack, rack.ironic.server("web-01", PORT, switchport)


def effective(rack, *ignored):
    """What applies to every interface, less our port's description and its statements that have one of these words."""
    found = rack.switch.effective_config()
    found[PORT] = {line for line in found[PORT] if not {"description", *ignored} & set(line.split())}
    return found


def found(result):
    return [(problem.severity, problem.code, problem.node) for problem in result.problems]


@pytest.mark.slow
@every_source
@pytest.mark.per_mechanism
def test_an_adopted_port_keeps_all_that_it_inherited_and_is_later_undeployed_with_no_flag(model, source):
    rack, node = deployed(model, SOURCES[source], access(50))
    before, beside_vlans = effective(rack), effective(rack, "members")
    assert not found(rack.apply(check=True, adopt=True))
    assert not found(rack.settle(adopt=True, max_resets=0))
    assert effective(rack) == before

    node["provision_state"] = "available"
    rack.settle(max_resets=0)
    assert rack.port(1).vlans == {IDLE} and effective(rack, "members") == beside_vlans


@pytest.mark.slow
@every_source
@pytest.mark.per_mechanism
def test_an_adopted_port_moves_to_other_vlans_at_once(model, source):
    rack, _ = deployed(model, SOURCES[source], trunk(100, 200))
    vlan_words = ("members", "native-vlan-id", "trunk")
    before = effective(rack, *vlan_words)
    rack.settle(adopt=True)
    assert (rack.port(1).untagged, rack.port(1).tagged) == (100, {200})
    assert effective(rack, *vlan_words) == before


@pytest.mark.slow
@every_source
@pytest.mark.per_mechanism
def test_without_adoption_a_matching_port_is_marked_with_a_warning(model, source):
    rack, _ = deployed(model, SOURCES[source], access(50))
    before, written = effective(rack), rack.switch.running_config().splitlines()
    for check in (True, False):
        assert found(rack.apply(check=check)) == [("warning", "inherited-setting", "web-01")]
    assert rack.port(1).description.startswith("web-01") and effective(rack) == before
    assert [line for line in rack.switch.running_config().splitlines() if " description " not in line] == written


@pytest.mark.parametrize("source", ["span-middle", "group-at-the-top"])
def test_a_port_that_was_only_marked_is_adopted_later(model, source):
    rack, node = deployed(model, SOURCES[source], access(50))
    rack.apply()
    node["provision_state"] = "available"
    assert found(rack.apply()) == [("error", "inherited-setting", "web-01"), ("error", "not-released", "web-01")]
    assert not rack.port(1).enabled
    rack.settle(adopt=True)
    assert (rack.port(1).enabled, rack.port(1).vlans) == (True, {IDLE})


@pytest.mark.parametrize("ports", [(1, 2), (1, 3), (0, 1, 2, 3)], ids=str)
@pytest.mark.parametrize("member", ["member-range xe-0/0/0 to xe-0/0/3", 'member "xe-0/0/[0-3]"'])
def test_several_ports_leave_one_range_in_one_run(model, member, ports):
    rack = Rack(model, model.vlans(IDLE, 50) + in_range(member) + BY_NAME)
    nodes = [rack.ironic.server(f"web-{number}", model.port(number), access(50)) for number in ports]
    before = rack.switch.effective_config()
    rack.settle(adopt=True)
    after = rack.switch.effective_config()
    assert {name: {line for line in after[name] if "description" not in line} for name in after} == before
    for node in nodes:
        node["provision_state"] = "available"
    rack.settle()
    assert [rack.port(number).untagged for number in range(4)] == [IDLE if n in ports else 50 for n in range(4)]


@pytest.mark.parametrize("source", ["span-middle", "named-by-protocols", "group-at-the-top"])
def test_adopted_ports_join_a_bond(model, source):
    rack = Rack(model, model.vlans(50, 100) + SOURCES[source])
    bond(rack, access(100))
    other = rack.switch.effective_config()["xe-0/0/3"]
    rack.settle(adopt=True)
    assert (rack.port(1).channel, rack.port(2).channel, rack.port(1).vlans) == ("ae1", "ae1", {100})
    assert rack.switch.effective_config()["xe-0/0/3"] == other


def test_a_range_that_a_group_defines_is_left_or_refuses_only_its_node(model):
    config = in_range(SPAN).replace("set ", "set groups site ") + lines("apply-groups site")
    rack, _ = deployed(model, config, access(100))
    rack.ironic.server("bystander", model.port(30), access(200))
    other = rack.switch.effective_config()["xe-0/0/2"]
    result = rack.apply(adopt=True)
    assert rack.port(1).vlans == ({50} if errors(result) else {100})
    assert rack.port(30).vlans == {200} and rack.switch.effective_config()["xe-0/0/2"] == other


def test_a_port_that_inherits_no_vlan_draws_no_warning(model):
    config = lines(f"{RANGE} {SPAN}", f"{RANGE} mtu 9216") + model.access_port(PORT, 50)
    rack, _ = deployed(model, config, access(50))
    assert not found(rack.settle())


@pytest.mark.parametrize("source", ["span-middle", "only-member-named-by-protocols", "group-at-the-top"])
def test_our_own_undo_puts_a_port_back(model, source):
    rack, _ = deployed(model, SOURCES[source], access(100))
    before, plans = rack.switch.effective_config(), []
    rack.apply(adopt=True, examine=lambda _, proposal, result: plans.append(proposal.plan) or result)
    assert rack.port(1).vlans == {100}
    driver = rack.driver()
    driver.push(plans[0].undo(driver.read().config), provisional=False)
    assert rack.switch.effective_config() == before and not plans[0].undo(driver.read().config)


def test_the_diff_shows_how_the_range_changes(model):
    rack, _ = deployed(model, SOURCES["span-middle"], access(50))
    rest = rack.apply(adopt=True, check=True).changes[0]
    assert rest.before == f"set {RANGE} {SPAN}\n"
    assert rest.after == f"set {RANGE} member xe-0/0/0\nset {RANGE} member-range xe-0/0/2 to xe-0/0/7\n"


@pytest.mark.parametrize(
    "statements",
    [
        ("protocols lldp interface servers disable", f"protocols lldp interface {PORT} enable"),
        ("protocols rstp interface servers cost 100", f"protocols rstp interface {PORT} cost 5"),
        ("groups g protocols rstp interface servers edge", "apply-groups g"),
    ],
    ids=["lldp", "rstp", "named-in-a-group"],
)
def test_a_port_that_cannot_safely_leave_its_range_stays_with_a_warning(model, statements):
    rack, _ = deployed(model, in_range(SPAN) + lines(*statements), access(50))
    before = effective(rack)
    (problem,) = rack.settle(adopt=True).problems
    assert problem.code == "inherited-setting" and "by hand" in problem.hint
    assert effective(rack) == before


def test_a_port_that_its_range_shuts_does_not_come_up(model):
    rack, _ = deployed(model, in_range(SPAN) + lines(f"{RANGE} disable"), access(50))
    assert found(rack.apply(adopt=True)) == [("error", "inherited-setting", "web-01")]
    assert not rack.port(1).enabled


def test_a_bond_whose_members_come_from_a_range_is_later_undeployed_with_no_flag(model):
    config = model.lacp_channel(1, [], 50, 100) + lines(
        f"{RANGE} member-range xe-0/0/1 to xe-0/0/2", f"{RANGE} ether-options 802.3ad ae1"
    )
    rack = Rack(model, model.vlans(IDLE, 50, 100) + config)
    node = bond(rack, trunk(50, 100))
    assert not found(rack.settle(adopt=True, max_resets=0))
    node["provision_state"] = "available"
    rack.settle()
    assert (rack.port(1).vlans, rack.channels()) == ({IDLE}, [])
