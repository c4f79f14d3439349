"""The writes, against a real Ironic, with another writer in the way."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import sending, writer
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import update as updating
from tests.harness.fleet import access
from tests.harness.routed import Routed, network, profile, switch_id


@pytest.fixture
def run(ironic):
    for number, name in enumerate("ab", 1):
        node = ironic.add_node(name, extra={"role": "web", "password": "secret"})
        ironic.add_port(node, switch_id(1), f"Gi1/0/{number}")

    def run(placeholders=False, check=False, **variables):
        routed = Routed([network("ctl", 1)], [profile(match="extra.role == 'web'")], ironic_url=ironic.url)
        fabric = routed.fabric(**variables)
        scope = fabric.allocating_scope
        done = updating.update(fabric.source, fabric.proposed_nodes, scope, placeholders=placeholders, check=check)
        run.problems = done.problems
        return [write.node for write in done.writes], list(map(str, done.problems))

    return run


def stored(address):
    return {"version": 1, "segment": "leaf1", "addresses": {"ctl": [address]}}


def around_write(monkeypatch, node, before=lambda: None, after=lambda: None):
    make = writer._NodeWriter._make

    def make_between(self, write):
        if write.node == node:
            before()
        make(self, write)
        if write.node == node:
            after()

    monkeypatch.setattr(writer._NodeWriter, "_make", make_between)


def test_only_our_keys_are_written_and_only_once(ironic, run):
    assert run(placeholders=True) == (["a", "a", "b", "b"], [])
    assert ironic.node("a")["extra"] == {"role": "web", "password": "secret", "rackwire": stored("10.1.1.10")}
    (port,) = ironic.call("GET", "ports/detail?node=a")["ports"]
    assert port["extra"] == {"rackwire": {"version": 1, "placeholder": access(101)}, "switchport": access(101)}
    assert run(placeholders=True) == ([], [])

    ironic.patch("nodes/a", {"/extra/role": None})
    assert run(placeholders=True, readdress_nodes="a") == (["a", "a"], [])
    assert ironic.node("a")["extra"] == {"password": "secret"}
    assert ironic.call("GET", f"ports/{port['uuid']}")["extra"] == {}


def test_another_runs_addresses_are_not_overwritten(ironic, run, monkeypatch):
    around_write(monkeypatch, "a", before=lambda: ironic.patch("nodes/a", {"/extra/rackwire": stored("10.1.1.99")}))
    written, (problem,) = run()
    assert written == ["b"]
    assert problem.startswith("a: extra.rackwire was changed by someone else")
    assert ironic.node("a")["extra"]["rackwire"] == stored("10.1.1.99")


def test_reading_back_finds_a_lost_write_and_a_duplicate(ironic, run, monkeypatch):
    around_write(monkeypatch, "a", after=lambda: ironic.patch("nodes/a", {"/extra/rackwire": stored("10.1.1.11")}))
    _, (lost, *duplicates) = run()
    assert lost.startswith("a: extra.rackwire does not read back")
    assert [problem.partition(" is a duplicate")[0] for problem in duplicates] == [
        "a: the address 10.1.1.11",
        "b: the address 10.1.1.11",
    ]


def test_a_node_that_gets_locked_stops_no_other(ironic, run, monkeypatch):
    monkeypatch.setattr(sending, "_PATIENCE", ())
    lock = "UPDATE nodes SET reservation = 'elsewhere' WHERE name = 'a'"
    around_write(monkeypatch, "a", before=lambda: ironic._execute(lock))
    written, (problem,) = run()
    assert written == ["b"]
    assert "a conductor holds the node" in problem


@pytest.mark.parametrize(("nodes", "severity"), [(None, "warning"), ("a,b", "error")])
def test_a_node_in_a_transition_must_wait_and_the_others_go_ahead(ironic, run, nodes, severity):
    ironic.force_state("a", "clean wait", target="available")
    foreseen = run(check=True, nodes=nodes)
    written, (problem,) = run(nodes=nodes)
    assert (written, [problem]) == foreseen and written == ["b"] and run.problems[0].severity == severity
    assert problem.startswith("a: extra.rackwire must wait") and "'clean wait'" in problem
    assert "conductor" not in problem and "lock" not in problem
    ironic.force_state("a", "available")
    assert run() == (["a"], [])


def test_a_placeholder_waits_only_where_ironic_refuses_to_edit_a_port(ironic, run):
    ironic.force_state("a", "inspecting", target="manageable")
    ironic.force_state("b", "clean wait", target="available")
    foreseen = run(placeholders=True, check=True)
    written, problems = run(placeholders=True)
    assert (written, problems) == foreseen and written == ["b"]
    assert len(problems) == 3 and all("must wait" in problem for problem in problems)


def test_a_transition_that_begins_during_the_run_is_not_taken_for_a_lock(ironic, run, monkeypatch):
    monkeypatch.setattr(sending, "_PATIENCE", (-1,))  # so that a retry raises
    around_write(monkeypatch, "a", before=lambda: ironic.force_state("a", "clean wait", target="available"))
    written, (problem,) = run()
    assert written == ["b"] and problem.startswith("a: extra.rackwire must wait") and "conductor" not in problem
    assert run.problems[0].severity == "warning"


def test_an_export_cannot_be_updated():
    fabric = Routed(ironic_files="fleet.json").fabric()
    with pytest.raises(Refusal, match="is an export"):
        updating.update(fabric.source, fabric.proposed_nodes, fabric.scope, placeholders=False, check=False)
