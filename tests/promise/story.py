"""A story: a site drawn from a seed, and the steps that happen at it, each drawn from a seed of its own.

A step's choices depend only on those two seeds and the state of the site. So a story can be replayed from its code,
and shortened by leaving steps out.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from string import digits
from tempfile import TemporaryDirectory

from tests.promise.aftermath import note_aftermath
from tests.promise.evpn import BridgedWorld, EvpnWorld
from tests.promise.reach import frees_a_vni
from tests.promise.rules import RULES
from tests.promise.runs import carry_out
from tests.promise.steps import STEPS, open_site
from tests.promise.world import World

SITES = {"plain": "", "evpn": "e", "bridged": "b"}  # the letter before a site's seed
_WORLDS = {"": World, "e": EvpnWorld, "b": BridgedWorld}
_MOST_SUMMARY_LINES = 8
_MOST_DETAILS = 4
_MOST_FLAGS = 5  # one node's move may show what another would lose


@dataclass(frozen=True)
class Finding:
    rule: str
    circumstances: tuple  # what was out of the ordinary; with the rule, this tells one kind of finding from another
    detail: str
    code: str
    narrative: tuple

    def __str__(self):
        replay = f"Replay it with: python -m tests.promise.soak --replay {self.code}"
        return "\n".join([f"{self.rule}: {self.detail}", "", *self.narrative, "", replay])


class Story:
    def __init__(self, seed):
        self.seed = seed
        self.steps = []
        self.findings = []
        self.run_count = 0
        self.narrative = []
        self._directory = TemporaryDirectory(prefix="promise-")
        letter = str(seed).rstrip(digits)
        self.random = Random(seed if letter else int(seed))
        self.world = _WORLDS[letter](self.random)
        self.directory = Path(self._directory.name)
        self.tell(f"Site {seed}, {self.world}")
        open_site(self)

    @classmethod
    def replay(cls, code):
        seed, *steps = code.split(",")
        with cls(seed) as story:
            for step in steps:
                name, _, step_seed = step.partition(":")
                story.take_step(name, int(step_seed))
        return story

    @property
    def code(self):
        return ",".join([str(self.seed), *self.steps])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._directory.cleanup()

    def take_step(self, name, seed):
        self.steps.append(f"{name}:{seed}")
        self.random = Random(f"{self.seed} {name} {seed}")
        STEPS[name].take(self)

    def tell(self, line):
        self.narrative.append(line)

    def chance(self, probability):
        return self.random.random() < probability

    def run_unjudged(self, request):
        self.run_count += 1
        return carry_out(self.world, request, self.directory, self.random)

    def run(self, request):
        """Run a playbook, judge it by every rule, and note what the site has thereby been through."""
        approvals = self._preview_plans(request)
        run = replace(self.run_unjudged(request), approvals=approvals)
        self.tell_of(run)
        for name, rule in RULES.items():
            if details := list(rule(run, self)):
                self.report(name, "; ".join(details[:_MOST_DETAILS]), run)
        if request.writes:
            note_aftermath(run)
        return run

    def run_with_consent(self, request):
        """As an operator who means every loss: run, and run again with the flag that the errors give."""
        run = self.run(request)
        for _ in range(_MOST_FLAGS):
            names, bmcs = run.names_to_allow(), [] if self.world.mistakes else run.bmcs_to_vouch_for()
            if bmcs:
                request = replace(
                    request, variables=request.variables | {"adopt": [*bmcs, *request.variables.get("adopt", ())]}
                )
            elif not names and (run.succeeded or not frees_a_vni(run)):
                break
            allowed = sorted({*names, *(run.request.variables.get("allow_loss") or ())})
            flag = {"allow_loss": True if "true" in allowed else allowed} if allowed else {}
            run = self.run(replace(request, variables=request.variables | flag))
        return run

    def report(self, rule, detail, run):
        world, request = self.world, run.request
        circumstances = world.mistake_kinds | world.unusual_events | world.interruptions
        circumstances |= {request.view.kind, request.playbook} - {"API", "apply_switches"}
        circumstances |= {"phase"} & request.variables.keys()
        if request.rival:
            circumstances.add("two runs")
        if request.has_blanks:
            circumstances.add("blank variable")
        if run.interrupted:
            circumstances.add(request.trouble.kind)
        self.tell(f"  !! {rule}: {detail}")
        self.findings.append(Finding(rule, tuple(sorted(circumstances)), detail, self.code, tuple(self.narrative)))

    def _preview_plans(self, request):
        """For a run with rackwire_approved_plan: whether each switch that has a plan just now has an approved one."""
        if "approved_plan" not in request.variables:
            return {}
        preview = self.run_unjudged(replace(request.as_repeated(), check=True))
        plans = preview.digests() if preview.summary else {}
        approved = request.variables["approved_plan"]
        return {self.world.leaf_reached_as(host): digest in approved for host, digest in plans.items()}

    def tell_of(self, run):
        ending = f"exit {run.summary.status}" if run.summary else "crashed" if run.crash else "killed"
        request = run.request if run.interrupted else replace(run.request, trouble=None)
        self.tell(f"$ {request} -> {ending}")
        lines = run.summary.lines if run.summary else ()
        # Errors come last in a summary, and say the most.
        lines = sorted(lines, key=lambda line: not line.startswith("error: "))
        for line in lines[:_MOST_SUMMARY_LINES]:
            self.tell(f"    {line}")
        if len(lines) > _MOST_SUMMARY_LINES:
            self.tell(f"    and {len(lines) - _MOST_SUMMARY_LINES} more lines")


def shorten(finding):
    """The same finding in a story with as few steps as leaving them out one at a time gives."""
    position = finding.code.count(",") - 1
    while position > 0:
        parts = finding.code.split(",")
        story = Story.replay(",".join(parts[:position] + parts[position + 1 :]))
        alike = (each for each in story.findings if each.rule == finding.rule)
        finding = next((each for each in alike if set(each.circumstances) <= set(finding.circumstances)), finding)
        position = min(position, finding.code.count(",")) - 1
    return finding
