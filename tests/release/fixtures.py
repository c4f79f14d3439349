"""Finds and loads what each release left behind. README.md describes the folders."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.harness.fleet import Records
from tests.harness.routed import Routed

HERE = Path(__file__).parent


def each(pattern):
    """Test parameters: the paths that match in every release's folder. None at all would pin nothing, so it fails."""
    paths = sorted(HERE.glob(f"[0-9]*/{pattern}"))
    assert paths, f"no release has {pattern}"
    return [pytest.param(path, id=str(path.relative_to(HERE))) for path in paths]


def load(path):
    return json.loads(path.read_text())


def as_records(lists):
    """Stored records, to which a test can add its own without reusing a UUID or a MAC."""
    records = Records(first_number=1000)
    records.update(lists)
    return records


def named(records, name):
    (node,) = (node for node in records["nodes"] if node["name"] == name)
    return node


def set_state(node, state):
    """As Ironic does, in those fields that the record has. A tear-down leaves a lessee that was set by hand."""
    node["provision_state"] = state
    if "provision_updated_at" in node:
        node["provision_updated_at"] = datetime.now(UTC).isoformat()
    if "instance_uuid" in node and state == "available":
        node["instance_uuid"] = None


def routed_fabric(folder):
    """The fabric of a release's `ironic` folder, in memory."""
    variables = load(folder / "variables.json")
    shared = without_prefix(variables["all"])
    fabric = Routed(shared.pop("networks"), shared.pop("profiles"), **shared)
    fabric.switches = {host: without_prefix(own) for host, own in variables["switches"].items()}
    fabric.ironic = as_records(load(folder / "records.json"))
    return fabric


def without_prefix(variables):
    return {name.removeprefix("rackwire_"): value for name, value in variables.items()}
