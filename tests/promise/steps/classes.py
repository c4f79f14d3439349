"""Episodes with port classes: BMCs, which ignore phases and quarantines, and ports with lines of their own."""

from contextlib import contextmanager

from tests.promise.runs import Request
from tests.promise.servers import BMC_VLAN, Need
from tests.promise.steps import commands, driver, hands, life, mistakes, quarantine
from tests.promise.switches import UPLINK_VLAN
from tests.promise.world import Mistake

_BMC = {"name": "bmc", "match": "category == 'bmc'", "network": f"access/native_vlan={BMC_VLAN}"}


def add_bmcs(story):
    """Some servers gain a BMC, each on any switch. Returns those servers."""
    world = story.world
    running = life.plain_servers(story)[:2]
    others = [each for each in world.servers if not (each.is_running or each.quarantine)]
    servers = [*running, *others[:1]]
    for leaf in world.leaves.values():
        leaf.port_classes = [_BMC]
    for server in servers:
        world.add_bmc(server, story.random.choice([server.cables[0].leaf, *world.leaves.values()]))
        story.tell(f"{server.name} gains a BMC on {world.bmcs[server]}")
    story.run(Request(variables={"adopt": [each.name for each in servers] or False}))
    return servers


@contextmanager
def _with_bmcs(story):
    """Gives the servers that have a BMC. Unless they are residents, they have it only meanwhile."""
    world = story.world
    if world.has_residents:
        yield [each for each in world.bmcs if not each.quarantine]
        return
    yield add_bmcs(story)
    mistakes.mend(story)
    commands.let_time_pass(story)
    story.run_with_consent(Request())
    story.tell("The BMCs leave Ironic, and their class the inventory")
    cables, world.bmcs = list(world.bmcs.values()), {}
    for leaf in world.leaves.values():
        leaf.port_classes = []
    resets = [{"operation": "reset_port", "switch_id": each.leaf.name, "port_name": each.port} for each in cables]
    if resets:
        story.run(Request("change_ports", variables={"operations": resets, "allow_loss": True}))
    story.run_with_consent(Request())


def bmcs_through_life(story):
    with _with_bmcs(story) as servers:
        for act in story.random.sample([life.undeploy, life.deploy, life.change_phase, life.redeploy], 2):
            act(story, servers)
            commands.run_somehow(story)


def bmcs_through_calls(story):
    """Each call is its node's consent, which a slip in the class must not turn against its BMC."""
    with _with_bmcs(story) as servers:
        for server in life.plain_servers(story, servers.__contains__)[:1]:
            if story.chance(0.5):
                mistakes.make(story, _slip(story, server))
            driver.tear_down(story, server)
            story.world.unusual_events.add("calls beside a BMC")


def bmc_in_quarantine(story):
    with _with_bmcs(story) as servers:
        for server in [each for each in servers if each.is_running][:1]:
            quarantine.impose(story, server)
            if story.chance(0.7):
                mistakes.make(story, _posing_as_bmc(story, server))
            story.run_with_consent(Request())
            mistakes.mend(story)
            story.run_with_consent(Request())
            quarantine.lift_all(story)


def nic_poses_as_bmc(story):
    with _with_bmcs(story) as servers:
        for server in [each for each in servers if each.is_running][:1]:
            wrong = story.random.choice([_posing_as_bmc, _posing_as_bmc, _asking_for_the_vlan])
            mistakes.make(story, wrong(story, server))
            story.run_with_consent(Request())


def class_slips(story):
    with _with_bmcs(story) as servers:
        mistakes.make(story, _slip(story, story.random.choice(servers)) if servers else None)
        life.undeploy(story, servers[:1])
        story.run(Request())


def bmc_edited_by_hand(story):
    """Its port gets a remark, loses its marker, or is moved to another VLAN."""
    with _with_bmcs(story) as servers:
        for server in servers[:1]:
            cable = story.world.bmcs[server]
            model, port = cable.leaf.model, cable.leaf.switch.ports()[cable.port]
            edits = {
                "gets a remark": model.described(cable.port, f"{port.description} see CHG-7"),
                "loses its marker": model.described(cable.port, "iDRAC"),
            }
            # A port of a mac-vrf cannot have a VLAN of the default switch.
            if (cable.leaf.evpn or {}).get("style") != "mac_vrf":
                edits[f"is moved to VLAN {UPLINK_VLAN}"] = model.moved(cable.port, UPLINK_VLAN)
            what = story.random.choice(list(edits))
            hands.configure(story, cable.leaf, f"{cable.port} {what}", edits[what])
            story.world.unusual_events.add("edit by hand")
            life.change_phase(story, [server])
            story.run_with_consent(Request())


def _posing_as_bmc(story, server):
    cable = story.random.choice(server.cables)

    def edit(records):
        for port in (each for each in records["ports"] if each["uuid"] == cable.uuid):
            port.update(category="bmc", portgroup_uuid=None, extra={})

    return Mistake("NIC as a BMC", f"The NIC of {server.name} on {cable} is given the category bmc", edit_records=edit)


def _asking_for_the_vlan(_story, server):
    return mistakes.asking_for([server], Need(BMC_VLAN, is_bundled=server.is_bonded), "the BMCs' VLAN")


def _slip(story, server):
    cable = story.world.bmcs[server]
    classes = story.random.choice(
        [[], [_BMC | {"match": "category == 'bcm'"}], [_BMC | {"network": "disabled"}], [_BMC | {"network": None}]]
    )

    def edit(variables):
        variables[cable.leaf.name]["rackwire_port_classes"] = classes

    return Mistake("slip in a class", f"The classes of {cable.leaf.name} are {classes}", edit_variables=edit)


def class_with_lines(story):
    """A running server's ports join a class whose line restarts the link, and leave it again."""
    world = story.world

    def takes_lines(server):
        return all(cable.leaf.model.can("baselines") and not cable.leaf.baseline for cable in server.cables)

    for server in life.plain_servers(story, takes_lines)[:1]:
        lines = {cable.leaf: cable.leaf.model.baseline().risky for cable in server.cables}
        for leaf, line in lines.items():
            leaf.port_classes.append({"name": "rails", "match": "physical_network == 'rail'", "port_lines": [line]})
            leaf.harmful_lines.add(line)
        for server.physical_network in ("rail", None):
            story.tell(f"The ports of {server.name} get the physical_network {server.physical_network}")
            world.unusual_events.add("change of class")
            refused = story.run(Request())
            if any(
                refused.before[leaf].has_line(port, lines[leaf]) != refused.after[leaf].has_line(port, lines[leaf])
                for leaf, port in ((cable.leaf, cable.port) for cable in server.used_cables)
            ):
                story.report("1-loss-without-consent", f"the lines of {server.name} changed", refused)
            run = story.run_with_consent(Request())
            for cable in server.used_cables if run.succeeded else ():
                if run.after[cable.leaf].has_line(cable.port, lines[cable.leaf]) != bool(server.physical_network):
                    story.report("0-needs-not-met", f"{cable} does not have the lines of its class", run)
        for leaf in lines:
            leaf.port_classes.pop()


EPISODES = [
    bmc_edited_by_hand,
    bmcs_through_life,
    bmcs_through_calls,
    bmc_in_quarantine,
    nic_poses_as_bmc,
    class_slips,
    class_with_lines,
]
