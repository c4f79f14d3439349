"""Inputs whose cost once grew faster than they did."""

from functools import partial
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from tests.bench.growth_lab import Lab
from tests.bench.growth_measure import Case
from tests.bench.growth_playbooks import rendering
from tests.bench.growth_plays import Plays
from tests.harness.fleet import access, trunk
from tests.harness.rack import errors
from tests.harness.stacks import shift_cables, stack_with_servers, usable_vlans
from tests.lab.models import DEFAULT_MODEL, one_of_each_family

STACKING_MODELS = [model for model in one_of_each_family() if model.can("stacks")]


def shared_placeholder(directory: Path, scale: int):
    lab, count = Lab(directory, 1), 200 * scale
    for number in range(count):
        node = lab.records.node(f"node-{number}", owner=None, shard=None)
        lab.records.port(node, DEFAULT_MODEL.port(1), access(100), lab.leaves[0].id)
    plays = Plays(lab)

    def work() -> None:
        problems = plays.run("render").problems
        assert len({name for each in problems for name in (each.node, each.other_node)} - {None}) == count

    return work


def shifted_cables(_directory: Path, scale: int):
    count = 43 * scale
    rack = stack_with_servers(DEFAULT_MODEL, count, access(100))
    rack.apply()
    shift_cables(rack)

    def work() -> None:
        result = rack.apply(check=True, max_resets=count)
        assert len(errors(result)) == count and not result.commands

    return work


def wide_trunks(model, _directory: Path, scale: int):
    rack = stack_with_servers(model, 108, trunk(*usable_vlans(400 * scale)))

    def work() -> None:
        result = rack.apply(check=True)
        assert not errors(result) and sum(change.is_interface for change in result.changes) == 108

    return work


def render_without_supernets(directory: Path, scale: int):
    """Each node has a route to every other leaf, so the output grows with the square."""
    render = rendering(Lab.routed(directory, 8 * scale, supernets=False))

    def work() -> int:
        render()
        return sum(path.stat().st_size for path in directory.glob("output/**/*.*"))

    return work


def spaces_in_a_heading(directory: Path, scale: int):
    export = directory / "nodes.csv"
    export.write_text(f"uuid{' ' * 4_000 * scale}name\n")
    plays = Plays(Lab(directory, 1, rackwire_ironic_cloud="", rackwire_ironic_files=str(export)))

    def work() -> None:
        with pytest.raises(Refusal, match="no row of headings"):
            plays.run("render")

    return work


CASES = (
    Case("2,000 ports that share one placeholder for their cable, against a tenth", shared_placeholder),
    Case("430 cables that shift by one port, with the last refused, against a tenth", shifted_cables),
    *(
        Case(f"The plan for 108 trunks of 4,000 VLANs on `{model.name}`, against 400", partial(wide_trunks, model))
        for model in STACKING_MODELS
    ),
    Case("`render` without supernets, 1,920 nodes on 80 switches, against a tenth", render_without_supernets),
    Case("A CSV heading with 40,000 spaces, against a tenth", spaces_in_a_heading),
)
