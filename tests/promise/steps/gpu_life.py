"""What people do on purpose with servers that have rails. As in `life.py`, an action returns those that it touched."""

from tests.promise.servers import DEPLOYED_STATES, TENANT_VLANS

_SPARE_PORT = 39
_PREFIXES = {"10.8", "10.9"}


def go_through_lifecycle(story):
    gpus = story.world.gpus
    return move_all_on(story, [gpu for gpu in gpus if story.chance(0.4)])


def make_planned_change(story):
    gpus = story.world.gpus
    if not gpus or story.chance(0.5):
        return []
    return renumber(story, gpus) if story.chance(0.3) else recable(story, [story.random.choice(gpus)])


def deploy(story, gpu):
    gpu.tenant = story.random.choice(list(story.world.vrf_vnis if gpu.in_vrf else TENANT_VLANS))
    gpu.deployment += 1
    story.world.set_state(gpu, "active")
    for cable in gpu.cables:
        cable.is_served = False
    story.tell(f"Deploy {gpu.name} for {gpu.tenant}")


def move_on(story, gpu):
    """It may be torn down and deployed again before any run sees that."""
    if gpu.is_running:
        _set_state(story, gpu, story.random.choice(["available", "clean wait", "rescue wait"]))
    elif gpu.state in DEPLOYED_STATES:
        _set_state(story, gpu, "active")
    else:
        deploy(story, gpu)
    if gpu.state not in DEPLOYED_STATES:
        gpu.lingering_tenants.add(gpu.tenant)
    if gpu.state == "available" and gpu.in_vrf and story.chance(0.5):
        deploy(story, gpu)


def move_all_on(story, gpus):
    for gpu in gpus:
        move_on(story, gpu)
    return gpus


def renumber(story, gpus):
    for gpu in gpus:
        (gpu.prefix,) = _PREFIXES - {gpu.prefix}
    story.tell("The rails get other subnets")
    story.world.unusual_events.add("edit")
    return gpus


def recable(story, gpus):
    """Move a rail to the spare port of its leaf, or swap it with the rail that is there."""
    (gpu,) = gpus
    cable = story.random.choice(gpu.cables)
    spare = cable.leaf.model.port(_SPARE_PORT)
    for _, other in story.world.rails():
        if other is not cable and (other.leaf, other.port) == (cable.leaf, spare):
            other.port, other.is_served = cable.port, False
            story.tell(f"Move the rail on {spare} to {other}")
    cable.port, cable.is_served = spare, False
    story.tell(f"Move a rail of {gpu.name} to {cable}")
    story.world.unusual_events.add("recabling")
    return gpus


def _set_state(story, gpu, state):
    story.world.set_state(gpu, state)
    story.tell(f"{gpu.name} is now {state}")
