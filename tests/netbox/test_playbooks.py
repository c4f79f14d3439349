"""The real ansible-playbook against the real NetBox."""

import json
import threading

import pytest

from tests.harness.fleet import SWITCH_ID, Records, access, lacp, trunk
from tests.harness.front import answering, writes
from tests.harness.netbox import SECRET, TOKEN, on_vlan, settings_by_name
from tests.lab.switch import Neighbour


@pytest.fixture
def switch(project, model, netbox, front):
    project.variables |= {"rackwire_netbox_url": front.url, "rackwire_netbox_token": netbox.token}
    return project.add_switch("tor-1", model, SWITCH_ID, model.lldp())


@pytest.fixture
def ports(netbox, model):
    """NetBox's interfaces of tor-1, by number, under their short names."""
    names = (model.short(model.port(number)) for number in range(1, 7))
    return {int(each["name"][-1]): each for each in netbox.interfaces(netbox.device("tor-1"), *names)}


@pytest.fixture
def applied(project, model, netbox, switch, ports):
    """Two servers and a bond on ports 1 to 4. The token's template would fail a run that read it."""
    records = Records()
    records.server("web-01", model.port(1), access(100))
    records.server("web-02", model.port(2), access(100))
    records.bond(records.node("db-01"), [model.port(3), model.port(4)], lacp(trunk(100, 200)))
    project.variables["rackwire_ironic_files"] = [str(project.write("ironic.json", json.dumps(records)))]
    netbox.vlans(100, 200)
    run = project.run("apply_switches", rackwire_netbox_token="{{ in_a_vault_that_this_run_lacks }}")
    assert run.code == 0, run.output


def problems(run, severity):
    return [line for line in run.summary if line.startswith(severity)]


def shows_token(run, token):
    return token.partition(".")[2] in run.output


def test_links_come_over_connected_cables_and_verify_compares_them(project, ironic, model, netbox, switch, ports):
    project.variables["rackwire_ironic_url"] = ironic.url
    server, nics, links = netbox.device("server"), {}, {}
    for name in ("patched", "planned", "stub", "twice", "linked"):
        node = ironic.add_node(name)
        unlinked = {} if name == "linked" else {"local_link_connection": {}}
        links[name] = ironic.add_port(node, SWITCH_ID, model.port(6), **unlinked)
        (nics[name],) = netbox.interfaces(server, name, mac_address=links[name]["address"])
    netbox.interfaces(server, "bond0", type="lag", mac_address=links["patched"]["address"])
    netbox.interfaces(server, "again", mac_address=links["twice"]["address"])
    (near, near_rear), (far, far_rear), (dead_end, _) = map(netbox.panel, ("near", "far", "dead end"))
    for one, other in ((nics["patched"], near), (near_rear, far_rear), (far, ports[1]), (nics["stub"], dead_end)):
        netbox.cable(one, other)
    netbox.cable(nics["planned"], ports[2], "planned")
    netbox.cable(nics["twice"], ports[3])
    netbox.cable(nics["linked"], ports[5])

    run = project.run("update_ironic", "--diff", "-vvvvvv", rackwire_fill_links=True)
    assert run.code == 0 and not shows_token(run, netbox.token), run.output
    now = {name: ironic.call("GET", f"ports/{port['uuid']}")["local_link_connection"] for name, port in links.items()}
    assert now == {name: port["local_link_connection"] for name, port in links.items()} | {
        "patched": {"switch_id": SWITCH_ID, "port_id": model.port(1), "switch_info": "tor-1"}
    }
    for name, words in (("planned", "not connected"), ("stub", "patch panel"), ("twice", "on 2 interfaces")):
        assert any(line.startswith(f"warning: {name}: ") and words in line for line in run.output.splitlines())

    for name, number in (("patched", 4), ("linked", 6)):
        switch.neighbours[model.port(number)] = Neighbour(*[links[name]["address"]] * 2)
    run = project.run("verify")
    linked, patched = sorted(problems(run, "error"))
    assert run.code == 2 and "NetBox stands alone" in linked and "LLDP stands alone" in patched, run.output


def test_netboxs_word_alone_is_taken_only_once_every_switch_is_read(project, ironic, model, netbox, switch, ports):
    project.variables |= {"rackwire_ironic_url": ironic.url, "rackwire_fill_links": True, "rackwire_nodes": "new-01"}
    project.add_switch("tor-2", model, "02:00:00:00:02:02", model.lldp())
    port = ironic.add_port(ironic.add_node("new-01"), SWITCH_ID, model.port(1), local_link_connection={})
    (nic,) = netbox.interfaces(netbox.device("server"), "eno1", mac_address=port["address"])
    netbox.cable(nic, ports[1])
    run = project.run("update_ironic", "--limit", "tor-1")
    assert "tor-2 was not read" in run.output and "Ironic: filled 0 missing link(s)" in run.summary, run.output
    run = project.run("update_ironic")
    assert "Ironic: filled 1 missing link(s), 1 of them on NetBox's word alone" in run.summary, run.output


@pytest.mark.usefixtures("applied")
def test_what_was_applied_is_previewed_written_once_and_logged(project, model, netbox, front, switch, ports):
    assert front.asked == []
    netbox.edit(ports[5], mtu=4000)
    preview = project.run("update_netbox", "--check", "--diff")
    assert preview.summary == ["NetBox: would update 5 interface(s)"] and writes(front) == [], preview.output
    assert preview.changed and "+untagged_vlan: 100" in preview.output and "(new LAG)" in preview.output

    project.environment["NETBOX_TOKEN"] = project.variables.pop("rackwire_netbox_token")
    run = project.run("update_netbox", "--diff", "-vvvvvv", rackwire_ticket="CHG-42")
    assert run.code == 0 and run.changed and not shows_token(run, netbox.token), run.output
    (lag,), name = switch.aggregates(), {number: each["name"] for number, each in ports.items()}
    assert settings_by_name(netbox.find("dcim/interfaces")) == {
        **{name[number]: on_vlan(100) for number in (1, 2)},
        **{name[number]: {"lag": lag} for number in (3, 4)},
        name[5]: {"mtu": 4000},
        lag: {"mode": "tagged", "untagged": 100, "tagged": [200]},
    }
    logged = {each["object_repr"] for each in netbox.find("core/object-changes") if each["message"] == "CHG-42"}
    assert logged == {lag, *(name[number] for number in range(1, 5))}
    assert [each.method for each in writes(front)] == ["POST", "PATCH"]

    netbox.copy_interface(ports[6], 2100)
    front.asked.clear()
    again = project.run("update_netbox")
    assert again.summary == ["NetBox: nothing to change"] and not again.changed and writes(front) == [], again.output
    assert sum("device_id" in each.path for each in front.asked) == 3 and len(front.asked) == 8


@pytest.mark.usefixtures("applied")
def test_edits_made_meanwhile_stay_and_the_other_ports_are_written(project, netbox, front, ports):
    """One is made before NetBox's interfaces are read, and one between that and the write."""
    forward, edits = front.answer, {"device_id": ports[1], "PATCH": ports[2]}

    def after_an_edit(asked):
        for sign in [sign for sign in edits if sign in asked.method + asked.path]:
            netbox.edit(edits.pop(sign), mtu=4000)
        return forward(asked)

    front.answer = after_an_edit
    run = project.run("update_netbox")
    assert run.code == 2 and ["during this run" in each for each in problems(run, "error")] == [True] * 2, run.output
    settings = settings_by_name(netbox.find("dcim/interfaces"))
    assert [settings[ports[number]["name"]] for number in (1, 2)] == [{"mtu": 4000}] * 2
    assert all("lag" in settings[ports[number]["name"]] for number in (3, 4))


@pytest.mark.usefixtures("switch")
def test_a_netbox_that_is_down_slow_or_refusing_is_named_without_the_token(project, netbox, front):
    def fails(words, *options, **variables):
        run = project.run("update_netbox", *options, **variables)
        assert run.code == 2 and words in run.output and "Traceback" not in run.output, run.output
        assert SECRET not in run.output and not shows_token(run, netbox.token)

    with answering(None) as gone:
        pass
    fails("cannot reach NetBox", rackwire_netbox_url=gone.url)
    project.variables["rackwire_netbox_token"] = TOKEN
    fails("answered 403 to GET /api/dcim/interfaces/: Invalid v2 token", "-vvvvvv")
    project.variables["rackwire_netbox_token"] = TOKEN + "{{ unfinished"
    fails("rackwire_netbox_token cannot be read", "-vvvvvv")
    project.variables["rackwire_netbox_token"], over = netbox.token, threading.Event()
    front.answer = lambda _: (over.wait(), (200, {}, b""))[1]
    try:
        fails("did not answer within 1 s", rackwire_netbox_timeout=1)
    finally:
        over.set()
