"""Runs the judge on fresh seeds: make soak, or python -m tests.promise.soak --minutes 20"""

import argparse
import gc
import secrets
import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from random import Random

from tests.lab.models import AUDITS
from tests.promise.steps import EVPN_NAMES, STEPS, WEIGHTED_NAMES
from tests.promise.story import SITES, Story, shorten

STEPS_IN_A_STORY = 16
# The next sound run makes up for a breach of these rules. After any other, the story's later findings only echo it.
_MENDABLE = ("1-", "3-", "4-")


def tell_story(seed, names, deadline, *, stop_at_finding):
    """Without `names`, its steps are any that suit the site, and half of the sites have rails and BMCs throughout."""
    random = Random(f"steps {seed}")
    has_residents = "residents" in names if names else random.random() < 0.5
    with Story(seed) as story:
        names = names or (EVPN_NAMES if story.world.has_evpn else WEIGHTED_NAMES)
        if has_residents:
            story.take_step("residents", 0)
        while len(story.steps) < STEPS_IN_A_STORY and time.monotonic() < deadline:
            if any(stop_at_finding or not each.rule.startswith(_MENDABLE) for each in story.findings):
                break
            story.take_step(random.choice(names), random.randrange(1000))
    return story


class Kinds:
    """Findings by rule and circumstances, each with its count and its shortest story."""

    def __init__(self):
        self.counts = Counter()
        self.examples = {}

    def add(self, finding):
        kind = finding.rule, finding.circumstances
        self.counts[kind] += 1
        self.examples[kind] = min(self.examples.get(kind, finding), finding, key=lambda each: len(each.narrative))

    def simplest(self):
        """Without the kinds that only add circumstances to another of the same rule."""
        for rule, circumstances in sorted(self.examples):
            others = (set(other) for other_rule, other in self.examples if other_rule == rule and other)
            if not any(other < set(circumstances) for other in others):
                yield self.examples[rule, circumstances], self.counts[rule, circumstances]


def soak(first_seed, sites, names, minutes, kinds):
    """Tell stories until the time is up. Without `kinds` to collect them in, stop at a finding and return it."""
    deadline = time.monotonic() + 60 * minutes
    stories = steps = runs = 0
    for seed, site in ((seed, site) for seed in count(first_seed) for site in sites):
        story = tell_story(f"{SITES[site]}{seed}", names, deadline, stop_at_finding=kinds is None)
        stories += 1
        steps += len(story.steps)
        runs += story.run_count
        if kinds is not None:
            for finding in story.findings:
                kinds.add(finding)
        if (story.findings and kinds is None) or time.monotonic() >= deadline:
            break
    print(f"Seeds {first_seed} to {seed}: {stories} stories, {steps} steps, {runs} runs")
    return story.findings[0] if story.findings and kinds is None else None


def _print_kinds(kinds, directory):
    for number, (finding, times) in enumerate(kinds.simplest(), start=1):
        print(f"{number}. {finding.rule} [{', '.join(finding.circumstances)}] x{times}")
        print(f"     {finding.detail.strip().splitlines()[-1]}\n     --replay {finding.code}")
        if directory:
            directory.mkdir(parents=True, exist_ok=True)
            (directory / f"{number}.txt").write_text(f"{finding}\n")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promise.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, help="of the first story; the others count up from it")
    parser.add_argument("--steps", nargs="+", choices=STEPS, help="take only these steps")
    parser.add_argument("--sites", nargs="+", choices=SITES, default=SITES, help="each seed gives a story at each")
    parser.add_argument("--collect", action="store_true", help="go on after a finding, and list them by kind")
    parser.add_argument("--stories", type=Path, metavar="DIRECTORY", help="with --collect, write each kind's story")
    parser.add_argument("--replay", metavar="CODE", help="tell the story that a finding gave the code of")
    arguments = parser.parse_args()
    gc.freeze()  # Otherwise the collector walks all of Ansible, again and again.
    if arguments.replay:
        story = Story.replay(arguments.replay)
        print("\n".join(story.narrative))
        return bool(story.findings)
    first_seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    if arguments.collect:
        kinds = Kinds()
        soak(first_seed, arguments.sites, arguments.steps, arguments.minutes, kinds)
        _print_kinds(kinds, arguments.stories)
        return bool(kinds.examples)
    finding = soak(first_seed, arguments.sites, arguments.steps, arguments.minutes, None)
    print(shorten(finding) if finding else "No findings")
    return bool(finding)


if __name__ == "__main__":
    with ExitStack() as audits:
        for audit in AUDITS:
            audits.enter_context(audit())
        has_findings = main()
    sys.exit(has_findings)
