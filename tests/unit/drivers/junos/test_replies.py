"""Replies come in several forms, and one that cannot be read is never taken for "nothing found"."""

import pytest

from tests.harness.bonds import bond
from tests.harness.fleet import access
from tests.harness.gateways import api, leaf
from tests.harness.outcomes import outcome_and_codes
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.lab.junos.operational import Variant
from tests.lab.switch import Neighbour

pytestmark = pytest.mark.family("junos")
every_variant = pytest.mark.parametrize("variant", Variant, ids=lambda variant: variant.name.lower())
SPINE = Neighbour("02:00:00:00:0f:01", "et-0/0/1", "spine-1", capabilities=frozenset({"bridge", "router"}))
FAILURES = {"text": "unreadable-output", "denied": "switch-failed"}
ONE_NEIGHBOUR = ("get-lldp-interface-neighbors", "get-lldp-interface-neighbors-information")


def codes(result):
    return [problem.code for problem in result.problems]


def spoil(rack, how, *rpcs):
    {"text": rack.switch.text_replies, "denied": rack.switch.unauthorized}[how].update(rpcs)


def cabled_to_a_spine(model):
    rack = Rack(model, model.lldp())
    rack.switch.neighbours[model.port(1)] = SPINE
    rack.ironic.server("web-01", model.port(1), access(100))
    return rack


def healthy_bond(model):
    rack = Rack(model, model.lldp())
    bond(rack, access(100))
    rack.settle()
    rack.switch.learned_macs[rack.ironic["ports"][0]["address"]] = model.port(1)
    assert not rack.verify().problems
    return rack


@every_variant
def test_the_uplink_guard_reads_every_form(model, variant):
    rack = cabled_to_a_spine(model)
    rack.switch.variants.add(variant)
    assert codes(rack.apply()) == ["port-is-uplink"] and not rack.port(1).vlans


@pytest.mark.parametrize("how", ["text", "denied"])
@pytest.mark.parametrize("rpcs", [("get-lldp-neighbors-information",), ONE_NEIGHBOUR], ids=["list", "detail"])
def test_an_uplink_guard_that_cannot_see_says_so(model, rpcs, how):
    rack = cabled_to_a_spine(model)
    spoil(rack, how, *rpcs)
    for result in (rack.apply(check=True), rack.apply()):
        assert outcome_and_codes(result) == ("failed", FAILURES[how]) and "get-lldp-" in result.problems[0].message


@pytest.mark.parametrize("how", ["text", "denied"])
def test_a_pending_commit_that_cannot_be_seen_is_not_confirmed_in_silence(model, how):
    rack = Rack(model)
    rack.switch.open_session().send("<commit-configuration><confirmed/></commit-configuration>")
    rack.ironic.server("web-01", model.port(1), access(100))
    spoil(rack, how, "get-commit-information")
    result = rack.apply()
    assert outcome_and_codes(result) == ("failed", FAILURES[how])
    assert "get-commit-information" in result.problems[0].message


@every_variant
def test_verify_reads_every_form(model, variant):
    rack = healthy_bond(model)
    usual = rack.verify()
    rack.switch.variants.add(variant)
    result = rack.verify()
    assert not result.problems and (result.cabling, result.panel) == (usual.cabling, usual.panel)
    rack.switch.lacp_silent.add(model.port(1))
    rack.switch.links_down.add(model.port(2))
    assert sorted(codes(rack.verify())) == ["no-link", "not-bundled"]


@pytest.mark.parametrize("state", ["Detached", "Waiting", "Attached", "Collecting"])
def test_a_member_is_bundled_only_once_it_distributes(model, state):
    rack = healthy_bond(model)
    rack.switch.lacp_silent.add(model.port(1))
    rack.switch.unbundled_state = state
    assert codes(rack.verify()) == ["not-bundled"]


@pytest.mark.parametrize("how", ["text", "denied"])
@pytest.mark.parametrize("subject", ["interface", "lacp-interface", "ethernet-switching-table", "lldp-neighbors"])
def test_verify_says_what_it_cannot_read_and_blames_no_cable(model, subject, how):
    rack = healthy_bond(model)
    spoil(rack, how, f"get-{subject}-information")
    found = set(codes(rack.verify()))
    assert found and not found & {"no-link", "not-bundled", "unknown-port"}


@pytest.mark.parametrize(("what", "start"), [("statement", "output rackwire-"), ("configuration block", "firewall {")])
def test_a_filter_that_the_platform_ignores_is_not_taken_for_one_in_force(model, monkeypatch, what, start):
    send, mark = DirectTransport.send, f"##\n## Warning: {what} ignored: unsupported platform (ex3300-48p)\n##\n"
    monkeypatch.setattr(DirectTransport, "send", lambda *a, **k: send(*a, **k).replace(start, mark + start))
    rack = leaf(model, api(isolated=True))
    result = rack.apply()
    assert "did not load as intended" in only(errors(result)) and not rack.switch.gateways().keys() - {1}
