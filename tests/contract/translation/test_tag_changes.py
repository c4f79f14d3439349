"""Translated tags as they come, change and go. What the lab's switch does to frames after every line is the judge."""

from functools import partial
from itertools import count

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.killing import KilledAfter
from tests.harness.rack import Rack
from tests.harness.site import Site
from tests.harness.tags import NATIVE, assert_gives, given, interrupted, strays, translating, watching_tags, ways_in
from tests.promise.connections import Killed

pytestmark = pytest.mark.needs("translation")

ONE, TWO = translating({30: 311}, 200), translating({30: 311, 31: 312}, 200)
CHAINED, SWAPPED = translating({30: 311, 311: 312}, 200), translating({312: 311, 311: 312}, 200)
CHANGES = {
    "a tag changes": (TWO, translating({32: 311, 31: 312}, 200)),
    "a tag gets another VLAN": (TWO, translating({30: 313, 31: 312}, 200)),
    "two tags change places": (TWO, translating({31: 311, 30: 312}, 200)),
    "a plain VLAN gets a tag": (ONE, translating({30: 311, 31: 200})),
    "a VLAN gets its own tag back": (TWO, translating({30: 311}, 200, 312)),
    "a plain VLAN's ID becomes a tag": (ONE, translating({30: 311, 200: 312})),
    "a tag becomes the native VLAN": (TWO, translating({31: 312}, 200, native=30)),
    "the native VLAN gets a tag": (ONE, translating({30: 311, 31: NATIVE}, 200, native="none")),
    "a swap ends": (SWAPPED, TWO),
    "a swap begins": (TWO, SWAPPED),
}


def server(site, leaf, settings, *, bonded=False):
    """The node, its ports' names, and a function that asks for other settings."""
    if not bonded:
        node = site.deployed("web-01", leaf, 1, settings)
        return node, [site.model.port(1)], partial(site.ask, node)
    node = site.move(site.ironic.node("web-01"), "active")
    group = site.bond(node, [(leaf, 1), (leaf, 2)], lacp(settings))
    return node, [site.model.port(1), site.model.port(2)], lambda new: group["extra"].update(portchannel=lacp(new))


def assert_settled(site, leaf, ports, settings):
    for port in ports:
        assert_gives(site.model, leaf.switch, port, settings)
        view = leaf.switch.ports()[port]
        assert site.model.can("closed_translation") or set(view.translation.values()) <= view.tagged
    assert site.verify().status == 0


def assert_nothing_is_left(site, leaf, ports):
    views = leaf.switch.ports()
    assert not any(view.translation or view.retags for view in views.values())
    assert not any("tags=" in views[port].description for port in ports)
    assert not any(each.translated_by for each in read(site, leaf).interfaces.values())


def read(site, leaf):
    return Rack(site.model, switch=leaf.switch).driver().read().config


@pytest.mark.parametrize("bonded", [False, True], ids=["port", "bond"])
@pytest.mark.parametrize("settings", [TWO, CHAINED, SWAPPED], ids=["plain", "chained", "swapped"])
def test_only_the_given_tags_ever_lead_anywhere_from_deploy_to_release(site, leaf, settings, bonded):
    node, ports, _ = server(site, leaf, settings, bonded=bonded)
    site.move(node, "available")
    site.settle()

    with watching_tags(site.model, leaf.switch, *ports) as seen:
        site.move(node, "active")
        site.settle()
        assert_settled(site, leaf, ports, settings)
        site.move(node, "available")
        site.settle()

    # A port that joins a bond may be on the default VLAN for a moment.
    assert strays(seen, settings, access(IDLE), access(1)) == set()
    assert_settled(site, leaf, ports, access(IDLE))
    assert_nothing_is_left(site, leaf, ports)


@pytest.mark.parametrize("bonded", [False, True], ids=["port", "bond"])
@pytest.mark.parametrize("more", [TWO, CHAINED], ids=["plain", "chained"])
def test_a_subport_comes_without_consent_and_goes_with_it_while_the_others_stay_up(site, leaf, more, bonded):
    _, ports, ask = server(site, leaf, ONE, bonded=bonded)
    site.settle()

    with watching_tags(site.model, leaf.switch, *ports) as seen:
        ask(more)
        site.settle()
        assert_settled(site, leaf, ports, more)
        ask(ONE)
        assert site.apply().errors("web-01", 312)
        assert site.apply(allow_loss="web-01").status == 0

    assert (strays(seen, more), interrupted(seen, ONE, more)) == (set(), set())
    assert_settled(site, leaf, ports, ONE)


@pytest.mark.parametrize(("before", "after"), CHANGES.values(), ids=CHANGES)
def test_a_tag_that_changes_needs_consent_and_leads_nowhere_else_meanwhile(site, leaf, before, after):
    _, ports, ask = server(site, leaf, before)
    site.settle()
    ask(after)
    assert site.apply().errors("web-01")
    assert_gives(site.model, leaf.switch, ports[0], before)

    with watching_tags(site.model, leaf.switch, *ports) as seen:
        assert site.apply(allow_loss="web-01").status == 0

    assert (strays(seen, before, after), interrupted(seen, before, after)) == (set(), set())
    assert_settled(site, leaf, ports, after)


@pytest.mark.parametrize(
    ("before", "after"), [(trunk(NATIVE, 200), ONE), (ONE, trunk(NATIVE, 200))], ids=["first", "last"]
)
def test_other_networks_are_interrupted_only_if_that_was_called_a_loss(site, leaf, before, after):
    _, ports, ask = server(site, leaf, before)
    site.settle()
    ask(after)
    leaf.switch.flaps.clear()
    planned = site.apply(check=True)

    with watching_tags(site.model, leaf.switch, *ports) as seen:
        assert site.apply(allow_loss="web-01").status == 0

    if interrupted(seen, before, after) or leaf.switch.flaps:
        assert planned.errors("web-01", "briefly")
    elif given(before).items() < given(after).items():
        assert planned.status == 0 or planned.errors("web-01", ("briefly", "perhaps"))
    assert strays(seen, before, after) == set()
    assert_settled(site, leaf, ports, after)


def test_two_tenants_have_one_tag_and_the_next_tenant_gets_nothing_of_the_last(site, leaf, model):
    first = site.deployed("web-01", leaf, 1, translating({30: 311}, native="none"), lessee="acme")
    # Its tag is the other tenant's VLAN.
    theirs = translating({30: 312, 311: 313}, native="none")
    site.deployed("db-01", leaf, 2, theirs, lessee="globex")
    site.settle()
    assert_settled(site, leaf, [model.port(2)], theirs)

    site.move(first, "deploying", lessee="globex")
    site.settle()
    assert_settled(site, leaf, [model.port(1)], access(PROVISIONING))

    site.move(first, "active")
    assert site.apply().errors("web-01", 311)
    assert ways_in(model, leaf.switch, model.port(1)) == {None: PROVISIONING}


@pytest.mark.slow
@pytest.mark.needs("line_by_line")
@pytest.mark.parametrize("bonded", [False, True], ids=["port", "bond"])
@pytest.mark.parametrize("state", ["active", "available"])
def test_the_next_run_finishes_one_that_was_killed_at_any_line(model, tmp_path, state, bonded):
    for changes in count(1):
        (directory := tmp_path / str(changes)).mkdir()
        site = Site(model, directory)
        leaf = site.add_switch()
        node, ports, _ = server(site, leaf, CHAINED, bonded=bonded)
        site.move(node, "available" if state == "active" else "active")
        site.settle()
        site.move(node, state)
        try:
            site.apply(connect=partial(KilledAfter, changes=changes))
        except Killed:
            site.settle()
            assert_settled(site, leaf, ports, CHAINED if state == "active" else access(IDLE))
        else:
            break
    assert changes > 5


def test_undo_brings_back_the_tags(site, leaf):
    _, ports, ask = server(site, leaf, CHAINED)
    site.settle()
    ask(TWO)
    assert site.apply(allow_loss="web-01").status == 0

    assert site.run("undo", undo="last", allow_loss="web-01").status == 0

    assert_gives(site.model, leaf.switch, ports[0], CHAINED)


@pytest.mark.slow
def test_a_link_has_500_subports_and_one_more_comes_and_goes_alone(site, leaf, model):
    tags = {1100 + number: 2100 + number for number in range(500)}
    _, (port,), ask = server(site, leaf, translating(tags))
    site.settle()
    sample = (1100, 1101, 1350, 1599)

    expected = {None: NATIVE} | {tag: tags[tag] for tag in sample}
    assert ways_in(model, leaf.switch, port, (*sample, 1600, 2100)) == expected
    assert tags.items() <= leaf.switch.ports()[port].translation.items()
    seen = []
    leaf.switch.watchers.append(lambda switch: seen.append(ways_in(model, switch, port, sample)))
    for settings in (translating({**tags, 30: 311}), translating(tags)):
        ask(settings)
        assert site.apply(allow_loss="web-01").status == 0
    assert 2 <= len(seen) < 40 and all(each == seen[0] and len(each) == 5 for each in seen)

    leaf.switch.watchers.clear()
    site.move(site.ironic["nodes"][0], "available")
    site.settle()
    assert_nothing_is_left(site, leaf, [port])
