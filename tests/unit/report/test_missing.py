"""Ansible's failures that come of a missing collection. tests/packaging has the real ones."""

from pathlib import Path

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.missing import explained

ROLES = Path(__file__).parents[3] / "roles"
# These work on nodes, whose connection is Ansible's own.
ON_NODES = ("nodes/tasks/", "verify/tasks/nodes.yml")


@pytest.mark.parametrize(
    ("failure", "fix"),
    [
        ("Task failed: network os cisco.nxos.nxos is not supported", "collection install cisco.nxos`."),
        ("network os eos is not supported", "collection install arista.eos`."),
        ("the connection plugin 'netconf' was not found", "collection install ansible.netcommon`."),
        ("network os juniper.device.junos is not supported", "Set ansible_connection to ansible.netcommon.netconf."),
    ],
)
def test_the_fix(failure, fix):
    assert explained(failure).endswith(fix)


@pytest.mark.parametrize(
    "failure",
    ["network os cisco.ios.iso is not supported", "the connection plugin 'ansible.netcommon.cli' was not found"],
)
def test_a_misspelt_name_is_not_taken_for_a_missing_collection(failure):
    assert explained(failure) == failure


def test_what_runs_once_for_all_switches_needs_no_switchs_collection():
    """Ansible would load the first host's connection for it, and a failure there would end the whole run."""
    exposed = [
        f"{path.relative_to(ROLES)}: {task['name']}"
        for path in ROLES.glob("*/tasks/*.yml")
        if not str(path.relative_to(ROLES)).startswith(ON_NODES)
        for task in yaml.safe_load(path.read_text())
        if task.get("run_once") is True and "delegate_to" not in task
        if task.get("vars", {}).get("ansible_connection") != "local"
    ]
    assert exposed == []
