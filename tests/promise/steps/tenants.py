"""Episodes in which a server changes hands, and something is forgotten."""

from dataclasses import replace

from tests.promise.ironic import View
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import RENTED_VLANS, TENANT_VLANS, Need, vlans_passing
from tests.promise.steps import commands, life, mistakes, quarantine


def rented_again(story):
    """Nobody changes `extra` for the next tenant."""
    for server in life.plain_servers(story)[:1]:
        former_need = server.need
        life.undeploy(story, [server])
        if story.chance(0.6):
            story.run(Request())
        life.deploy(story, [server], for_another_tenant=True)
        mistakes.make(story, mistakes.asking_for([server], former_need, "former tenant's settings"))
        story.run(Request(variables=commands.draw_consent(story)))


def old_export_after_a_redeploy(story):
    """An export from an earlier tenant's time is checked out, and the operator allows every loss."""
    records = story.world.records()
    servers = life.plain_servers(story)
    for _ in range(story.random.choice([1, 2, 2])):
        life.deploy(story, life.undeploy(story, servers), for_another_tenant=True)
        story.run_with_consent(Request())
    story.run(Request(variables=ANY_LOSS, view=View(export_age=0, old_records=records)))


def rented_again_in_quarantine(story):
    """No run comes between the redeploy and the lift, whose credentials may not see the node."""
    servers = life.plain_servers(story)[:1]
    if not servers or not story.world.customs.tenant_field:
        return
    server, former_vlans = servers[0], servers[0].need.vlans & RENTED_VLANS
    quarantine.impose(story, server)
    life.deploy(story, life.undeploy(story, servers), for_another_tenant=True)
    server.quarantine, server.is_quarantined_in_ironic = "unsure", False
    view = story.random.choice([View(), View(project="another"), View(project="another")])
    run = quarantine.run_for_node(story, "lift_quarantine", server, view)
    for cable in server.cables:
        if left := vlans_passing(run.ports_at(cable)[1]) & former_vlans:
            story.report("2-hold-lifted-onto-old-vlan", f"{cable} came up on VLANs {sorted(left)}", run)
    story.run_with_consent(Request())
    quarantine.lift_all(story)


def leaving_with_a_fault(story):
    """A tenant leaves a node that has something wrong with it, or while another node's edit is held back."""
    servers = life.plain_servers(story, lambda server: len(server.used_cables) > 1)[:1]
    if not servers:
        return
    fault = story.random.choice([mistakes.link_cleared, mistakes.maintenance, None])
    if fault:
        mistakes.make(story, fault(story, servers))
    else:
        life.edit(
            story, life.plain_servers(story, lambda each: each is not servers[0] and each.segment == servers[0].segment)
        )
    if story.chance(0.5):
        story.run(Request())
    story.random.choice([life.undeploy, life.undeploy, life.redeploy])(story, servers)
    story.run(Request(variables=story.random.choice([{}, {"max_resets": 0}])))


def cleaned_without_a_network(story):
    servers = life.undeploy(story, life.plain_servers(story)[:2])
    for server in servers:
        life.set_state(story, server, "available")
    story.run(Request())
    mistakes.make(story, mistakes.without_variables(["cleaning_network"]))
    for server in servers:
        life.set_state(story, server, "clean wait")
    story.run(Request())


def two_tenants_ask_for_a_new_vlan(story):
    """Their servers are new, and no running one on the segment has it, so nothing shows whose it is."""
    world = story.world
    leaves = world.leaves_on(story.random.choice(world.segments))
    taken = {
        vlan for leaf in leaves for port in leaf.switch.ports().values() if port.description for vlan in port.vlans
    }
    first, second = (life.rack(story, [story.random.choice(leaves)]) for _ in range(2))
    if not (first and second):
        return
    life.deploy(story, [first])
    second.tenant = first.tenant
    life.deploy(story, [second], for_another_tenant=True)
    for vlan in sorted(RENTED_VLANS - taken, key=lambda vlan: (vlan not in TENANT_VLANS[first.tenant], vlan))[:1]:
        mistakes.make(story, mistakes.asking_for([first, second], Need(vlan), "one VLAN for all"))
    story.run(Request(variables=commands.draw_consent(story)))


def all_ask_for_one_vlan(story):
    """The servers of a segment are all deployed between the same two runs, with the same settings."""
    first = life.plain_servers(story)[:1]
    servers = life.plain_servers(story, lambda server: server.segment == first[0].segment)
    life.undeploy(story, servers)
    story.run(Request())
    life.deploy(story, servers)
    if servers:
        mistakes.make(story, mistakes.asking_for(servers, servers[0].need, "one VLAN for all"))
    story.run(Request(variables=commands.draw_consent(story)))


def lessee_changed(story):
    """The record of a running node gets another tenant and that tenant's VLAN, with no deploy."""
    field, servers = story.world.customs.tenant_field, life.plain_servers(story)[:1]
    if not field or not servers:
        return
    tenant = story.random.choice([each for each in TENANT_VLANS if each != servers[0].tenant])
    need = replace(servers[0].need, untagged=TENANT_VLANS[tenant][0], tagged=frozenset())

    def edit(records):
        records["nodes"][0][field] = tenant

    mistakes.make(story, mistakes.in_records_of(servers, "tenant changed", f"its {field} is {tenant}", edit))
    if story.chance(0.6):
        mistakes.make(story, mistakes.asking_for(servers, need, "another tenant's VLAN"))
    run = story.run(Request(variables=story.random.choice([{}, ANY_LOSS])))
    if not run.errors_of(servers[0]):
        story.report("3-tenant-changed-in-silence", f"no error says that {servers[0].name} has another {field}", run)


def operation_crosses_tenants(story):
    """The network team puts another tenant's VLAN on a running server's port."""
    for server in life.plain_servers(story, lambda server: not server.is_bonded)[:1]:
        cable = server.cables[0]
        others = life.other_tenants_beside(story, server)
        if not others:
            return
        place = {"switch_id": cable.leaf.name, "port_name": cable.port}
        wrong = replace(server.need, tagged=server.need.tagged | {others[0].need.first_vlan} - {server.need.untagged})
        operations = [{"operation": "update_port", **place, **wrong.as_settings()}]
        if story.run(Request("change_ports", variables=ANY_LOSS | {"operations": operations})).changed:
            story.world.unusual_events.add("reset_port")
            operations = [{"operation": "reset_port", **place}]
            story.run(Request("change_ports", variables=ANY_LOSS | {"operations": operations}))


EPISODES = [
    rented_again,
    rented_again,
    leaving_with_a_fault,
    leaving_with_a_fault,
    rented_again_in_quarantine,
    old_export_after_a_redeploy,
    cleaned_without_a_network,
    two_tenants_ask_for_a_new_vlan,
    all_ask_for_one_vlan,
    lessee_changed,
    operation_crosses_tenants,
]
