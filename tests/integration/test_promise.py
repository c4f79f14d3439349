"""The parts of the promise that rest on a real Ironic, a real ansible-playbook or a real SIGKILL.

tests/contract/promise has the same subjects in process, with more variants and on every model.
"""

import json

import pytest
import requests

from tests.harness.fleet import IDLE, SWITCH_ID, access
from tests.harness.killing import kill_apply_switches
from tests.lab.ironic import free_port
from tests.lab.keystone import ironic_behind_keystone
from tests.lab.models import DEFAULT_MODEL, one_of_each_family

ANY_NUMBER = 100  # as rackwire_max_resets
port = DEFAULT_MODEL.port
PROFILE = {"name": "compute", "links": [{"link": "pxe", "network": "ctl"}]}
FLAT_NETWORK = {"name": "ctl", "subnets": [{"name": "ctl", "vlan": 120, "cidr": "10.1.1.0/24"}]}


def deploy(ironic, name, port_id, switchport=None, **fields):
    """An active node with one port. Returns both records."""
    node = ironic.add_node(name, **fields)
    its_port = ironic.add_port(node, SWITCH_ID, port_id, switchport)
    ironic.force_state(name, "active")
    return node, its_port


def succeed(project, playbook, **variables):
    run = project.run(playbook, **variables)
    assert run.code == 0, run.output
    return run


def problems(run, *names, severity=("error", "warning")):
    """The summary's problems that have all of these names."""
    return [line for line in run.summary if line.startswith(severity) and all(name in line for name in names)]


def test_an_ironic_that_is_rebuilt_with_the_old_uuids_changes_nothing(site, ironic):
    switch = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    servers = [deploy(ironic, f"web-0{number}", port(number), access(100)) for number in (1, 2)]
    succeed(site, "apply_switches")
    before = switch.ports()
    assert before[port(1)].vlans == {100}

    ironic.clear()
    for number, (node, its_port) in enumerate(servers, start=1):
        assert ironic.add_node(node["name"], uuid=node["uuid"])["provision_state"] == "enroll"
        ironic.add_port(node, SWITCH_ID, port(number), access(100), uuid=its_port["uuid"], address=its_port["address"])
    run = site.run("apply_switches", rackwire_max_resets=ANY_NUMBER)
    assert switch.ports() == before, run.summary
    assert problems(run, port(1)) and problems(run, port(2)), run.summary


@pytest.fixture(scope="module")
def shared_cloud(tmp_path_factory):
    with ironic_behind_keystone(tmp_path_factory.mktemp("cloud")) as cloud:
        yield cloud


@pytest.fixture
def two_owners(shared_cloud):
    """An Ironic that enforces its policy, its Keystone, and the record of the port of blue's node."""
    ironic, keystone = shared_cloud
    ironic.clear()
    deploy(ironic, "red-01", port(1), access(100), owner="red")
    _, blue_port = deploy(ironic, "blue-01", port(2), access(200), owner="blue")
    return ironic, keystone, blue_port


def configure_both_owners(project, keystone, user):
    """Make both nodes live, and then leave the project with this user's credentials."""
    switch = project.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    clouds = {name: keystone.cloud(name) for name in ("system-admin", user)}
    project.environment["OS_CLIENT_CONFIG_FILE"] = str(project.write("clouds.yaml", {"clouds": clouds}))
    succeed(project, "apply_switches", rackwire_ironic_cloud="system-admin")
    assert switch.ports()[port(2)].vlans == {200}
    project.variables["rackwire_ironic_cloud"] = user
    return switch


@pytest.mark.slow
@pytest.mark.xdist_group("keystone")
@pytest.mark.parametrize(
    ("user", "sees_everything"),
    [("system-reader", True), ("service", True), ("red-admin", False), ("red-service", False)],
)
def test_ironic_shows_its_conductors_only_to_those_who_see_every_node(two_owners, user, sees_everything):
    ironic, _, blue_port = two_owners

    def get(path):
        headers = {"X-Auth-Token": user, "X-OpenStack-Ironic-API-Version": "latest"}
        return requests.get(f"{ironic.url}/v1/{path}", headers=headers, timeout=60)

    names = {node["name"] for node in get("nodes").json()["nodes"]}
    assert names == ({"red-01", "blue-01"} if sees_everything else {"red-01"})
    assert get(f"ports/{blue_port['uuid']}").status_code == (200 if sees_everything else 404)
    assert get("conductors").status_code == (200 if sees_everything else 403)


@pytest.mark.xdist_group("keystone")
@pytest.mark.parametrize("user", ["red-admin", "red-service"])
def test_credentials_of_one_project_release_no_port_of_another(project, two_owners, user):
    _, keystone, _ = two_owners
    switch = configure_both_owners(project, keystone, user)
    before = switch.ports()
    run = project.run("apply_switches", rackwire_max_resets=ANY_NUMBER)
    assert switch.ports() == before, run.summary
    assert problems(run, port(2), severity="warning"), run.summary


@pytest.mark.xdist_group("keystone")
@pytest.mark.parametrize("user", ["system-reader", "service"])
def test_credentials_that_see_every_node_release_the_port_of_a_deleted_one(project, two_owners, user):
    ironic, keystone, _ = two_owners
    switch = configure_both_owners(project, keystone, user)
    ironic.force_state("blue-01", "manageable")
    ironic.call("DELETE", "nodes/blue-01")
    run = succeed(project, "apply_switches", rackwire_allow_loss="blue-01")
    assert (switch.ports()[port(1)].vlans, switch.ports()[port(2)].vlans) == ({100}, {IDLE}), run.summary


@pytest.mark.parametrize(
    "model",
    [model for model in one_of_each_family() if model.can("timer") and not model.can("timer_ends_with_session")],
    ids=repr,
)
def test_after_a_sigkill_before_the_confirmation_no_run_succeeds_until_the_job_is_finished(site, ironic, model):
    switch = site.add_switch("tor-1", model, SWITCH_ID, model.timer_setup() + model.lldp())
    _, its_port = deploy(ironic, "web-01", model.port(1), access(100))
    succeed(site, "apply_switches")

    def vlans():
        return switch.ports()[model.port(1)].vlans

    def is_saved():
        return model.comparable(switch.running_config()) == model.comparable(switch.saved_config())

    ironic.patch(f"ports/{its_port['uuid']}", {"/extra/switchport": access(200)})
    site.variables["rackwire_allow_loss"] = "web-01"
    kill_apply_switches(site, switch, lambda: vlans() == {200})

    run = site.run("apply_switches", rackwire_lock_timeout=1)
    assert vlans() == {200} and not is_saved()
    assert run.code != 0 and problems(run, "tor-1", severity="error"), run.summary
    run = site.run("verify")
    assert run.code != 0, run.summary
    assert any(problems(run, "tor-1", word, severity="error") for word in ("timer", "confirm", "roll", "revert"))

    switch.wait(3600)
    assert vlans() == {100}
    succeed(site, "apply_switches")
    switch.wait(3600)
    assert vlans() == {200} and is_saved()
    (month,) = site.directory.glob(".ansible/rackwire/journal/*")
    assert [json.loads(line)["outcome"] for line in month.open()] == ["applied", "interrupted", "applied"]


def test_a_quarantine_asks_ironic_for_every_cable_of_the_node(site, ironic):
    someone_elses = DEFAULT_MODEL.vlans(300) + DEFAULT_MODEL.access_port(port(3), 300)
    switch = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID, someone_elses)
    node, _ = deploy(ironic, "web-01", port(1), access(100))
    for number in (2, 3):
        ironic.add_port(node, SWITCH_ID, port(number))
    succeed(site, "apply_switches")

    run = site.run("change_ports", rackwire_operations=[{"operation": "disable_port", "node": "web-01"}])
    assert [switch.ports()[port(number)].enabled for number in (1, 2, 3)] == [False, False, True], run.summary
    assert run.code != 0 and problems(run, port(3), severity="error"), run.summary


def test_site_configures_neither_end_of_a_named_node_that_is_in_maintenance(site, ironic):
    """Each node is a closed port on loopback, so the summary names those that the run tried to configure."""
    switch = site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    site.variables |= {"rackwire_networks": [FLAT_NETWORK], "rackwire_profiles": [PROFILE]}
    for number in (1, 2):
        deploy(ironic, f"web-0{number}", port(number))
    succeed(site, "update_ironic")
    ironic.call("PUT", "nodes/web-01/maintenance", {"reason": "a new disk"})
    closed_port = {"ansible_host": "127.0.0.1", "ansible_port": free_port()}
    site.groups["nodes"] = {"web-01": dict(closed_port), "web-02": dict(closed_port)}
    before = switch.ports()[port(1)]

    run = site.run("site", rackwire_nodes="web-01,web-02", rackwire_node_serial="100%")
    assert switch.ports()[port(2)].vlans == {120} and problems(run, "web-02", severity="error"), run.output
    assert switch.ports()[port(1)] == before, run.summary
    assert not problems(run, "web-01", severity="error"), run.summary
    assert problems(run, "web-01", severity="warning"), run.summary


def test_two_shards_that_are_updated_in_turn_share_no_address(site, ironic):
    site.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
    site.variables |= {"rackwire_networks": [FLAT_NETWORK], "rackwire_profiles": [PROFILE]}
    deploy(ironic, "web-01", port(1), shard="east")
    deploy(ironic, "web-02", port(2), shard="west")

    def addresses(name):
        return ironic.node(name)["extra"].get("rackwire", {}).get("addresses", {}).get("ctl")

    succeed(site, "update_ironic", rackwire_ironic_shards="east")
    first = addresses("web-01")
    assert first and not addresses("web-02")
    succeed(site, "update_ironic", rackwire_ironic_shards="west")
    assert addresses("web-01") == first and addresses("web-02")
    assert addresses("web-02") != first
