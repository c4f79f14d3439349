"""A short, fixed sample of stories. `make soak` runs fresh ones for as long as you like."""

import re
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.mutants import STORIES, mutants
from tests.promise.runs import Request
from tests.promise.servers import SHARED_VLAN
from tests.promise.steps import WEIGHTED_NAMES, life, takeover, tenants
from tests.promise.story import Story, shorten

pytestmark = pytest.mark.slow

PLANNER = "ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.proposal"
SEEDS = st.integers(0, 999_999)


class LifeAtASite(RuleBasedStateMachine):
    story = None

    @initialize(seed=SEEDS)
    def open_site(self, seed):
        self.story = Story(seed)

    @rule(name=st.sampled_from(WEIGHTED_NAMES), seed=SEEDS)
    def take_step(self, name, seed):
        self.story.take_step(name, seed)

    @invariant()
    def the_promise_is_kept(self):
        assert not self.story.findings, str(shorten(self.story.findings[0]))

    def teardown(self):
        if self.story:
            self.story.close()


TestPromise = LifeAtASite.TestCase
# Hypothesis would shrink for minutes, mostly by trying other seeds. `shorten` only leaves steps out.
TestPromise.settings = settings(max_examples=4, stateful_step_count=6, phases=[Phase.generate])


# Between them, these sites have every family on a lone leaf and as the pair.
@pytest.mark.parametrize(
    "code",
    [
        "e1,overlay.tenant_moves:1,overlay.misnumbered:1,replacement:1,settle:1",
        "e2,overlay.misnumbered_calls:1,overlay.made_by_hand:1,overlay.vni_down:1,settle:1",
        "e3,driver.life_cycle:1,overlay.renumbering_undone:1,trouble:1,settle:1",
        "b1,overlay.tenant_moves:1,overlay.misnumbered:1,rails.life_cycle:1,settle:1",
    ],
    ids=lambda code: code.partition(",")[0],
)
def test_the_promise_is_kept_at_an_evpn_site(code):
    story = Story.replay(code)
    assert not story.findings, str(story.findings[0])


@pytest.mark.parametrize(
    ("mutant", "broken"),
    [("overlay.by_vnis", "1-loss-without-consent"), ("overlay.had_by_another", "2-tenants-joined-by-the-overlay")],
    ids=["a loss", "a leak"],
)
def test_the_judge_notices_that_a_rule_for_the_overlay_is_off(mutant, broken):
    with dict(mutants())[mutant]:
        story = Story.replay(STORIES[mutant])
    assert broken in {finding.rule for finding in story.findings}


@pytest.mark.parametrize("seed", ["1", "e1"], ids=["plain", "EVPN"])
def test_the_promise_is_kept_to_rails_and_bmcs_in_ordinary_steps(seed):
    story = Story.replay(f"{seed},residents:0,day:1,mistake:1,trouble:1,quarantine:1,rails.marker_erased:1,settle:1")
    assert story.world.gpus and story.world.bmcs
    assert not story.findings, str(story.findings[0])


def test_the_judge_notices_a_stale_fragment_that_stays():
    code = "1,fragments.stale_fragments:1"
    assert not Story.replay(code).findings
    with patch(f"{PLANNER}.with_recall", lambda _intent, facts, *_: facts):
        assert "2-stale-fragment-in-silence" in {finding.rule for finding in Story.replay(code).findings}


@pytest.mark.parametrize(
    "code",
    [
        "1,fragments.moved_on_since_the_load:1",
        "1,fragments.wrong_fragment:2,fragments.wrong_fragment:3",
        "e3,fragments.wrong_fragment:5",
        "1,fragments.quarantine_without_the_folder:4",
    ],
)
def test_the_promise_is_kept_after_a_load(code):
    story = Story.replay(code)
    assert not story.findings, str(story.findings[0])


def test_a_story_replays_from_its_code():
    first, second = (Story.replay("1,mistake:1,trouble:1") for _ in range(2))
    assert _without_random_names(first.narrative) == _without_random_names(second.narrative)


def test_the_operator_consents_with_the_flag_from_the_error():
    with Story(1) as story:
        server = life.plain_servers(story)[0]
        server.set_need(replace(server.need, untagged=SHARED_VLAN, tagged=frozenset()))
        story.world.unusual_events.add("edit")
        run = story.run_with_consent(Request())
    assert run.succeeded
    assert run.request.variables == {"allow_loss": [server.name]}
    assert not story.findings


@pytest.mark.parametrize(
    ("mutant", "episode", "broken"),
    [
        ("untagged_vlan", takeover.on_the_provisioning_network, "1-loss-without-consent"),
        ("contested", tenants.two_tenants_ask_for_a_new_vlan, "2-tenants-reach-each-other"),
    ],
    ids=["a loss", "a leak"],
)
def test_the_judge_notices_that_a_rule_of_the_gate_is_off(mutant, episode, broken):
    with Story(1) as story, dict(mutants())[mutant]:
        episode(story)
    assert broken in {finding.rule for finding in story.findings}


def _without_random_names(lines):
    return [re.sub(r", as [0-9a-f]{12}$|promise-\w+", "", line) for line in lines]
