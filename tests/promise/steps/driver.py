"""Episodes in which Ironic's conductor calls the switch driver, as it does through its networking service."""

from dataclasses import replace

from tests.promise.runs import Request
from tests.promise.servers import IDLE, PROVISIONING, RENTED_VLANS, Need, services_of, vlans_passing
from tests.promise.steps import commands, life, mistakes


def _call(method, cable, need):
    call = {"method": method, "switch_id": cable.leaf.chassis_id, "port_name": cable.port, "default_vlan": IDLE}
    call |= {"native_vlan": need.untagged, "allowed_vlans": sorted(need.tagged)}
    if method == "update_port":
        call |= {"mode": need.as_settings()["mode"], "description": f"Ironic Port {cable.uuid}"}
    return call


def send(story, server, calls, node_fields, **options):
    """Make the calls, each a method, a Cable and a Need, until one fails. Return the last run.

    Meanwhile the conductor holds the node, and the API shows it with these fields.
    """

    def edit(records):
        records["nodes"][0].update(node_fields, reservation="conductor-1")

    meanwhile = mistakes.in_records_of([server], "call under way", "", edit)
    story.world.mistakes.append(meanwhile)
    for method, cable, need in calls:
        variables = {"calls": [_call(method, cable, need)]}
        run = story.run(Request("answer_calls", limit=(cable.leaf.name,), variables=variables, **options))
        if not run.succeeded:
            break
    story.world.mistakes.remove(meanwhile)
    return run


def deploy(story, server):
    """The end of a deploy, from the provisioning network to the tenant's. Return the last run."""
    life.set_state(story, server, "wait call-back")
    story.run(Request(variables={"nodes": [server.name]}))
    life.deploy(story, [server])
    calls = [("reset_port", cable, Need(PROVISIONING)) for cable in server.used_cables]
    calls += [("update_port", cable, server.need) for cable in server.used_cables]
    run = send(story, server, calls, {"provision_state": "deploying", "deploy_step": {"priority": 30}})
    story.world.set_state(server, "active")
    # A redeploy within the hour would look like the end of this deploy, as docs/safety.md says.
    commands.let_time_pass(story)
    return run


def release(story, server):
    """The calls of a tear-down. Return the last run."""
    life.undeploy(story, [server])
    story.world.set_state(server, "deleting")
    return send(story, server, [("reset_port", cable, server.need) for cable in server.used_cables], {})


def tear_down(story, server):
    run = release(story, server)
    if not run.succeeded:
        story.report("0-refused-without-cause", "the tear-down failed, though nothing is wrong", run)
    elif any(vlans_passing(run.ports_at(cable)[1]) & RENTED_VLANS for cable in server.cables):
        story.report("2-network-outlives-deployment", f"{server.name} keeps its tenant's VLANs", run)


def life_cycle(story):
    for server in life.plain_servers(story)[:1]:
        tear_down(story, server)
        _check_served(story, server, deploy(story, server))


def _check_served(story, server, run):
    if any(run.problems_naming(vlan, severity="error") for vlan in story.world.disputed_vlans):
        return
    if not run.succeeded:
        story.report("0-refused-without-cause", "the call failed, though nothing is wrong", run)
    elif not all(server.need.services <= services_of(run.ports_at(cable)[1]) for cable in server.used_cables):
        story.report("0-needs-not-met", f"the calls did not give {server.name} what it needs", run)


def port_edit(story):
    """The API shows the old settings until the call has succeeded. An edit may also ask for another tenant's VLAN."""
    for server in life.plain_servers(story, lambda each: each.state == "active" and len(each.used_cables) == 1)[:1]:
        cable, need = server.cables[0], replace(life.draw_need(story, server), mtu=server.need.mtu)
        others = life.other_tenants_beside(story, server)
        is_wrong = bool(others) and story.chance(0.5)
        if is_wrong:
            need = replace(need, untagged=others[0].need.first_vlan, tagged=frozenset())
        story.tell(f"Edit the port of {server.name} in Ironic, to {need}")
        run = send(story, server, [("update_port", cable, need)], {}, edited_cable=cable)
        if not is_wrong or not story.world.customs.tenant_field:
            server.former_vlans -= need.vlans
            server.set_need(need)
            _check_served(story, server, run)
        elif run.changed:
            story.world.unusual_events.add("edit")


def rented_again(story):
    """The next tenant's deploy finds the last one's settings in `extra`."""
    for server in life.plain_servers(story)[:1]:
        former_need = server.need
        tear_down(story, server)
        life.deploy(story, [server], for_another_tenant=True)
        mistakes.make(story, mistakes.asking_for([server], former_need, "former tenant's settings"))
        calls = [("update_port", cable, former_need) for cable in server.used_cables]
        send(story, server, calls, {"provision_state": "deploying", "deploy_step": {"priority": 30}})
        story.world.unusual_events.add("former tenant's settings")
        commands.let_time_pass(story)


EPISODES = [life_cycle, port_edit, port_edit, rented_again]
