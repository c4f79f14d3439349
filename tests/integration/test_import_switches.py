"""import_switches with the real Ironic and ansible-playbook."""

from uuid import uuid4

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.api import Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.writer import NodeWrites, write_nodes
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.writes import Write
from tests.harness.fleet import SWITCH_ID, access, lacp, trunk
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour


def test_from_a_hand_made_switch_to_a_managed_one(site, ironic):
    model = MODELS["ios-xe"]
    port = model.port
    config = model.lldp() + model.vlans(100, 200) + model.access_port(port(1), 100)
    for number in (2, 4, 6):
        config += model.lacp_channel(number, [port(number), port(number + 1)], 100, 200)
    switch = site.add_switch("tor-1", model, SWITCH_ID, config)
    hand_made = switch.running_config()
    nodes = {name: ironic.add_node(name) for name in ("web", "waiting", "paused", "busy")}
    cabling = {1: "web", 2: "waiting", 3: "waiting", 4: "paused", 5: "paused", 6: "busy", 7: "busy"}
    ports = {number: ironic.add_port(nodes[name], SWITCH_ID, port(number)) for number, name in cabling.items()}
    ironic.patch(f"ports/{ports[3]['uuid']}", {"/local_link_connection": {}})
    switch.neighbours[port(3)] = Neighbour(ports[3]["address"], ports[3]["address"])
    for name in ("web", "paused", "busy"):
        ironic.force_state(name, "active")
    ironic.call("PUT", "nodes/paused/maintenance", {})

    def portgroups():
        return {each["name"]: each["extra"] for each in ironic.call("GET", "portgroups/detail")["portgroups"]}

    unnamed = site.run("import_switches", "--check")
    assert any("waiting: not imported" in line and "-e rackwire_nodes=waiting " in line for line in unnamed.summary)
    everyone = ("-e", "rackwire_nodes=web,waiting,paused,busy")
    check = site.run("import_switches", "--check", "--diff", *everyone)
    assert check.code == 0 and "+++ after: waiting portgroup waiting-bond0" in check.output, check.output
    assert not portgroups()

    run = site.run("import_switches", *everyone)
    assert run.code == 0 and run.changed, run.output
    assert run.summary == [line.replace("would import", "imported") for line in check.summary]
    assert any("busy: not imported" in line and "maintenance" in line for line in run.summary)
    bond = {"portchannel": lacp(trunk(100, 200))}
    assert portgroups() == {"waiting-bond0": bond, "paused-bond0": bond}
    assert ironic.call("GET", f"ports/{ports[1]['uuid']}")["extra"] == {"switchport": access(100)}
    assert switch.running_config() == hand_made and not switch.saves

    # What the run foresaw for the active node is what Ironic does, and the attempt leaves nothing behind.
    uuid, busy = str(uuid4()), nodes["busy"]["uuid"]
    writes = [
        Write.creating("portgroups", uuid, "busy", "portgroup", {"node_uuid": busy}),
        Write.of("ports", ports[6], "busy", "port", {"portgroup_uuid": uuid}),
    ]

    def refusal():
        (problem,) = write_nodes(Api(Access(url=ironic.url)), [NodeWrites(busy, "busy", writes, True)]).problems
        return problem.message

    assert "or in maintenance mode" in refusal() and len(portgroups()) == 2

    # Ironic also lets a member go again, which taking back a portgroup needs.
    ironic.call("PUT", "nodes/busy/maintenance", {})
    bad_member = {"portgroup_uuid": uuid, "local_link_connection": {"switch_id": "no MAC"}}
    writes.append(Write.of("ports", ports[7], "busy", "port", bad_member))
    assert "answered 400" in refusal() and len(portgroups()) == 2

    ironic.force_state("waiting", "active")
    ironic.call("DELETE", "nodes/paused/maintenance")
    applied = site.run("apply_switches")
    assert applied.code == 0 and "  tor-1 5 ports and 2 port-channels: descriptions only" in applied.summary, (
        applied.output
    )
    assert any(line.startswith("tor-1: changed 7 interfaces") for line in applied.summary)
