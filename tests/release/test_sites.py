"""What a release stored for tenants, quarantines, classes, tags, fragments, VNIs and rails still means the same."""

import re
import shutil

import pytest

from tests.harness.fleet import IDLE
from tests.harness.fragments import STALE, keeping_fragments, path_of
from tests.release.fixtures import each, load, named, set_state
from tests.release.switches import ReleasedSite

FORMER, SUSPECT, BMC, TAGGED, BOND = 2, 3, 4, 5, 6  # their ports on the first switch, in the case `rented`
RAIL = 1  # in the case `overlay`


def with_node(name):
    cases = each("sites/*/*")
    return [case for case in cases if name in (node["name"] for node in inputs_of(case)["ironic"]["nodes"])]


def inputs_of(case):
    return load(case.values[0] / "inputs.json")


@pytest.fixture
def site(folder, tmp_path):
    site = keeping_fragments(ReleasedSite(folder, tmp_path), tmp_path)
    for leaf in site.leaves:
        path_of(site, leaf).parent.mkdir(exist_ok=True)
        shutil.copyfile(folder / leaf.name / "fragment.cfg", path_of(site, leaf))
    return site


def port(site, number):
    return site.port(site.leaves[0], number)


@pytest.mark.parametrize("folder", each("sites/*/*"))
def test_a_run_changes_at_most_descriptions_and_the_next_nothing(site):
    site.assert_a_run_changes_at_most_descriptions_and_the_next_nothing()


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_a_former_tenants_vlan_is_kept_from_the_next(site):
    """No running server has that VLAN, so only the marker says whose it was."""
    node = named(site.ironic, "former-01")
    node["lessee"] = "globex"
    set_state(node, "active")
    assert site.apply().errors("former-01", 303, "acme")
    assert port(site, FORMER).vlans == {IDLE}


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_the_record_in_ironic_alone_shuts_a_replaced_switchs_port_but_not_the_bmcs(site):
    site.replace_switch(site.leaves[0])
    path_of(site, site.leaves[0]).unlink()
    site.apply(adopt="suspect-01")
    assert (port(site, SUSPECT).enabled, port(site, BMC).enabled, port(site, BMC).vlans) == (False, True, {40})


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_the_quarantine_can_be_lifted(site):
    assert not port(site, SUSPECT).enabled
    assert site.run("lift_quarantine", nodes="suspect-01").status == 0
    assert (port(site, SUSPECT).enabled, named(site.ironic, "suspect-01")["extra"]) == (True, {})


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_a_fixed_port_loses_nothing_with_its_class(site):
    assert site.apply(port_classes=[]).errors("suspect-01", "rackwire_allow_loss")
    assert port(site, BMC).vlans == {40}


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_the_fragment_shows_that_a_switch_has_gone_back(site):
    """The switch has lost the quarantine, and so has Ironic."""
    named(site.ironic, "suspect-01")["extra"].clear()
    leaf, name = site.leaves[0], site.model.port(SUSPECT)
    opened = re.sub(r" (hold(=node)?|rev=\w+)(?=[ \]])", "", port(site, SUSPECT).description)
    leaf.switch.configure(site.model.described(name, opened) + site.model.unshut(name))
    assert site.apply().naming(STALE)
    assert not port(site, SUSPECT).enabled


@pytest.mark.parametrize("folder", each("sites/*/rented"))
def test_a_bond_goes_at_the_undeploy_and_comes_back_with_its_id(site):
    released = port(site, BOND)
    site.move("bond-01", "available")
    assert released.channel not in site.leaves[0].switch.ports()
    site.move("bond-01", "active")
    assert (port(site, BOND).pair_id, port(site, BOND).vlans) == (released.pair_id, {300})


@pytest.mark.parametrize("folder", with_node("tagged-01"))
def test_a_translation_goes_at_the_undeploy(site):
    assert port(site, TAGGED).translation[30] == 311
    site.move("tagged-01", "available")
    assert (port(site, TAGGED).translation, port(site, TAGGED).vlans) == ({}, {IDLE})


@pytest.mark.parametrize("folder", each("sites/*/overlay"))
def test_a_rails_stored_addresses_need_no_write(site):
    run = site.run("update_ironic")
    assert (run.status, run.lines) == (0, ("Ironic: nothing to change",))


@pytest.mark.parametrize("folder", each("sites/*/overlay"))
def test_vnis_vrfs_gateways_and_rails_go_with_their_last_servers(site, folder):
    def services(switch):
        overlay = switch.overlay()
        vrfs = {name for name, each in overlay.vrfs.items() if each.vni}
        return set(overlay.vlans), vrfs, set(switch.gateways())

    (leaf,) = site.leaves
    original = site.model.switch(config=(folder / leaf.name / "before.cfg").read_text())
    assert site.model.port(RAIL) in leaf.switch.routed_ports() and 310 in leaf.switch.overlay().vlans
    for name in ("gpu-01", "globex-01"):
        site.move(name, "available")
    assert services(leaf.switch) == services(original)
    assert (port(site, RAIL).routed, port(site, RAIL).vlans) == (False, {IDLE})
