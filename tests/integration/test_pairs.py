"""A bond across an MLAG or a vPC, with the real conductor, its networking service, and the real playbooks."""

from dataclasses import dataclass

import pytest

from tests.harness.fleet import CLEANING, IDLE, PROVISIONING, RESCUING, SERVICING, SETTINGS, lacp, trunk
from tests.lab.agent import SERVICE_STEP
from tests.lab.models import models_that_can
from tests.lab.networking import running_site
from tests.lab.project import Project

pytestmark = pytest.mark.xdist_group("pairs")


@dataclass
class Pair:
    model: object
    hosts: list
    switches: list

    def cables(self, number):
        """As inspection finds them."""
        name = self.model.port(number)
        return [(self.model.lldp_chassis_id(switch, name), name) for switch in self.switches]

    def halves(self, number):
        ports = (switch.ports()[self.model.port(number)] for switch in self.switches)
        return [(port.untagged, set(port.tagged), port.pair_id, port.suspended or bool(port.blocked)) for port in ports]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pairs")
    with Project(directory / "project", **SETTINGS) as project:
        pairs = []
        for number, model in enumerate(models_that_can("peer_link")):
            hosts = [f"{model.name}-{side}" for side in "ab"]
            switches = [
                project.add_switch(host, model, f"00:1b:54:aa:0{number}:0{side}", model.pair_setup(side=side))
                for side, host in enumerate(hosts)
            ]
            switches[0].pair_with(switches[1])
            pairs.append(Pair(model, hosts, switches))
        project.variables["rackwire_switch_pairs"] = [pair.hosts for pair in pairs]
        with running_site(directory / "site", project) as site:
            project.variables["rackwire_ironic_url"] = site.ironic.url
            project.prepare()
            yield site, project, pairs


@pytest.fixture(params=models_that_can("peer_link"), ids=repr)
def pair(request, lab):
    *_, pairs = lab
    return next(each for each in pairs if each.model is request.param)


def add_bonded(site, pair, name, number, portchannel):
    node = site.add_node(name)
    group = site.ironic.add_bond(node, [], portchannel)
    for host, (switch_id, port_id) in zip(pair.hosts, pair.cables(number), strict=True):
        link = {"switch_id": switch_id, "port_id": port_id, "switch_info": host}
        site.ironic.add_port(node, switch_id, port_id, portgroup_uuid=group["uuid"], local_link_connection=link)
    return group


def channel_with_id(model, number, port, pair_id):
    number = number if model.can("free_pair_ids") else pair_id
    return model.lacp_channel(number, [model.port(port)], 100, 200) + model.pair_id(model.channel(number), pair_id)


def tenant(pair_id):
    return 100, {200}, pair_id, False


def single(vlan):
    return vlan, set(), None, False


def bonded_node(site, pair, name, number):
    """Enrol it on that port. Gives a function that takes one step, checks both halves, and gives Ironic's error."""
    add_bonded(site, pair, name, number, lacp(trunk(100, 200)))

    def step(verb, state, half=None, **arguments):
        node = site.request(name, verb, **arguments) if verb else site.run_agent(name)
        assert node["provision_state"] == state, node["last_error"]
        assert not half or pair.halves(number) == [half, half]
        return node["last_error"]

    return step


def assert_scheduled_run_agrees(project, pair):
    run = project.run("apply_switches", "--limit", ",".join(pair.hosts))
    assert (run.code, run.changed) == (0, False) and "warning" not in " ".join(run.summary).lower(), run.output


def test_a_bonded_node_outlives_a_switch_that_is_down(lab, pair):
    site, project, _ = lab
    name = f"db-02-{pair.model.name}"
    step, second = bonded_node(site, pair, name, 12), pair.switches[1]
    site.ironic.force_state(name, "available")

    # A deploy that one switch misses fails, and the next one joins the halves.
    step("active", "wait call-back", single(PROVISIONING))
    second.reachable = False
    step(None, "deploy failed")
    second.reachable = True
    step("active", "wait call-back", single(PROVISIONING))
    step(None, "active", tenant(12))
    assert_scheduled_run_agrees(project, pair)

    # Ironic must not hand the node on while one switch still has its tenant's VLANs.
    site.ironic.patch(f"nodes/{name}", {"/automated_clean": False})
    second.reachable = False
    assert f"{pair.hosts[1]} was not changed: cannot log in" in step("deleted", "error")
    assert [pair_id for _, _, pair_id, _ in pair.halves(12)] == [None, 12]
    second.reachable = True
    step("deleted", "available", single(IDLE))
    assert all(switch.aggregates() == {pair.model.peer_link} for switch in pair.switches)


def test_a_bonded_node_goes_through_every_phase(lab, pair):
    site, project, _ = lab
    step = bonded_node(site, pair, f"db-01-{pair.model.name}", 5)
    step("manage", "manageable", single(1 if pair.model.can("default_vlan") else None))
    step("provide", "clean wait", single(CLEANING))
    step(None, "available", single(IDLE))
    step("active", "wait call-back", single(PROVISIONING))
    step(None, "active", tenant(5))
    assert_scheduled_run_agrees(project, pair)

    step("rescue", "rescue wait", single(RESCUING), rescue_password="x")
    step(None, "rescue", tenant(5))
    step("unrescue", "active", tenant(5))
    step("service", "service wait", single(SERVICING), service_steps=[SERVICE_STEP])
    step(None, "active", tenant(5))


def test_an_adopted_id_is_stored_and_a_replacement_switch_alone_gets_it(lab):
    site, project, pairs = lab
    groups = []
    for pair in pairs:
        model, name = pair.model, f"adopted-{pair.model.name}"
        by_hand = channel_with_id(model, 31, 7, 77)
        for switch in pair.switches:
            switch.configure(model.vlans(100, 200) + by_hand)
        groups.append(add_bonded(site, pair, name, 7, lacp(trunk(100, 200))))
        site.ironic.force_state(name, "active")
    only_these = {"rackwire_nodes": [f"adopted-{pair.model.name}" for pair in pairs]}

    run = project.run("update_ironic", rackwire_fill_links=True, **only_these)
    assert run.code == 0, run.output
    stored = [site.ironic.call("GET", f"portgroups/{group['uuid']}")["extra"]["rackwire"] for group in groups]
    assert stored == [{"version": 1, "pair_id": 77}] * len(pairs)

    for pair in pairs:
        switch = pair.switches[1]
        switch.configure(pair.model.no_channel(switch.ports()[pair.model.port(7)].channel))
    consent = {"rackwire_adopt": True, "rackwire_allow_loss": only_these["rackwire_nodes"]}
    run = project.run("apply_switches", "--limit", "*-b", **consent, **only_these)
    assert run.code == 0, run.output
    assert {pair_id for pair in pairs for _, _, pair_id, _ in pair.halves(7)} == {77}


def test_ironics_driver_reads_the_peer_before_it_gives_an_id(lab, pair):
    site, *_ = lab
    model, name = pair.model, f"db-03-{pair.model.name}"
    by_hand = channel_with_id(model, 30, 20, 15)
    pair.switches[1].configure(model.vlans(100, 200) + by_hand)
    step = bonded_node(site, pair, name, 15)
    site.ironic.force_state(name, "available")
    step("active", "wait call-back")
    step(None, "active", tenant(1015))
