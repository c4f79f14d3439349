"""Episodes of an EVPN site: tenants come and go across its leaves, while their VNIs and VRFs are got wrong."""

from contextlib import suppress

from tests.lab.leaves import ASN
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import TENANT_VLANS, Need
from tests.promise.steps import commands, driver, life, mistakes, regret, renumbering
from tests.promise.world import Mistake


def rent(story, leaf, network):
    """A new server on that leaf is deployed onto this network. Return it in a list, which is empty without room."""
    server = life.rack(story, [leaf])
    if not server:
        return []
    server.tenant, server.deployment = network.tenant, 1
    story.world.set_state(server, "active")
    server.set_need(Need(network.vlan_on(leaf)))
    story.tell(f"Deploy {server.name} for {server.tenant}, who needs {server.need}")
    return [server]


def clear(story, tenant, leaves):
    """The tenant leaves these leaves, and a run takes its networks away."""
    servers = [each for each in story.world.servers if each.tenant == tenant and set(each.leaves) & set(leaves)]
    if life.undeploy(story, [server for server in servers if not server.is_routed]):
        story.run(Request())


def _any_leaf(story):
    return story.random.choice(list(story.world.leaves.values()))


def _run_variously(story, servers=()):
    """With or without consent, on some switches or on all, and perhaps in trouble."""
    variables = story.random.choice([{}, {}, ANY_LOSS, ANY_LOSS, commands.draw_consent(story)])
    way = story.random.choices(["plain", "somehow", "limit", "trouble", "outage"], [4, 2, 2, 3, 1])[0]
    if way == "somehow":
        commands.run_somehow(story)
    elif way == "limit":
        story.run(Request(limit=(_any_leaf(story).name,), variables=variables))
    elif way == "trouble":
        story.run(Request(variables=variables, trouble=commands.draw_trouble(story, servers)))
        if story.chance(0.5):
            commands.let_time_pass(story)
        story.run(Request(variables=story.random.choice([{}, variables])))
    else:
        if way == "outage":
            mistakes.make(story, mistakes.switch_down(story))
        story.run(Request(variables=variables))


def _verify(story):
    names = sorted(server.name for server in story.world.servers if server.is_running)
    story.run(Request("verify", variables={"nodes": names} if names and story.chance(0.7) else {}))


def tenant_moves(story):
    """It leaves one rack, where others take its servers, and comes to another."""
    network, leaf = story.random.choice(story.world.networks), _any_leaf(story)
    leaving = life.plain_servers(story, lambda each: each.tenant == network.tenant and each.segment == leaf.segment)
    life.undeploy(story, leaving)
    if story.chance(0.6):
        life.deploy(story, leaving, for_another_tenant=True)
    _run_variously(story, leaving + rent(story, _any_leaf(story), network))
    _verify(story)


def misnumbered(story):
    """Servers may come or go meanwhile, so that the wrong numbers reach leaves on which nothing is lost."""
    mistakes.make(story, renumbering.draw_any(story))
    touched = []
    if story.chance(0.4):
        touched += life.empty_a_rack(story)
    for _ in range(story.random.choice([0, 2, 3])):
        touched += rent(story, _any_leaf(story), story.random.choice(story.world.networks))
    _run_variously(story, touched)
    if story.chance(0.3):
        _verify(story)


def renumbering_undone(story):
    mistakes.make(story, renumbering.draw_any(story))
    trouble = commands.draw_trouble(story, []) if story.chance(0.25) else None
    if story.run(Request(variables=ANY_LOSS, trouble=trouble)).changed:
        if story.chance(0.5):
            mistakes.mend(story)
        if story.chance(0.3):
            rent(story, _any_leaf(story), story.random.choice(story.world.networks))
            story.run(Request())
        regret.undo(story, "last", story.random.choice([{}, ANY_LOSS, ANY_LOSS]))


def misnumbered_calls(story):
    """Ironic's driver deploys a server, or a single operation sets a free port, by a wrong inventory."""
    mistakes.make(story, renumbering.draw_any(story))
    leaf = _any_leaf(story)
    story.world.unusual_events |= story.world.mistake_kinds
    if story.chance(0.6) and (server := life.rack(story, [leaf])):
        driver.deploy(story, server)
    elif ports := story.world.free_ports(leaf):
        place = {"switch_id": leaf.name, "port_name": ports[-1]}
        need = Need(story.random.choice(story.world.networks).vlan_on(leaf))
        for operation in ({"operation": "update_port", **need.as_settings()}, {"operation": "reset_port"}):
            consent = ANY_LOSS if operation["operation"] == "reset_port" else {}
            story.run(Request("change_ports", variables=consent | {"operations": [operation | place]}))


def network_of_a_tenant_elsewhere(story):
    """A server asks for a VLAN that another tenant has only on other segments, which may be out of reach."""
    world = story.world
    network = story.random.choice([each for each in world.networks if each.tenant == "blue"])
    here, there = story.random.sample([world.leaves[name] for name in ("tor-1", "tor-2", "pair-a")], 2)
    clear(story, network.tenant, world.leaves.values())
    rent(story, there, network)
    if story.chance(0.7):
        story.run(Request())
        if story.chance(0.5):
            mistakes.make(story, Mistake("switch down", f"{there.name} is out of reach", down=there.name))
    servers = rent(story, here, story.random.choice([each for each in world.networks if each.tenant != "blue"]))
    mistakes.make(story, mistakes.asking_for(servers, Need(network.vlan_on(here)), "another tenant's VLAN"))
    story.run(Request(limit=story.random.choice([(), (), (here.name,)]), variables=commands.draw_consent(story)))


def by_hand(story, leaf, snippet, *arguments, **keys):
    """One of the model's snippets for EVPN, in that leaf's style. A switch may refuse it, as it would anyone."""
    place = {key: leaf.evpn[key] for key in ("style", "index", "side") if key in leaf.evpn}
    if snippet == "no_anycast_gateway":
        place = {"style": place["style"]}
    try:
        leaf.switch.configure(getattr(leaf.model, snippet)(*arguments, **place | keys))
    except ValueError:
        return False
    story.tell(f"By hand, on {leaf.name}: {snippet} {', '.join(map(str, arguments))}")
    return True


def spoil(story, kind, leaves):
    """What was done to these leaves is a mistake, until the network team gives them their base configuration again."""

    def reset():
        for leaf in leaves:
            life.replace_switch(story, leaf)
        story.world.unusual_events.add(kind)

    mistakes.make(story, Mistake(kind, f"{kind} on {' and '.join(leaf.name for leaf in leaves)}", mend=reset))


def made_by_hand(story):
    """Someone has mapped a VLAN or made a VRF before the tenant comes: rightly, or with another's VNI or target."""
    world, random, leaf = story.world, story.random, _any_leaf(story)
    is_vrf = story.chance(0.45) and world.has_anycast_gateways
    network = random.choice(world.routed_networks if is_vrf else world.networks)
    leaves = world.leaves_on(leaf.segment) if story.chance(0.6) else [leaf]
    clear(story, network.tenant, world.leaves_on(leaf.segment))
    if is_vrf:
        kind, key, vni, vnis = "VRF", network.tenant, world.vrf_vnis[network.tenant], world.vrf_vnis.values()
    else:
        kind, key, vni, vnis = "VNI", network.vlan_on(leaf), network.vni, [each.vni for each in world.networks]
    other = random.choice([each for each in (*vnis, vni + 5000) if each != vni])
    fault, vni, target = random.choice(
        [(None, vni, None), ("odd VNI", other, None), ("odd target", vni, f"{ASN}:{other}")]
    )
    if not world.is_sound or any(each.has_any(kind, key, vni) for each in leaves):
        return
    for each in leaves:
        if by_hand(story, each, kind.lower(), key, vni, target):
            each.made_by_hand.append((kind, key))
    if fault:
        spoil(story, fault, leaves)
    servers = rent(story, random.choice(world.leaves_on(leaf.segment)), network)
    _run_variously(story, servers + rent(story, _any_leaf(story), network))
    _verify(story)
    life.undeploy(story, servers)
    story.run(Request(variables=random.choice([{}, ANY_LOSS])))


def even_out_vlans_made_by_hand(story):
    """A pair with a peer link must have the same VLANs, and those that the network team made are for it to match."""
    pair = story.world.leaves_on(3)
    for leaf, peer in (pair, pair[::-1]) if pair[0].model.can("peer_link") else ():
        own = {key for kind, key in leaf.made_by_hand if kind == "VNI"} & leaf.switch.vlans()
        for vlan in sorted((own | _left_behind(story, leaf)) - peer.switch.vlans()):
            peer.switch.configure(peer.model.vlans(vlan))
            story.tell(f"By hand, on {peer.name}: VLAN {vlan}, which no run can know as its own on {leaf.name}")


def _left_behind(story, leaf):
    """The VLANs that no server has any more, and that do not bear our name. A new peer gets them from no run."""
    world, running = story.world, leaf.switch.running_config()
    cables = (cable for _, cable in (*world.cables(), *world.rails(), *world.bmcs.items()))
    used = (each.leaf.switch.ports()[each.port].vlans for each in cables if each.leaf.segment == leaf.segment)
    unused = leaf.switch.vlans().difference(leaf.switch.gateways(), *used)
    return set() if world.has_evpn else {vlan for vlan in unused if f"rackwire-prod-{vlan}" not in running}


def edited_by_hand(story):
    """Someone removes a VNI or a gateway that a run made, or gives its VLAN another VNI."""
    world, random = story.world, story.random
    for server in life.plain_servers(story)[:1]:
        leaf, vlan = (
            random.choice(world.leaves_on(server.segment)),
            min(server.need.vlans & set(TENANT_VLANS[server.tenant])),
        )
        view, gateway = leaf.switch.overlay().vlans.get(vlan), leaf.switch.gateways().get(vlan)
        if not view or ("VNI", vlan) in leaf.made_by_hand:
            return
        spoil(story, "edit by hand", [leaf])
        if gateway and story.chance(0.4):
            by_hand(story, leaf, "no_anycast_gateway", vlan, gateway.vrf)
        else:
            is_unmapped = by_hand(story, leaf, "no_vni", vlan, view.vni, keep_vlan=True)
            if is_unmapped and story.chance(0.5) and by_hand(story, leaf, "vni", vlan, view.vni + 5000):
                leaf.made_by_hand.append(("VNI", vlan))
        _verify(story)
        if story.chance(0.3):
            life.undeploy(story, [server])
        _run_variously(story, [server])


def prerequisite_missing(story):
    """A leaf is replaced by one that the network team has not finished."""
    leaf = _any_leaf(story)
    lacking = story.random.choice(leaf.model.evpn_prerequisites)
    with suppress(ValueError):
        story.world.replace_switch(leaf, without=(lacking,))
        story.tell(f"Replace {leaf.name} with one that lacks its {lacking}")
        spoil(story, "missing prerequisite", [leaf])
        _run_variously(story, rent(story, leaf, story.random.choice(story.world.networks)))
        _verify(story)


def vni_down(story):
    """No configuration shows it."""
    for server in life.plain_servers(story)[:1]:
        leaf = server.leaves[0]
        network = story.world.network_at(leaf, min(server.need.vlans & set(TENANT_VLANS[server.tenant])))

        def mend(switch=leaf.switch):
            switch.vtep_down, switch.vnis_down = False, set()

        leaf.switch.vtep_down, leaf.switch.vnis_down = story.chance(0.3), {network.vni}
        mistakes.make(story, Mistake("VNI down", f"VNI {network.vni} is down on {leaf.name}", mend=mend))
        _verify(story)


EPISODES = [
    *[tenant_moves] * 2,
    *[misnumbered] * 8,
    *[renumbering_undone] * 2,
    *[misnumbered_calls] * 2,
    *[network_of_a_tenant_elsewhere] * 2,
    *[made_by_hand] * 4,
    *[edited_by_hand] * 2,
    prerequisite_missing,
    vni_down,
]
