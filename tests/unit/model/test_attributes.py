"""Each setting of a port has its row, and each kind of object its module, so that nothing changes unguarded."""

from dataclasses import fields, replace

from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codec import decode, encode
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.attributes import ATTRIBUTES, LINES, PortSettings
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.states import State, differences
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.switching import Multihoming, Switching
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.switchport import Aggregation, Mode
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.config import Gateway, Interface, SwitchConfig
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.kinds import KINDS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.plan import plan

ONLY_READ = {
    "prefixes",
    "vlans_with_vni",
    "pair_setup",
    "vlan_traps",
    "harmless_options",
    "routed_mtu",
    "aliases",
    "picks_targets",
    "lasting_vlans",
    "anycast_mac",
    "has_line",
    "subinterface_vlans",
}
VLAN = st.integers(1, 4094)
SWITCHING = st.builds(lambda vlan: Switching(Mode.ACCESS, vlan, frozenset({vlan})), VLAN) | st.builds(
    lambda untagged, tagged: Switching(Mode.TRUNK, untagged, tagged.union(filter(None, [untagged]))),
    st.none() | VLAN,
    st.frozensets(VLAN),
)
SEGMENT = st.builds(Multihoming, st.just("00:01"), st.sampled_from([None, "02:00"]), st.none() | VLAN)
# An attribute that is not listed here takes any value of its type.
VALUES = {
    "switching": SWITCHING,
    "multihoming": SEGMENT,
    "mtu": st.integers(68, 9216),
    "aggregation": st.sampled_from(Aggregation),
}
SETTINGS = st.builds(
    PortSettings,
    **{each.name: st.none() | VALUES[each.name] if each.name in VALUES else ... for each in ATTRIBUTES}
    | {"parent": st.none(), "lines": st.just(())},
)


def test_every_setting_has_one_row():
    assert sorted(each.name for each in fields(PortSettings)) == sorted(each.name for each in ATTRIBUTES)


def test_every_field_of_a_configuration_is_a_kind_or_is_only_read():
    assert {each.name for each in fields(SwitchConfig)} - ONLY_READ == {kind.field for kind in KINDS}


@given(SETTINGS)
def test_the_journal_gives_back_every_setting(settings):
    assert decode(State, encode(State.of(settings))).settings == settings


@given(SETTINGS, SETTINGS)
def test_the_summary_names_a_change_of_any_setting_but_the_description(before, other):
    for attribute in (each for each in ATTRIBUTES if each is not LINES and each.differs(before, other)):
        after = replace(before, **other.values([attribute]))
        is_silent = attribute.name == "description" or (attribute.name == "switching" and not after.switching)
        assert bool(differences(State.of(before), State.of(after))) != is_silent


def test_what_is_needed_comes_first_and_goes_last():
    def config(number):
        objects = {f"p{number}": Interface(f"p{number}")}, {number: ""}, {number: Gateway("gw", "", number)}
        return SwitchConfig(*objects, {f"option {number}": "on"})

    steps = [(kind.field, *changes) for kind, changes in plan(config(1), config(2)).in_safe_order()]
    assert steps == [
        ("vlans", 2),
        ("options", "option 2"),
        ("gateways", 1, 2),
        ("interfaces", "p1", "p2"),
        ("options", "option 1"),
        ("vlans", 1),
    ]
