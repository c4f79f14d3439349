"""Episodes of an EVPN site in which little but one rule of the gate stands between a slip and its harm.

Chance alone seldom brings about what each of them needs: a tenant on just these leaves, a switch out of reach.
"""

from tests.lab.leaves import OWN_VLAN
from tests.promise.reach import Reach
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import IDLE, Need
from tests.promise.steps import driver, life, mistakes, renumbering
from tests.promise.steps.overlay import by_hand, clear, rent, spoil
from tests.promise.world import Mistake

_SMALL_MTU = 1400


def _take_down(story, leaf):
    mistakes.make(story, Mistake("switch down", f"{leaf.name} is out of reach", down=leaf.name))


def _two_racks(story):
    return story.random.sample([story.world.leaves[name] for name in ("tor-1", "tor-2", "pair-a")], 2)


def _routed_on_a_lone_leaf(story):
    """Deploy a server on a network that has a gateway. Return the leaf and the network, or nothing without room."""
    leaf = story.world.leaves[story.random.choice(["tor-1", "tor-2"])]
    network = story.random.choice(story.world.routed_networks or [None])
    return [(leaf, network)] if network and rent(story, leaf, network) and story.run(Request()).succeeded else []


def renumbered_beside_the_peers_server(story):
    """Only one switch of the pair has a server on the network, and that one may be out of reach."""
    world = story.world
    network, (used, other) = story.random.choice(world.networks), story.random.sample(world.leaves_on(3), 2)
    clear(story, network.tenant, [used, other])
    rent(story, used, network)
    story.run(Request())
    mistakes.make(story, renumbering.with_vni(network, network.vni + 5000))
    if story.chance(0.5):
        _take_down(story, used)
    story.run(Request())


def vni_for_a_live_vlan(story):
    """A VLAN that a bond across the pair is using gets its VNI on one switch first."""
    world, pair = story.world, story.world.leaves_on(3)
    network = story.random.choice([each for each in world.networks if not each.is_described] or [None])
    if not (network and pair[0].model.can("peer_link") and (server := life.rack(story, pair, is_bonded=True))):
        return
    server.tenant, server.deployment = network.tenant, 1
    world.set_state(server, "active")
    server.set_need(Need(network.vlan_on(pair[0]), is_bundled=True))
    story.tell(f"Deploy {server.name} for {server.tenant}, who needs {server.need}")
    mistakes.make(story, renumbering.with_vni(network, "none"))
    story.run(Request(variables=ANY_LOSS))
    mistakes.mend(story)
    story.run(Request(limit=(story.random.choice(pair).name,)))


def anothers_vni_on_one_leaf(story):
    """One leaf's own variables give a VLAN the VNI of another tenant's. Either tenant may be there already."""
    world, (here, there) = story.world, _two_racks(story)
    plain = [each for each in world.networks if not each.is_described]
    ours = story.random.choice(plain or [None])
    if not (others := [each for each in plain if each.tenant != ours.tenant]):
        return
    theirs = story.random.choice(others)
    for network in (ours, theirs):
        clear(story, network.tenant, world.leaves.values())
    places, already = [(there, theirs), (here, ours)], story.random.randrange(3)
    for place in places[:already]:
        rent(story, *place)
    story.run(Request())

    def edit(variables):
        for leaf in world.leaves_on(here.segment):
            vnis = variables[leaf.name].get("rackwire_vnis") or variables["all"].get("rackwire_vnis") or {}
            variables[leaf.name]["rackwire_vnis"] = vnis | {ours.vlans[0]: theirs.vni, theirs.vlans[0]: "none"}

    description = f"in the inventory, VLAN {ours.vlans[0]} has VNI {theirs.vni} on {here.name}"
    mistakes.make(story, Mistake("VNI of one leaf", description, edit_variables=edit))
    for place in places[already:]:
        rent(story, *place)
    story.run(Request(variables=ANY_LOSS))


def given_away_on_one_leaf(story):
    """A network goes into the VRF of a tenant whose own leaves the run has no cause to read."""
    world, (here, there) = story.world, _two_racks(story)
    routed = world.routed_networks
    network = story.random.choice([each for each in routed if len(set(each.vlans)) == 1] or [None])
    if not (others := [each for each in routed if network and each.tenant != network.tenant]):
        return
    theirs = story.random.choice(others)
    clear(story, theirs.tenant, world.leaves_on(here.segment))
    rent(story, here, network)
    rent(story, there, theirs)
    story.run(Request())
    mistakes.make(story, renumbering.given_to(network, theirs.tenant))
    story.run(Request(limit=tuple(each.name for each in world.leaves_on(here.segment)), variables=ANY_LOSS))


def vni_taken_from_an_unread_leaf(story):
    """A tenant's VRF gets another VNI, and a second tenant's the old one, while the first's leaf is out of reach."""
    world, (here, there) = story.world, _two_racks(story)
    routed = world.routed_networks
    ours = story.random.choice(routed or [None])
    if not (others := [each for each in routed if each.tenant != ours.tenant]):
        return
    theirs = story.random.choice(others)
    for network in (ours, theirs):
        clear(story, network.tenant, world.leaves.values())
    rent(story, there, theirs)
    story.run(Request())
    mistakes.make(story, renumbering.vrf_vni_taken(ours.tenant, theirs.tenant, world.vrf_vnis[theirs.tenant]))
    _take_down(story, there)
    if rent(story, here, ours):
        story.run(Request(limit=tuple(each.name for each in world.leaves_on(here.segment)), variables=ANY_LOSS))


def idle_vni_taken_in_a_tear_down(story):
    """The idle VLAN gets the VNI that a tenant still has on another leaf, and Ironic's driver releases a port.

    That is its leaf's last server, so that nothing which the call reads shows the site to have tenants.
    """
    world, (here, there) = story.world, _two_racks(story)
    theirs = story.random.choice(world.networks)
    ours = story.random.choice([each for each in world.networks if each.tenant != theirs.tenant])
    life.undeploy(story, [server for server in world.servers if server.segment == here.segment])
    servers = rent(story, here, ours)
    if not (rent(story, there, theirs) and servers and story.run(Request()).succeeded):
        return
    mistakes.make(story, renumbering.with_vni(theirs, theirs.vni + 5000))
    mistakes.make(story, renumbering.with_vlans_vni(IDLE, theirs.vni))
    world.unusual_events |= world.mistake_kinds
    run = driver.release(story, servers[0])
    if Reach(run.after, loosely=True).bridges((here, IDLE), (there, theirs.vlan_on(there))):
        story.report("2-tenants-joined-by-the-overlay", f"the idle VLAN of {here.name} reaches {theirs.tenant}", run)


def vrf_with_another_user(story):
    """The network team has a gateway of its own in a tenant's VRF, so the servers' consent is not enough."""
    world = story.world
    for leaf, network in _routed_on_a_lone_leaf(story):
        vlan, tenant = OWN_VLAN + 50, network.tenant
        spoil(story, "edit by hand", [leaf])
        is_mapped = by_hand(story, leaf, "vni", vlan, vlan)
        if not (is_mapped and by_hand(story, leaf, "anycast_gateway", vlan, "10.0.8.1/24", tenant)):
            return
        mistakes.make(story, renumbering.with_vrf(tenant, {"vni": world.vrf_vnis[tenant] + 100}))
        run = story.run(Request(variables={"allow_loss": sorted(each.name for each in world.servers)}))
        if run.before[leaf].view_of("VRF", tenant) != run.after[leaf].view_of("VRF", tenant):
            story.report("1-loss-without-consent", f"VLAN {vlan} of {leaf.name} lost the routes of VRF {tenant}", run)


def smaller_anycast_mtu(story):
    """A tenant's network gets a lower MTU under a server that is running on it."""
    for leaf, network in _routed_on_a_lone_leaf(story):
        mistakes.make(story, renumbering.with_keys(network, mtu=_SMALL_MTU))
        run = story.run_unjudged(Request(limit=(leaf.name,)))
        if leaf.switch.gateways()[network.vlan_on(leaf)].mtu == _SMALL_MTU:
            story.report("1-loss-without-consent", f"the gateway of VNI {network.vni} has a smaller MTU", run)
        mistakes.mend(story)
        story.run_unjudged(Request(limit=(leaf.name,), variables=ANY_LOSS))


EPISODES = [
    renumbered_beside_the_peers_server,
    vni_for_a_live_vlan,
    anothers_vni_on_one_leaf,
    given_away_on_one_leaf,
    vni_taken_from_an_unread_leaf,
    idle_vni_taken_in_a_tear_down,
    vrf_with_another_user,
    smaller_anycast_mtu,
]
