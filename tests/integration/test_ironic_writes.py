"""What we foresee of Ironic's refusals, against what the real one does in each provision state."""

from itertools import product

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import Scope
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import sending
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.api import Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.writer import NodeWrites, possible_now, write_nodes
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.writes import Write, port_write, portgroup_write
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.filling import Filling
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.link_update import update_links
from tests.harness.fleet import SWITCH_ID, access

# From Ironic's state machine: each target, and the states that have it. A stable state has none.
STATES = {
    None: ("enroll", "manageable", "available", "active", "error", "rescue"),
    "manageable": ("verifying", "inspecting", "inspect wait", "inspect failed"),
    "available": ("cleaning", "clean wait", "clean hold", "clean failed", "deleting"),
    "rescue": ("rescuing", "rescue wait", "rescue failed"),
    "active": (
        *("deploying", "wait call-back", "deploy hold", "deploy failed", "adopting", "adopt failed"),
        *("unrescuing", "unrescue failed", "servicing", "service wait", "service hold", "service failed"),
    ),
}
LINK = {"switch_id": SWITCH_ID, "port_id": "Gi1/0/1"}


@pytest.fixture
def api(ironic, monkeypatch):
    monkeypatch.setattr(sending, "_PATIENCE", (-1,))  # so that a retry raises
    return Api(Access(url=ironic.url, extra_keys=frozenset({"note"})))


def add_node(ironic, name):
    """Returns the UUIDs of the node, its portgroup, and its port, which has no link."""
    node = ironic.add_node(name)
    port = ironic.add_port(node, None, None, local_link_connection={})
    portgroup = ironic.call("POST", "portgroups", {"node_uuid": node["uuid"], "name": f"{name}-bond0"})
    return {"nodes": node["uuid"], "ports": port["uuid"], "portgroups": portgroup["uuid"]}


def attempt(api, write):
    return write_nodes(api, [NodeWrites("", write.node, [write], is_named=True)]).problems


def foresee(node, write):
    problems = []
    possible_now(node, [write], Scope(), problems)
    return problems


def codes(problems):
    return [problem.code for problem in problems]


def test_every_state_refuses_exactly_the_writes_that_are_foreseen(ironic, api):
    states = [(state, target) for target, names in STATES.items() for state in names]
    foreseen, met = {}, {}
    for number, ((state, target), maintenance) in enumerate(product(states, (False, True))):
        uuids = add_node(ironic, name := f"node-{number}")
        ironic.patch(f"nodes/{name}", {"/maintenance": maintenance})
        ironic.force_state(name, state, target=target)
        (node,) = build_fleet(api.read_node(uuids["nodes"]))
        for kind, uuid in uuids.items():
            write = Write.of(kind, api.find(kind, uuid), name, "it", {"extra/rackwire": {"version": 1}})
            foreseen[state, maintenance, kind] = codes(foresee(node, write))
            met[state, maintenance, kind] = codes(attempt(api, write))
        link = port_write(node, node.ports[0], {"local_link_connection": LINK})
        foreseen[state, maintenance, "link"] = bool(foresee(node, link))
        met[state, maintenance, "link"] = bool(attempt(api, link))
    assert met == foreseen and met["clean wait", False, "nodes"] == ["node-left-alone"]


@pytest.mark.parametrize("fields", [{"extra/switchport": access(100)}, {"local_link_connection": LINK}])
def test_ironics_refusal_of_a_ports_edit_is_known_for_a_transition(ironic, api, fields):
    port = add_node(ironic, "a")["ports"]
    ironic.force_state("a", "inspecting", target="manageable")
    (problem,) = attempt(api, Write.of("ports", api.find("ports", port), "a", "it", fields))
    assert problem.code == "node-left-alone" and problem.message.startswith("it must wait")


def test_links_and_ids_that_must_wait_stop_no_others_and_check_mode_agrees(ironic, api):
    for name in "abc":
        add_node(ironic, name)
    ironic.force_state("a", "inspecting", target="manageable")
    ironic.force_state("b", "clean wait", target="available")
    fleet = build_fleet(api.read())
    links = [Filling(node, node.ports[0], LINK) for node in fleet]
    stored = {"extra/rackwire": {"version": 1, "pair_id": 7}}
    ids = [portgroup_write(node, node.portgroups[0], stored) for node in fleet]
    done = update_links(fleet, links, ids, Scope(), api)
    assert done == update_links(fleet, links, ids, Scope(), None)
    assert (done.links, done.ids) == (links[2:], ids[1:])
    said = [(each.node, each.severity, "must wait" in each.message) for each in done.problems]
    assert said == [(name, "warning", True) for name in "aba"]
    assert [bool(node.ports[0].link) for node in build_fleet(api.read())] == [False, False, True]


def test_any_key_can_be_set_and_removed_beside_others(ironic, api):
    uuid = ironic.add_node("a", extra={"rackwire": {"version": 1}})["uuid"]

    def noting(value):
        return Write.of("nodes", api.find("nodes", uuid), "a", "extra.note", {"extra/note": value})

    setting = noting("one")
    assert attempt(api, setting) == []
    assert ironic.node("a")["extra"] == {"rackwire": {"version": 1}, "note": "one"}
    (problem,) = attempt(api, setting)
    assert "changed by someone else" in problem.message
    for _ in range(2):
        assert attempt(api, noting(None)) == []
        assert ironic.node("a")["extra"] == {"rackwire": {"version": 1}}
