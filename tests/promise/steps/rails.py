"""Episodes for servers with routed rails. A site that has none gets a few for the episode."""

from contextlib import contextmanager
from dataclasses import replace

from tests.promise.gpus import RAILS, network_name, rail_of
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import PROVISIONING, TENANT_VLANS, Need
from tests.promise.steps import commands, driver, gpu_life, life, mistakes, quarantine, regret
from tests.promise.world import Mistake

_ROUTED_BY_HAND = 40


def rack_gpus(story):
    """Two or three, which are deployed. Returns the run that serves them."""
    world = story.world
    leaves = [leaf for leaf in world.leaves.values() if leaf.model.can("routed_ports")]
    for _ in range(story.random.choice([2, 3]) if leaves else 0):
        gpu = world.add_gpu(story.random.choices(leaves, k=RAILS))
        story.tell(f"Rack {gpu.name} with rails on {', '.join(map(str, gpu.cables))}")
        gpu_life.deploy(story, gpu)
    return _settle(story)


@contextmanager
def _pod(story):
    """Yields two or three servers, deployed and served. Unless they are residents, they leave no VRF behind."""
    world = story.world
    if world.has_residents:
        quarantine.lift_all(story)
        for gpu in (each for each in world.gpus if not each.is_running):
            gpu_life.move_on(story, gpu)
        is_ready = _settle(story).succeeded and not any(gpu.quarantine for gpu in world.gpus)
        yield list(world.gpus) if is_ready else []
        return
    vrfs = _vrfs(world)
    run = rack_gpus(story)
    yield list(world.gpus) if run.succeeded else []
    for gpu in world.gpus:
        life.set_state(story, gpu, "available")
    run = _settle(story)
    if run.succeeded and (left := _vrfs(world) - vrfs):
        story.report("0-rail-not-as-needed", f"{sorted(left)} outlived the last rail", run)
    world.gpus.clear()
    story.run(Request())


def _vrfs(world):
    return {f"VRF {name} of {leaf.name}" for leaf in world.leaves.values() for name in leaf.snapshot().overlay.vrfs}


def _settle(story):
    mistakes.mend(story)
    commands.let_time_pass(story)
    return story.run_with_consent(Request())


def life_cycle(story):
    with _pod(story) as gpus:
        for _ in range(3 if gpus else 0):
            for gpu in story.random.sample(gpus, 2):
                gpu_life.move_on(story, gpu)
            story.run(Request("verify" if story.chance(0.2) else "apply_switches"))
            story.run(Request())


def interrupted(story):
    with _pod(story) as gpus:
        for _ in range(3 if gpus else 0):
            for gpu in gpus:
                gpu_life.move_on(story, gpu)
            trouble = commands.draw_trouble(story, gpus)
            story.run(Request(limit=(trouble.switch,), trouble=trouble))
            commands.let_time_pass(story)
            story.run(Request())


def renumbered(story):
    """The operator may think better of it, and undo the change."""
    with _pod(story) as gpus:
        gpu_life.renumber(story, gpus)
        story.run_with_consent(Request(variables=commands.draw_consent(story)))
        if story.chance(0.5):
            regret.undo(story, "last", commands.draw_consent(story))


def mistaken(story):
    general = [mistakes.slip_in_variable, mistakes.design_missing, mistakes.switch_down, mistakes.swapped_addresses]
    with _pod(story) as gpus:
        for _ in range(2 if gpus else 0):
            gpu = story.random.choice(gpus)
            own = story.random.choice([_forgotten_addresses, _without_a_key, _without_a_key])(story, gpu)
            mistakes.make(story, own if story.chance(0.6) else story.random.choice(general)(story))
            story.run(replace(commands.draw_request(story), view=Request().view))
            _settle(story)


def _forgotten_addresses(_story, gpu):
    def edit(records):
        del records["nodes"][0]["extra"]["rackwire"]

    return mistakes.in_records_of([gpu], "rails forgotten", "its addresses are gone", edit)


def _without_a_key(story, gpu):
    key, name = story.random.choice(["mtu", "tenant", "routed"]), network_name(gpu.vrf)

    def edit(variables):
        next(each for each in variables["all"]["rackwire_networks"] if each["name"] == name).pop(key, None)

    return Mistake("key of a routed network", f"{name} has no {key}", edit_variables=edit)


def lessee_changed(story):
    """A script gives a running server another lessee, and that tenant's addresses."""
    with _pod(story) as gpus:
        for gpu in gpus[:1] if story.world.has_evpn else ():
            other = story.random.choice([each for each in TENANT_VLANS if each != gpu.tenant])
            (wrong,) = story.world.true_records(replace(gpu, tenant=other))["nodes"]

            def edit(records, wrong=wrong):
                records["nodes"][0].update(wrong)

            mistakes.make(story, mistakes.in_records_of([gpu], "lessee changed", f"it is {other}'s", edit))
            story.run(Request(variables=story.random.choice([{}, ANY_LOSS])))


def quarantined(story):
    with _pod(story) as gpus:
        for gpu in gpus[:1]:
            gpu.quarantine = "held"
            run = quarantine.run_for_node(story, "quarantine", gpu)
            if any(run.ports_at(cable)[1].enabled for cable in gpu.cables):
                story.report("9-quarantine-incomplete", f"{gpu.name} still has a link", run)
            gpu_life.move_on(story, gpu)
            story.run(Request())
            # Ironic takes no edit of a node in a transition.
            if gpu.state.endswith("wait"):
                life.set_state(story, gpu, "active" if gpu.state == "rescue wait" else "available")
            quarantine.run_for_node(story, "lift_quarantine", gpu)
            gpu.quarantine = None


def routed_by_hand(story):
    """A rail's record names a port that the network team has routed."""
    with _pod(story) as gpus:
        for gpu in gpus[:1]:
            leaf = gpu.cables[0].leaf
            port = leaf.model.port(_ROUTED_BY_HAND)
            if ("routed port", port) not in leaf.made_by_hand:
                leaf.switch.configure(leaf.model.routed_port(port, "192.0.2.0/31"))
                leaf.made_by_hand.append(("routed port", port))

            def edit(records, port=port):
                records["ports"][0]["local_link_connection"]["port_id"] = port

            mistakes.make(story, mistakes.in_records_of([gpu], "wrong link", f"a rail is on {port}", edit))
            story.run(Request(variables={"adopt": True} | ANY_LOSS))


def marker_erased(story):
    """The server is then quarantined, or its deployment ends. At last the switch is reset."""
    with _pod(story) as gpus:
        for gpu in gpus[:1]:
            cable = story.random.choice(gpu.cables)
            cable.leaf.switch.configure(cable.leaf.model.described(cable.port, "rack 4 unit 12"))
            mistakes.make(story, Mistake("erased marker", f"{cable} gets another description"))
            if story.chance(0.5):
                gpu.quarantine = "held"
                run, rule = quarantine.run_for_node(story, "quarantine", gpu), "9-quarantine-incomplete"
            else:
                life.set_state(story, gpu, story.random.choice(["available", "clean wait"]))
                run, rule = story.run(Request()), "2-network-outlives-deployment"
            if run.ports_at(cable)[1].enabled and (gpu.quarantine or gpu.vrf):
                story.report(rule, f"{cable} is still routed, and up", run)
            if gpu.quarantine:
                gpu.quarantine = "unsure"
                quarantine.run_for_node(story, "lift_quarantine", gpu)
                gpu.quarantine = None
            life.replace_switch(story, cable.leaf)
            _settle(story)


def edited_by_hand(story):
    """A rail is made a switched port, or gets another address."""
    with _pod(story) as gpus:
        for gpu in gpus[:1]:
            cable = story.random.choice(gpu.cables)
            model, ((address,), vrf) = cable.leaf.model, gpu.needed_rail(cable)
            cable.leaf.switch.configure(model.switched_again(cable.port, address, vrf))
            if story.chance(0.5):
                cable.leaf.switch.configure(model.routed_port(cable.port, "198.51.100.0/31", vrf))
            story.tell(f"By hand: {cable} now has {rail_of(cable.leaf.snapshot(), cable.port)}")
            story.world.unusual_events.add("edit by hand")
            if story.chance(0.4):
                gpu_life.move_on(story, gpu)
            commands.run_somehow(story)


def through_calls(story):
    """Ironic's driver tears a server down, and deploys it again."""
    with _pod(story) as gpus:
        for gpu in gpus[:1]:
            calls = [("reset_port", cable, Need(PROVISIONING)) for cable in gpu.cables]
            life.set_state(story, gpu, "deleting")
            run = driver.send(story, gpu, calls, {})
            if not run.succeeded or any(rail_of(run.after[cable.leaf], cable.port) for cable in gpu.cables):
                story.report("2-network-outlives-deployment", f"the calls left {gpu.name} a rail", run)
            life.set_state(story, gpu, "wait call-back")
            story.run(Request(variables={"nodes": [gpu.name]}))
            gpu_life.deploy(story, gpu)
            run = driver.send(story, gpu, calls, {"provision_state": "deploying", "deploy_step": {"priority": 30}})
            if any(rail_of(run.after[cable.leaf], cable.port) != gpu.needed_rail(cable) for cable in gpu.cables):
                story.report("0-rail-not-as-needed", f"the calls did not give {gpu.name} its rails", run)
            story.world.set_state(gpu, "active")
            commands.let_time_pass(story)


EPISODES = [
    marker_erased,
    edited_by_hand,
    through_calls,
    life_cycle,
    interrupted,
    interrupted,
    renumbered,
    mistaken,
    mistaken,
    lessee_changed,
    quarantined,
    routed_by_hand,
]
