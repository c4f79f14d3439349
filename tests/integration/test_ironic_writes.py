"""What we foresee of Ironic's refusals, against what the real one does in each provision state."""

from itertools import product

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal, collecting
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import Scope
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import sending
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.api import Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.edits import Edit, make_edits
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.inspection import fill_link
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.transitions import (
    require_editable,
    require_recabling,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.writer import Write, carry_out, require_written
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


def code_of(attempt, *arguments):
    problems = []
    with collecting(problems):
        attempt(*arguments)
    return problems[0].code if problems else None


def test_every_state_refuses_exactly_the_writes_that_are_foreseen(ironic, api):
    states = [(state, target) for target, names in STATES.items() for state in names]
    foreseen, met = {}, {}
    for number, ((state, target), maintenance) in enumerate(product(states, (False, True))):
        uuids = add_node(ironic, name := f"node-{number}")
        ironic.patch(f"nodes/{name}", {"/maintenance": maintenance})
        ironic.force_state(name, state, target=target)
        (node,) = build_fleet(api.read_node(uuids["nodes"]))
        for kind, uuid in uuids.items():
            write = Write(kind, uuid, name, "it", {}, [("rackwire", {"version": 1})])
            foreseen[state, maintenance, kind] = code_of(require_editable, node, kind, "it")
            met[state, maintenance, kind] = code_of(carry_out, api, write)
        foreseen[state, maintenance, "link"] = bool(code_of(require_recabling, node, "it"))
        met[state, maintenance, "link"] = bool(code_of(fill_link, api, uuids["ports"], "it", LINK))
    assert met == foreseen and met["clean wait", False, "nodes"] == "node-left-alone"


def test_all_three_writers_say_that_a_transition_must_be_waited_for(ironic, api):
    port = add_node(ironic, "a")["ports"]
    ironic.force_state("a", "inspecting", target="manageable")
    edit = Edit.of("ports", api.find("ports", port), "it", {"extra/switchport": access(100)})
    problems = []
    with collecting(problems):
        carry_out(api, Write("ports", port, "a", "it", {}, [("switchport", access(100))]))
    with collecting(problems):
        make_edits(api, [edit], [])
    with collecting(problems):
        fill_link(api, port, "it", LINK)
    assert problems == [problems[0]] * 3 and problems[0].message.startswith("it must wait")


def test_links_and_ids_that_must_wait_stop_no_others_and_check_mode_agrees(ironic, api):
    for name in "abc":
        add_node(ironic, name)
    ironic.force_state("a", "inspecting", target="manageable")
    ironic.force_state("b", "clean wait", target="available")
    fleet = build_fleet(api.read())
    links = [Filling(node, node.ports[0], LINK) for node in fleet]
    steps = [("rackwire", {"version": 1, "pair_id": 7})]
    ids = [Write("portgroups", node.portgroups[0].uuid, node.name, "its ID", {}, steps) for node in fleet]
    done = update_links(fleet, links, ids, Scope(), api)
    assert done == update_links(fleet, links, ids, Scope(), None)
    assert (done.links, done.ids) == (links[2:], ids[1:])
    said = [(each.node, each.severity, "must wait" in each.message) for each in done.problems]
    assert said == [(name, "warning", True) for name in "aba"]
    assert [bool(node.ports[0].link) for node in build_fleet(api.read())] == [False, False, True]


def test_any_key_can_be_set_and_removed_beside_others(ironic, api):
    uuid = ironic.add_node("a", extra={"rackwire": {"version": 1}})["uuid"]
    setting = Write("nodes", uuid, "a", "extra.note", {}, [("note", "one")])
    carry_out(api, setting)
    require_written(setting, api.find("nodes", uuid))
    assert ironic.node("a")["extra"] == {"rackwire": {"version": 1}, "note": "one"}
    with pytest.raises(Refusal, match="changed by someone else"):
        carry_out(api, setting)
    for before in ({"note": "one"}, {}):
        carry_out(api, Write("nodes", uuid, "a", "extra.note", before, [("note", None)]))
        assert ironic.node("a")["extra"] == {"rackwire": {"version": 1}}
