"""Episodes in which a server would lose something that its port's own VLANs do not show."""

from tests.lab.traps import what_passes
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import TENANT_VLANS
from tests.promise.steps import hands, life

_SMALL_MTU = 1400


def smaller_gateway_mtu(story):
    """A network's MTU is lowered under the servers that are running on it."""
    world = story.world
    users = [each for each in world.servers if each.is_running and each.is_routed and "api" in world.subports]
    leaves = {leaf for each in users for leaf in world.leaves_on(each.segment) if world.is_gateway(leaf)}
    options, world.api_options = world.api_options, {"mtu": _SMALL_MTU}
    story.tell(f"The network api gets the MTU {_SMALL_MTU}")
    run = story.run_unjudged(Request())
    for leaf in leaves:
        if leaf.switch.gateways()[world.vlans[leaf.segment]["api"]].mtu == _SMALL_MTU:
            story.report("1-loss-without-consent", f"the gateway of api on {leaf.name} has a smaller MTU", run)
    world.api_options = options
    story.tell("It gets its MTU back")
    story.run_unjudged(Request(variables=ANY_LOSS))


def member_falls_back(story):
    """A server speaks no LACP, and runs on the VLAN that someone gave a member of its bond to fall back to."""
    for server in life.plain_servers(story, lambda each: each.is_bonded and len(each.leaves) == 1)[:1]:
        cable, leaf = server.cables[0], server.leaves[0]
        model, channel = leaf.model, leaf.switch.ports()[cable.port].channel
        spare = set(TENANT_VLANS[server.tenant]) - server.need.vlans
        if not (spare and channel and model.can("member_falls_back_alone")):
            return
        snippet = model.traps["member that falls back"][0].later.replace(model.channel(1), channel)
        snippet += model.vlans(*spare) + model.access_port(cable.port, min(spare))
        hands.configure(story, leaf, f"{cable.port} falls back to VLAN {min(spare)}", snippet)
        model.silence(leaf.switch, *(each.port for each in server.cables))
        before, run = what_passes(leaf.switch.ports()[cable.port]), story.run_unjudged(Request())
        if what_passes(leaf.switch.ports()[cable.port]) != before:
            story.report("1-loss-without-consent", f"{cable} lost the VLAN that it fell back to", run)
        life.replace_switch(story, leaf)
        story.run_with_consent(Request())


EPISODES = [smaller_gateway_mtu, member_falls_back]
