"""Runs whose credentials may not see every node, against a real Ironic that enforces its policy."""

import pytest

from tests.harness.fleet import SWITCH_ID, access
from tests.lab.keystone import ironic_behind_keystone
from tests.lab.models import DEFAULT_MODEL

pytestmark = pytest.mark.xdist_group("partial-view")
WARNING = "may not see every node"


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cloud")
    with ironic_behind_keystone(directory) as (ironic, keystone):
        yield ironic, keystone, directory / "ironic.log"


@pytest.fixture
def site(project, cloud):
    """A fresh switch, a node that has no owner, and the credentials of one project's administrator."""
    ironic, keystone, _ = cloud
    ironic.clear()
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, DEFAULT_MODEL.port(1), access(100))
    ironic.force_state("web-01", "active")
    project.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID, DEFAULT_MODEL.lldp())
    clouds = {name: keystone.cloud(name) for name in ("red-admin", "red-service", "service")}
    project.environment["OS_CLIENT_CONFIG_FILE"] = str(project.write("clouds.yaml", {"clouds": clouds}))
    project.variables["rackwire_ironic_cloud"] = "red-admin"
    project.groups["nodes"] = {"web-01": {"ansible_connection": "local"}}
    return project


def warnings(run):
    return [line for line in run.summary if line.startswith("warning") and WARNING in line]


@pytest.mark.parametrize("playbook", ["apply_switches", "render", "import_switches", "update_ironic", "apply_nodes"])
def test_each_run_warns_once(site, playbook):
    run = site.run(playbook)
    assert len(warnings(run)) == 1, run.output


def test_an_undo_warns(site):
    site.variables["rackwire_journal_dir"] = str(site.directory / "journal")
    assert site.run("apply_switches", rackwire_ironic_cloud="service").changed
    run = site.run("undo", "--check", rackwire_undo="last")
    assert len(warnings(run)) == 1, run.output


def test_the_role_that_only_reads_warns(site):
    run = site.run([{"hosts": "localhost", "gather_facts": False, "roles": ["rackwire.fabric.ironic"]}])
    assert run.code == 0 and WARNING in " ".join(run.output.split()), run.output


def test_the_inventory_warns_also_from_its_cache(site):
    cache = {"cache": True, "cache_plugin": "ansible.builtin.jsonfile", "cache_connection": "cache"}
    site.write("ironic.yml", {"plugin": "rackwire.fabric.ironic", "cloud": "red-admin", **cache})
    for _ in range(2):
        run = site.command("ansible-inventory", "-i", "ironic.yml", "--graph")
        assert run.code == 0 and WARNING in " ".join(run.output.split()), run.output
        site.write("clouds.yaml", {"clouds": {}})


def test_verify_fails_if_it_sees_no_node_and_only_warns_if_it_sees_some(site, cloud):
    del site.groups["nodes"]
    run = site.run("verify")
    assert run.code == 2 and "these credentials see no node" in run.summary[-1] and warnings(run), run.output
    cloud[0].add_node("red-01", owner="red")
    run = site.run("verify")
    assert run.code == 0 and len(warnings(run)) == 1, run.output


def test_verify_fails_for_a_shard_without_nodes_but_not_for_an_ironic_without_any(site, cloud):
    del site.groups["nodes"]
    site.variables["rackwire_ironic_cloud"] = "service"
    run = site.run("verify", rackwire_ironic_shards="typo")
    assert run.code == 2 and "Ironic has no node in 'typo'" in run.summary[-1], run.output
    cloud[0].clear()
    run = site.run("verify")
    assert (run.code, run.summary) == (0, ["tor-1: nothing to change"]), run.output


@pytest.mark.parametrize(("user", "warned"), [("service", 0), ("red-service", 1)])
def test_a_run_of_many_tasks_warns_once(site, cloud, user, warned):
    run = site.run("site", "--check", rackwire_ironic_cloud=user, rackwire_fill_links=True)
    assert len(warnings(run)) == warned and "Work out the nodes' networks" in run.output, run.output
