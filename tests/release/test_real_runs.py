"""The pins that need Ansible's own programs, or Ironic."""

import pytest

from tests.harness.fleet import SWITCH_ID
from tests.release import runs, surface
from tests.release.fixtures import each, load


@pytest.fixture(params=each("surface"))
def frozen(request):
    return request.param


@pytest.fixture
def site(project, ironic, frozen):
    """A project with the release's variables, and a real Ironic with its records."""
    runs.enrol(ironic, frozen.parent / "ironic")
    runs.describe_fabric(project, ironic, frozen.parent / "ironic")
    return project


def test_no_documented_option_or_result_is_lost(project, frozen):
    assert list(surface.losses(load(frozen / "documented.json"), surface.documented(project))) == []


def test_no_key_of_a_real_result_or_a_rendered_file_is_lost(site, ironic, frozen):
    today = runs.result_keys(site, ironic)
    released = load(frozen / "result_keys.json")
    lost = [f"{name}: {key}" for name in released for key in surface.missing_keys(released[name], today.get(name, []))]
    assert lost == []


def test_every_variable_is_still_heeded(site, frozen):
    released = load(frozen / "heeded_variables.json")
    assert runs.heeded_variables(site, released) == released


def test_the_switch_group_and_the_lock_directory_are_still_heeded(project):
    """These two pass over a bad value, so they are tried with good ones."""
    switch = project.add_switch("tor-1", runs.MODEL, SWITCH_ID)
    project.groups = {"leaves": project.switches}
    locks, port = project.directory / "locks", runs.MODEL.port(1)
    operations = [{"operation": "disable_port", "switch_id": "tor-1", "port_name": port}]
    run = project.run(
        "change_ports", rackwire_switch_group="leaves", rackwire_lock_dir=str(locks), rackwire_operations=operations
    )
    assert (run.code, switch.ports()[port].enabled, locks.is_dir()) == (0, False, True), run.output


def test_the_inventory_plugins_give_the_same_groups_and_variables(project, frozen):
    assert list(surface.losses(load(frozen / "inventory.json"), runs.inventory(project, frozen.parent))) == []


def test_ironic_finds_the_driver_with_its_options(frozen):
    assert list(surface.losses(load(frozen / "drivers.json"), surface.drivers())) == []


def test_update_ironic_has_nothing_to_change(site):
    run = site.run("update_ironic")
    assert (run.code, run.changed, run.summary) == (0, False, ["Ironic: nothing to change"]), run.output
