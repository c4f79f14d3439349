"""Turns off each rule of the gate in turn, and shows that the judge or a test then fails: python -m tests.mutants"""

import argparse
import gc
import io
import sys
import time
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.gate import (
    gains,
    gate,
    gateways,
    grounds,
    overlay,
    ports,
    service,
    unclassed,
    vni_gains,
)
from tests.promise.soak import tell_story
from tests.promise.steps import STEPS
from tests.promise.story import SITES, Story

OVERLAY = "overlay."  # before the name of a rule that only an EVPN site can show
# For each rule, a story that shows its lack. If that no longer does, a search begins with the same steps.
STORIES = {
    "untagged_vlan": "1,takeover.on_the_provisioning_network:1",
    "tagged_vlans": "1,chores.mass_edit:1,change:1",
    "mtu": "1,chores.mass_edit:1,change:1",
    "rail": "1,rails.renumbered:1",
    "bond": "1,chores.bonds_edited:1",
    "traffic": "1,chores.baseline_grows:1",
    "fallback_vlans": "1,narrowing.member_falls_back:1",
    "half_of_bond": "1,half:1",
    "shown_torn_down": "1,day:1",
    "shown_redeployed": "1,change:1,tenants.leaving_with_a_fault:1",
    "never_in_use": "1",
    "not_yet_a_tenants": "1,day:1,chores.staging:1",
    "node_is_protected": "1,mistake:1",
    "moved_away_from_gateway": "1,subnet:1",
    "holder_shown_torn_down": "1,subnet:1",
    "holder_is_protected": "1,subnet:1",
    "left_without_any": "1,mistake:1",
    "lifted_onto_outdated_vlans": "1,tenants.rented_again_in_quarantine:1",
    "by_outdated_evidence": "1,tenants.old_export_after_a_redeploy:1",
    "still_anothers_server": "1,tenants.lessee_changed:1",
    "had_by_another": "1,tenants.operation_crosses_tenants:1",
    "last_had_by_another": "1,tenants.rented_again:1",
    "may_be_had_by_another": "1,takeover.vlan_of_an_unmarked_server:1",
    "gateway_losses": "1,subnet:1",
    "gateway_narrowing": "1,narrowing.smaller_gateway_mtu:1",
    "gateway_restarts": "1,chores.network_with_jumbo_frames:1",
    "contested": "1,tenants.two_tenants_ask_for_a_new_vlan:1",
    "forbidden_fixings": "1,classes.nic_poses_as_bmc:1",
    "overlay.by_vnis": "e2,overlay.renumbered_beside_the_peers_server:1",
    "overlay.by_pairs_check": "e2,overlay.vni_for_a_live_vlan:1",
    "overlay.by_vrfs": "e2,overlay.vrf_with_another_user:1",
    "overlay.by_gateways": "e2,overlay.smaller_anycast_mtu:1",
    "overlay.other_users": "e2,overlay.vrf_with_another_user:1",
    "overlay.servers_on_peer": "e2,overlay.renumbered_beside_the_peers_server:1",
    "overlay.unread_peer": "e2,overlay.renumbered_beside_the_peers_server:6",
    "overlay.had_by_another": "e2,overlay.anothers_vni_on_one_leaf:2",
    "overlay.servers_here": "e2,overlay.smaller_anycast_mtu:1",
    "overlay.narrowing": "e2,overlay.smaller_anycast_mtu:1",
    "overlay.gained_under_ports": "e2,overlay.given_away_on_one_leaf:1",
    "overlay.may_be_had_on_an_unread_switch": "e2,overlay.vni_taken_from_an_unread_leaf:1",
    "overlay.tenants_elsewhere": "e3,overlay.idle_vni_taken_in_a_tear_down:1",
    "overlay.contested": "e2,overlay.anothers_vni_on_one_leaf:1",
}
_OF_RAILS = "contract/overlay/test_rails.py"
_OF_SLIPS = "contract/overlay/test_slips.py"
_OF_TAGS = "contract/translation/test_tag_changes.py"
# The gate's defaults are for changes that the planner does not make yet, so no story can show their lack. The rules for
# tags need certain models, which a site seldom has.
TESTS = {
    "attributes_without_rules": "unit/switch/test_gate.py::test_a_change_of_an_attribute_that_has_no_rule_is_a_loss",
    "unclassed_in_a_port": "unit/switch/test_gate.py::test_a_change_of_a_drivers_record_that_has_no_rule_is_a_loss",
    "unclassed_in_a_gateway": "unit/switch/test_gate.py::test_so_is_one_of_a_gateways_record",
    "unclassed_objects": "unit/switch/test_gate.py::test_to_delete_a_vlan_takes_it_from_its_ports",
    "unclassed_options": "unit/switch/test_gate.py::test_an_option_may_only_be_set_if_its_driver_calls_that_harmless",
    "tags": f"{_OF_TAGS}::test_a_tag_that_changes_needs_consent_and_leads_nowhere_else_meanwhile",
    "restart": "unit/drivers/ovs/test_sides.py::test_the_first_tag_under_a_running_server_is_a_loss",
    "doubted": "unit/drivers/test_translation_limits.py::test_a_first_tag_beside_a_running_native_vlan_needs_consent",
    "rail_of_another": f"{_OF_RAILS}::test_undo_brings_back_no_rail_that_is_now_another_tenants",
    "lost_rail_of_ended_deployment": "contract/overlay/test_lost_rails.py::test_it_is_shut_when_its_deployment_ends",
    "is_fixed": "contract/promise/test_fixed_ports.py::test_a_bmc_is_cut_off_only_with_consent",
    "lost_with_class": "contract/promise/test_fixed_ports.py::test_to_leave_the_class_needs_consent_on_the_same_vlan",
    "overlay.given_to_another": f"{_OF_SLIPS}::test_a_tenant_without_servers_keeps_its_vni",
    "overlay.may_be_had_by_another": f"{_OF_SLIPS}::test_ironic_stands_in_for_a_leaf_that_is_not_read",
    "overlay.routed_to_another": (
        "contract/overlay/test_unread_leaves.py"
        "::test_a_number_is_not_free_while_a_gateway_without_servers_joins_it_to_its_tenant"
    ),
    "overlay.not_ours": "unit/switch/test_gate.py::test_nobody_can_consent_to_a_change_of_someone_elses_vni",
    "overlay.shutting_out": "unit/switch/test_gate.py::test_a_prefix_that_a_vrfs_gateway_shuts_out_is_a_loss",
}


def mutants():
    """Each rule's name, with a patch that turns it off."""
    for module, table in ((service, "KINDS_OF_LOSS"), (ports, "RULES"), (gateways, "RULES"), (gains, "RULES")):
        yield from _without_each(module, table)
    for name in ("gateway_losses", "gateway_narrowing", "gateway_restarts", "unclassed_objects"):
        yield name, patch.object(gate, name, lambda *_: ())
    yield "contested", patch.object(gate, "contested", lambda *_: {})
    yield "forbidden_fixings", patch.object(gate, "forbidden_fixings", lambda *_: {})
    yield "lost_with_class", patch.object(ports, "lost_with_class", lambda *_: ())
    yield "attributes_without_rules", patch.object(service, "differing", lambda *_: [])
    yield "unclassed_in_a_port", patch.object(service, "unclassed_change", lambda *_: None)
    yield "unclassed_in_a_gateway", patch.object(gateways, "unclassed_change", lambda *_: None)
    yield "unclassed_options", patch.object(unclassed, "_is_classed", lambda *_: True)
    for name, turned_off in _of_overlay():
        yield f"{OVERLAY}{name}", turned_off


def _of_overlay():
    for module, table in ((overlay, "HARMS"), (overlay, "LOSERS_ELSEWHERE"), (vni_gains, "RULES")):
        yield from _without_each(module, table)
    yield "servers_here", patch.object(overlay, "_staying_servers", lambda *_: ())
    yield "shutting_out", patch.object(overlay, "_shutting_out", lambda *_: "")
    yield "narrowing", patch.object(overlay, "narrowing", lambda *_: "")
    yield "not_ours", patch.object(overlay, "_not_ours", lambda *_: ())
    yield "gained_under_ports", patch.object(vni_gains, "_under_ports", lambda *_: ())
    yield "tenants_elsewhere", patch.object(grounds.Grounds, "may_have_tenants_elsewhere", grounds.Grounds.has_tenants)
    yield "contested", patch.object(gate, "contested_vnis", lambda *_: {})


def _without_each(module, table):
    rules = getattr(module, table)
    for rule in rules:
        yield rule.__name__.lstrip("_"), patch.object(module, table, [each for each in rules if each is not rule])


def first_finding(turned_off, code, names, first_seed, minutes, site=int):
    """The first that the same story does not have with the rule turned on. The story `code` is tried first."""
    deadline = time.monotonic() + 60 * minutes
    for seed in count(first_seed - bool(code)):
        with turned_off:
            is_new = seed >= first_seed
            story = tell_story(site(seed), names, deadline, stop_at_finding=True) if is_new else Story.replay(code)
        if story.findings and not Story.replay(story.code).findings:
            return story.findings[0]
        if time.monotonic() >= deadline:
            break
    return None


def fails_only_without(turned_off, test):
    def status():
        with redirect_stdout(io.StringIO()):
            return pytest.main([str(Path(__file__).parent / test), "-x", "--one-model", "-p", "no:cacheprovider"])

    with turned_off:
        without = status()
    return without is pytest.ExitCode.TESTS_FAILED and status() is pytest.ExitCode.OK


def how_found(name, turned_off, arguments):
    if name in TESTS and not arguments.steps:
        return f"by {TESTS[name]}" if fails_only_without(turned_off, TESTS[name]) else None
    code = "" if arguments.steps else STORIES.get(name, "")
    names = arguments.steps or [step.partition(":")[0] for step in code.split(",")[1:]]
    site = (lambda seed: f"{SITES['evpn']}{seed}") if name.startswith(OVERLAY) else int
    finding = first_finding(turned_off, code, names, arguments.seed, arguments.minutes, site)
    if finding and finding.code != code:
        finding = shorten_without(turned_off, finding)
        return f"{finding.rule}, in a new story for STORIES: {finding.code}"
    return finding and f"{finding.rule}, in story {finding.code}"


def shorten_without(turned_off, finding):
    """Its last step alone, if that is enough."""
    seed, *steps = finding.code.split(",")
    if len(steps) > 1:
        return first_finding(turned_off, f"{seed},{steps[-1]}", (), 1, minutes=0) or finding
    return finding


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("rules", nargs="*", help=f"any of: {', '.join(dict(mutants()))}")
    parser.add_argument("--minutes", type=float, default=10, help="the longest search for one rule")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", nargs="+", choices=STEPS, metavar="STEP", help="search anew, with only these steps")
    arguments = parser.parse_args()
    if unknown := set(arguments.rules) - dict(mutants()).keys():
        parser.error(f"there is no rule {', '.join(sorted(unknown))}")
    gc.freeze()
    survivors = 0
    for name, turned_off in mutants():
        if arguments.rules and name not in arguments.rules:
            continue
        found = how_found(name, turned_off, arguments)
        survivors += not found
        print(f"{name}: {found or 'NOT FOUND'}", flush=True)
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main())
