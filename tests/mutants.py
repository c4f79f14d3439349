"""Turns off each rule of the gate in turn, and shows that the judge then fails: python -m tests.mutants"""

import argparse
import gc
import sys
import time
from itertools import count
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.gate import gains, gate, gateways, ports, service
from tests.promise.soak import tell_story
from tests.promise.steps import STEPS, WEIGHTED_NAMES
from tests.promise.story import Story

# These rules matter only in a few steps, which a search among all of them takes long to meet.
_STEPS_FOR = {
    "half_of_bond": ["half"],
    "fallback_vlans": ["narrowing"],
    "gateway_narrowing": ["narrowing"],
    "lifted_onto_outdated_vlans": ["tenants"],
    "may_be_had_by_another": ["takeover"],
    "contested": ["tenants"],
}


def mutants():
    """Each rule's name, with a patch that turns it off."""
    for module, table in ((service, "KINDS_OF_LOSS"), (ports, "RULES"), (gateways, "RULES"), (gains, "RULES")):
        rules = getattr(module, table)
        for rule in rules:
            yield rule.__name__.lstrip("_"), patch.object(module, table, [each for each in rules if each is not rule])
    for name in ("gateway_losses", "gateway_narrowing", "gateway_restarts"):
        yield name, patch.object(gate, name, lambda *_: ())
    yield "contested", patch.object(gate, "contested", lambda *_: {})


def first_finding(turned_off, first_seed, names, minutes):
    """The first that the same story does not have with the rule turned on."""
    deadline = time.monotonic() + 60 * minutes
    for seed in count(first_seed):
        with turned_off:
            story = tell_story(seed, names, deadline, stop_at_finding=True)
        if story.findings and not Story.replay(story.code).findings:
            return story.findings[0]
        if time.monotonic() >= deadline:
            break
    return None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("rules", nargs="*", help=f"any of: {', '.join(dict(mutants()))}")
    parser.add_argument("--minutes", type=float, default=10, help="the longest search for one rule")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", nargs="+", choices=STEPS, help="take only these steps")
    arguments = parser.parse_args()
    gc.freeze()
    survivors = 0
    for name, turned_off in mutants():
        if arguments.rules and name not in arguments.rules:
            continue
        steps = arguments.steps or _STEPS_FOR.get(name, WEIGHTED_NAMES)
        finding = first_finding(turned_off, arguments.seed, steps, arguments.minutes)
        survivors += not finding
        print(f"{name}: {f'{finding.rule}, in story {finding.code}' if finding else 'NOT FOUND'}", flush=True)
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main())
