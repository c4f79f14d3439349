"""Translated tags: what each model does to frames, and the traps of each family."""

import pytest

from tests.lab.models import MODELS

NATIVE, PLAIN, RED, BLUE, OTHERS = 100, 200, 311, 312, 400
TAGS = {30: RED, 31: BLUE}
EOS, NXOS, XE, CLASSIC, ELS, LEGACY, OVS = (
    MODELS[name] for name in ("eos", "nxos", "ios-xe", "ios-15", "junos-els", "junos-legacy", "ovs")
)


def vlans(model):
    return model.vlans(30, NATIVE, PLAIN, RED, BLUE, OTHERS)


def translating(model, more="", **options):
    config = vlans(model) + model.translating_trunk(model.port(1), NATIVE, TAGS, PLAIN) + more
    return model.switch(config=config, **options)


def bonded(model):
    config = vlans(model) + model.lacp_channel(1, [model.port(1), model.port(2)], NATIVE, RED, BLUE, PLAIN)
    return model.switch(config=config + model.translating_trunk(model.channel(1), NATIVE, TAGS, PLAIN))


def ways_in(switch, name, *tags):
    return [switch.vlan_for(name, tag) for tag in tags]


def ways_out(switch, name, *ids):
    return [switch.tag_for(name, vlan) for vlan in ids]


def typed(switch, name, *lines):
    """What a command line answers to the last of these lines."""
    session = switch.open_session()
    answers = [session.send(line) for line in ("configure terminal", f"interface {name}", *lines)]
    session.close()
    return answers[-1]


def test_a_plain_port_keeps_its_tags(model):
    access, trunk = model.port(1), model.port(2)
    switch = model.switch(config=vlans(model) + model.access_port(access, RED) + model.trunk_port(trunk, NATIVE, PLAIN))
    assert ways_in(switch, access, None, PLAIN) == [RED, None]
    assert ways_in(switch, trunk, None, PLAIN, RED) == [NATIVE, PLAIN, None]
    assert ways_out(switch, trunk, NATIVE, PLAIN, RED) == [None, PLAIN, False]
    assert switch.ports()[trunk].translation == {}
    switch.configure(model.shut(trunk))
    assert (switch.vlan_for(trunk, PLAIN), switch.tag_for(trunk, NATIVE)) == (None, False)


@pytest.mark.needs("translation")
@pytest.mark.parametrize("is_bond", [False, True])
def test_a_trunk_translates_both_ways(model, is_bond):
    switch = bonded(model) if is_bond else translating(model)
    for name in (model.channel(1), model.port(1), model.port(2)) if is_bond else (model.port(1),):
        view = switch.ports()[name]
        assert (view.untagged, view.tagged, view.translation, view.retags) == (NATIVE, {PLAIN, RED, BLUE}, TAGS, True)
        assert ways_in(switch, name, None, 30, 31, PLAIN, 32, OTHERS) == [NATIVE, RED, BLUE, PLAIN, None, None]
        assert ways_out(switch, name, NATIVE, RED, BLUE, PLAIN, 30, OTHERS) == [None, 30, 31, PLAIN, False, False]
        assert switch.vlan_for(name, RED) == (RED if model.is_simulated else None)
    if model.replays_its_config:
        assert model.switch(config=switch.running_config()).ports() == switch.ports()


@pytest.mark.needs("translation")
def test_a_switch_that_cannot_translate_refuses_to_or_does_nothing(model):
    for options in model.unable_to_translate:
        try:
            switch = translating(model, **options)
        except ValueError as refusal:
            assert "switchport vlan" in str(refusal)
        else:
            assert switch.ports()[model.port(1)].translation == TAGS
            assert (switch.vlan_for(model.port(1), 30), switch.tag_for(model.port(1), RED)) == (None, RED)


@pytest.mark.parametrize("model", [EOS, NXOS, XE, ELS], ids=str)
def test_a_tag_that_is_the_native_vlan_stops_both_vlans(model):
    name = model.port(1)
    switch = model.switch(config=vlans(model) + model.translating_trunk(name, NATIVE, {NATIVE: RED, 31: BLUE}))
    assert ways_in(switch, name, None, NATIVE, 31) == [None, None, BLUE]


@pytest.mark.parametrize(("model", "words"), [(EOS, "translation"), (NXOS, "mapping"), (XE, "mapping")], ids=str)
def test_one_mapping_goes_alone_and_on_a_cisco_one_to_a_vlan_that_is_not_allowed_does_nothing(model, words):
    switch, name = translating(model), model.port(1)
    typed(switch, name, f"no switchport vlan {words} 31 {BLUE}", f"no switchport vlan {words} 30 {BLUE}")
    assert ways_in(switch, name, 30, 31, BLUE) == [RED, None, BLUE]
    typed(switch, name, f"switchport vlan {words} {RED} 30")
    assert ways_in(switch, name, 30, RED) == [RED, None if model is EOS else RED] and switch.flaps == []


def test_eos_drops_all_that_has_no_mapping_if_one_is_required():
    switch, name = translating(EOS), EOS.port(1)
    typed(switch, name, "switchport vlan translation in required")
    assert ways_in(switch, name, 30, RED, PLAIN, None) == [RED, None, None, None]
    assert switch.tag_for(name, PLAIN) == PLAIN
    typed(switch, name, f"switchport vlan translation {PLAIN} {PLAIN}", "switchport vlan translation out required")
    assert switch.vlan_for(name, PLAIN) == PLAIN and ways_out(switch, name, PLAIN, NATIVE) == [PLAIN, False]


def test_eos_maps_one_way_and_replaces_a_tags_mapping():
    switch, name = translating(EOS), EOS.port(1)
    typed(switch, name, f"switchport vlan translation in 40 {PLAIN}", f"switchport vlan translation out {RED} 41")
    assert ways_in(switch, name, 40, 41) == [PLAIN, None] and ways_out(switch, name, PLAIN, RED) == [PLAIN, 41]
    typed(switch, name, f"switchport vlan translation 31 {RED}")
    assert switch.ports()[name].translation == {30: RED, 31: RED, 40: PLAIN}
    assert "Unavailable" in typed(EOS.switch(has_vlan_translation=False), name, "switchport vlan translation 30 311")


@pytest.mark.parametrize(
    ("model", "lines", "refusal"),
    [
        (NXOS, [f"switchport vlan mapping 30 {PLAIN}"], "original VLAN"),
        (NXOS, [f"switchport vlan mapping 32 {RED}"], "translated VLAN"),
        (NXOS, ["switchport vlan mapping 32 3968"], "Invalid"),
        (NXOS, ["no switchport vlan mapping enable", "switchport vlan mapping 32 200"], "not enabled"),
        (NXOS, ["switchport mode access", "switchport vlan mapping enable"], "only on trunk"),
        (XE, [f"switchport vlan mapping 30 {PLAIN}"], "already mapped"),
        (XE, [f"switchport vlan mapping 32 {RED}"], "already mapped"),
        (XE, [f"switchport vlan mapping {NATIVE} {PLAIN}"], "native or reserved"),
        (XE, [f"switchport vlan mapping 1002 {PLAIN}"], "native or reserved"),
        (XE, ["switchport mode access", "switchport vlan mapping 32 200"], "not a trunk"),
    ],
    ids=str,
)
def test_a_mapping_is_refused(model, lines, refusal):
    switch = translating(model)
    assert refusal in typed(switch, model.port(1), *lines)
    assert switch.ports()[model.port(1)].translation == TAGS


@pytest.mark.parametrize(("model", "options", "most"), [(NXOS, {"chassis": "C93180YC-FX3"}, 500), (XE, {}, 512)])
def test_mappings_run_out(model, options, most):
    tags = {tag: 2000 + tag for tag in range(2, most + 2)}
    switch = model.switch(config=model.translating_trunk(model.port(1), None, tags), **options)
    assert "Maximum" in typed(switch, model.port(1), "switchport vlan mapping 900 2900")


@pytest.mark.parametrize(
    ("model", "options", "shown"),
    [
        (NXOS, {"release": "9.3(13)", "chassis": "C9364C"}, ["NXOS: version 9.3(13)", "Nexus9000 C9364C"]),
        (XE, {"release": "16.9.8", "licence": "network-essentials"}, ["Version 16.09.08", "\nnetwork-essentials "]),
    ],
)
def test_the_version_shows_what_decides(model, options, shown):
    answer = model.switch(**options).open_session().send("show version")
    assert [words for words in shown if words not in answer] == []


def test_an_older_nexus_maps_only_to_a_vlan_with_a_vni():
    switch = translating(NXOS, NXOS.vxlan_leaf(RED), release="9.3(13)")
    assert ways_in(switch, NXOS.port(1), 30, 31) == [RED, None]


def test_a_nexus_flaps_a_port_whose_mapping_is_switched_off_or_on():
    switch, name, seen = translating(NXOS), NXOS.port(1), []
    switch.watchers.append(lambda _: seen.append(switch.vlan_for(name, None)))
    typed(switch, name, "switchport vlan mapping enable")
    assert None not in seen
    typed(switch, name, "no switchport vlan mapping enable")
    assert None in seen and switch.flaps == [name] and ways_in(switch, name, None, 30) == [NATIVE, None]


def test_a_nexus_port_joins_a_mapping_port_channel_only_if_it_maps_too():
    switch, name, join = bonded(NXOS), NXOS.port(3), "channel-group 1 force mode active"
    assert "not compatible" in typed(switch, name, join)
    typed(switch, name, "switchport mode trunk", "switchport vlan mapping enable", join)
    assert switch.vlan_for(name, 30) == RED
    assert "already in a port-channel" in typed(switch, name, "no switchport vlan mapping all")
    typed(switch, name, "no channel-group")
    assert switch.ports()[name].translation == TAGS


def test_a_vpc_whose_halves_differ_in_mapping_loses_its_secondary():
    channel = NXOS.lacp_channel(1, [NXOS.port(1)], NATIVE, RED) + NXOS.pair_id(NXOS.channel(1), 1)
    first, second = (
        NXOS.switch(config=NXOS.pair_setup(NATIVE, RED, side=side) + channel, chassis_id=f"02:00:00:00:00:0{side}")
        for side in (0, 1)
    )
    first.pair_with(second)
    for switch, suspended in ((first, [False, True]), (second, [False, False])):
        typed(switch, NXOS.channel(1), "switchport vlan mapping enable")
        assert [each.ports()[NXOS.channel(1)].suspended for each in (first, second)] == suspended


def test_a_catalysts_member_with_a_mapping_of_its_own_leaves_the_bundle():
    switch = bonded(XE)
    assert switch.running_config().count("vlan mapping") == len(TAGS)
    typed(switch, XE.port(2), f"switchport vlan mapping 30 {BLUE}")
    assert [switch.ports()[XE.port(number)].suspended for number in (1, 2)] == [False, True]


@pytest.mark.parametrize("more", [XE.gateway(RED, "10.0.0.1/24"), f"vlan configuration {RED}\n member vni 10311\n"])
def test_a_catalyst_does_not_map_to_a_vlan_that_it_routes_or_extends(more):
    assert ways_in(translating(XE, more), XE.port(1), 30, 31) == [None, BLUE]


def test_a_classic_catalyst_lacks_the_command():
    switch = CLASSIC.switch(config=CLASSIC.trunk_port(CLASSIC.port(1), NATIVE, RED))
    assert "Invalid input" in typed(switch, CLASSIC.port(1), f"switchport vlan mapping 30 {RED}")


@pytest.mark.parametrize(
    ("statement", "refusal"),
    [
        (f"vlan-rewrite translate 32 {OTHERS}", "not a member"),
        (f"vlan-rewrite translate 32 {RED}", "more than one"),
        ("interface-mode access", "only under trunk interface mode"),
    ],
)
def test_junos_refuses_a_commit(statement, refusal):
    with pytest.raises(ValueError, match=refusal):
        translating(ELS, ELS.interface(ELS.port(1), f"unit 0 family ethernet-switching {statement}"))


def test_junos_warns_of_a_native_vlan_beside_a_translation():
    answer = translating(ELS).open_session().send("<commit-configuration/>")
    assert "<error-severity>warning" in answer and "<commit-success/>" in answer


@pytest.mark.parametrize(
    ("style", "options", "vlan"),
    [
        ("mac_vrf", {"product": "qfx5120-48y-8c"}, RED),
        ("mac_vrf", {"product": "qfx5120-48y-8c", "release": "20.4R3.8"}, None),
        ("mac_vrf", {}, None),
        ("default_switch", {"product": "qfx5120-48y-8c"}, None),
    ],
)
def test_junos_translates_to_a_vlan_with_a_vni_only_on_some_leaves(style, options, vlan):
    name = ELS.port(1)
    config = ELS.evpn_leaf(1, style=style) + ELS.vni(RED, 10311, style=style) + ELS.evpn_port(name, style)
    switch = ELS.switch(config=config + ELS.translating_trunk(name, None, {30: RED}), **options)
    assert switch.vlan_for(name, 30) == vlan


def test_before_els_a_vlan_swaps_a_ports_tag():
    name = LEGACY.port(1)
    swap = f"set vlans v{RED} interface {name}.0 mapping 30 swap\n"
    switch = LEGACY.switch(config=vlans(LEGACY) + LEGACY.trunk_port(name, NATIVE, PLAIN) + swap)
    assert (switch.vlan_for(name, 30), switch.tag_for(name, RED)) == (RED, 30)


@pytest.mark.parametrize(
    ("edit", "tagged"),
    [
        ("del-port tap1-vlan311", {PLAIN, BLUE}),
        ("set Interface tap1-tag30 options:peer=nobody", {PLAIN, BLUE}),
        ("remove Port tap1 trunks 30", {PLAIN, BLUE}),
        (f"set Port tap1-vlan311 tag={OTHERS}", {PLAIN, BLUE, OTHERS}),
        ("set Bridge of-tap1 datapath_type=netdev", set()),
        ("set Bridge br0 fail_mode=secure", set()),
    ],
)
def test_a_patched_ports_view_is_as_traced(edit, tagged):
    switch = translating(OVS)
    assert switch.ports().keys() == OVS.switch().ports().keys()
    switch.configure(edit)
    assert switch.ports()["tap1"].tagged == tagged == set(ways_in(switch, "tap1", 30, 31, PLAIN)) - {None}


def test_a_tag_that_is_patched_to_two_vlans_does_not_go_unseen():
    switch = translating(OVS, "set Port tap1-tag31 tag=30\n")
    assert switch.ports()["tap1"].tagged == {PLAIN, RED, BLUE}
    with pytest.raises(AssertionError, match=r"gets into the VLANs \[311, 312\]"):
        switch.vlan_for("tap1", 30)
