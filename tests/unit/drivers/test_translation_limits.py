"""What is peculiar to one family's translation of tags."""

import pytest

from tests.harness.evpn import LESSEES, Evpn
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.rack import errors, only
from tests.harness.site import Site
from tests.harness.tags import NATIVE, assert_gives, translating


@pytest.mark.family("ios")
@pytest.mark.needs("translation")
def test_a_node_for_whose_mappings_the_switch_has_no_room_is_held_back_alone(rack, model):
    for number, first in ((1, 2000), (2, 2300)):
        rack.ironic.server(f"web-0{number}", model.port(number), translating({200 + n: first + n for n in range(260)}))
    result = rack.apply(check=True)
    assert only(errors(result)).startswith("web-02: ") and "260 mappings" in only(errors(result))
    assert "room for 252" in only(errors(result))


@pytest.mark.family("nxos")
@pytest.mark.parametrize("later", [translating({30: 311}, 200), translating({31: 312}), trunk(NATIVE, 200)])
def test_a_member_that_gets_back_the_mappings_with_which_it_joined_loses_them(rack, model, later):
    rack.switch.quirks.leavers_revert = True
    node = rack.ironic.node("web-01")
    group = rack.ironic.bond(node, [model.port(1), model.port(2)], lacp(translating({30: 311}, 200)))
    rack.settle()
    group["extra"]["portchannel"] = lacp(later)
    rack.settle()

    node["provision_state"] = "available"
    rack.settle()

    assert_gives(model, rack.switch, model.port(1), access(IDLE))
    assert "mapping" not in rack.switch.running_config()


@pytest.mark.family("junos")
@pytest.mark.needs("evpn")
@pytest.mark.parametrize(
    ("product", "style", "words"),
    [
        ("qfx5120-48y-8c", "mac_vrf", None),
        ("qfx5120-48y-8c", "default_switch", "only in a mac-vrf"),
        ("qfx5100-48s-6q", "mac_vrf", "only a QFX5110"),
    ],
)
def test_a_tag_is_translated_to_a_vlan_with_a_vni_only_where_that_works(model, tmp_path, product, style, words):
    site = Evpn(model, tmp_path)
    leaf = site.add_leaf(style)
    leaf.replace_switch(product=product)
    site.deployed("web-01", leaf, 1, translating({30: 301}, native=300), lessee=LESSEES["acme"])

    report = site.apply()

    assert report.errors("web-01", words) if words else report.status == 0
    assert leaf.switch.vlan_for(model.port(1), 30) == (None if words else 301)


@pytest.mark.family("junos")
@pytest.mark.needs("translation")
@pytest.mark.parametrize("native", [NATIVE, "none"])
def test_a_first_tag_beside_a_running_native_vlan_needs_consent(model, tmp_path, native):
    site = Site(model, tmp_path)
    node = site.deployed("web-01", site.add_switch(), 1, trunk(native, 200))
    site.settle()
    site.ask(node, translating({30: 311}, 200, native=native))

    report = site.apply()

    assert report.errors("web-01", "perhaps its untagged VLAN 100") if native == NATIVE else report.status == 0


@pytest.mark.family("nxos")
@pytest.mark.needs("evpn")
def test_an_older_nexus_translates_a_tag_to_a_vlan_with_a_vni(model, tmp_path):
    site = Evpn(model, tmp_path)
    leaf = site.add_leaf()
    leaf.replace_switch(release="9.3(13)")
    site.deployed("web-01", leaf, 1, translating({30: 301}, native=300), lessee=LESSEES["acme"])
    site.settle()
    assert leaf.switch.vlan_for(model.port(1), 30) == 301


@pytest.mark.family("eos")
def test_one_trial_serves_all_ports_leaves_nothing_and_ends_with_the_first_mapping(rack, model):
    for number in (1, 2):
        rack.ironic.server(f"web-0{number}", model.port(number), translating({30: 311}))
    before = rack.switch.running_config()

    assert rack.apply(check=True).outcome == "planned"

    assert rack.switch.log.count("switchport vlan translation 30 311") == 1
    assert (rack.switch.running_config(), rack.switch.sessions.by_name) == (before, {})
    rack.settle()
    rack.ironic.server("web-03", model.port(3), translating({30: 311}))
    rack.switch.log.clear()
    assert rack.apply(check=True).outcome == "planned" and all(map(model.only_reads, rack.switch.log))


@pytest.mark.family("eos")
@pytest.mark.parametrize("denied", ["configure session", "interface", "switchport vlan translation"])
def test_a_login_that_may_not_make_the_trial_still_gets_a_plan(rack, model, denied):
    rack.switch.unauthorized.add(denied)
    rack.ironic.server("web-01", model.port(1), translating({30: 311}))
    result = rack.apply(check=True)
    assert (result.outcome, errors(result), rack.switch.sessions.by_name) == ("planned", [], {})
