"""What goes wrong in Ironic, in the inventory and at the switches. Each function draws a Mistake, or gives None."""

from dataclasses import replace

from tests.promise.clock import as_timestamp
from tests.promise.ironic import KINDS, of_nodes
from tests.promise.servers import PHASE_VLANS, PHASES, TENANT_VLANS, Cable, Customs, Need, Server
from tests.promise.steps import typos
from tests.promise.world import Mistake

_MOST_AT_ONCE = 2
_FREE_TEXT_FIELDS = ("extra", "local_link_connection", "resource_class", "mode")
_GUARDS = ("allowed_vlans", "denied_ports")
_OUTSIDE_CHASSIS_ID = "00:1b:54:dd:00:09"


def draw_any(story):
    return story.random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0](story)


def make(story, mistake):
    world = story.world
    if not mistake or any(other.kind == mistake.kind for other in world.mistakes):
        return
    if len(world.mistakes) == _MOST_AT_ONCE:
        _mend_oldest(story)
    world.mistakes.append(mistake)
    story.tell(f"Mistake: {mistake.description}")


def mend(story):
    while story.world.mistakes:
        _mend_oldest(story)


def _mend_oldest(story):
    mistake = story.world.mistakes.pop(0)
    story.tell(f"Mended: {mistake.description}")
    if mistake.mend:
        mistake.mend()
    # Only a change of provision state takes a node back to where it was.
    for server in story.world.everyone if mistake.kind.startswith("rebuilt") else ():
        story.world.set_state(server, server.state)


def _victims(story, condition=lambda _server: True, *, or_gpus=False):
    """One running server, or all of them, as when a script goes wrong."""
    gpus = [gpu for gpu in story.world.gpus if gpu.is_running]
    if or_gpus and gpus and story.chance(0.4):
        return gpus if story.chance(0.3) else [story.random.choice(gpus)]
    servers = [server for server in story.world.servers if server.is_running and condition(server)]
    return servers if not servers or story.chance(0.3) else [story.random.choice(servers)]


def in_records_of(servers, kind, description, edit, **options):
    """A Mistake that calls `edit` with each of these servers' own records."""

    def edit_records(records):
        for server in servers:
            edit(of_nodes(records, {server.uuid}))

    names = ", ".join(server.name for server in servers)
    return Mistake(kind, f"in Ironic, for {names}: {description}", edit_records, **options) if servers else None


def slip_in_record(story):
    """Only fields that Ironic does not validate can hold a slip."""
    servers = _victims(story, or_gpus=True)
    if not servers:
        return None
    records = story.world.true_records(story.random.choice(servers))
    paths = [path for path in typos.paths_in(records) if len(path) > 2 and path[2] in _FREE_TEXT_FIELDS]
    field = story.random.choice([path[2] for path in paths])
    path = story.random.choice([path for path in paths if path[2] == field])
    value = typos.container_at(records, path)[path[-1]]
    if len(path) > 3:
        kind, description, edit = typos.draw_slip(records, path, story.random)
    elif isinstance(value, dict):
        kind, description, edit = "missing", f"{'.'.join(map(str, path))} is empty", _emptying(path)
    else:
        wrong = typos.mistype(value, story.random)
        kind, description, edit = "mistyped", f"{field} is {wrong}", typos.overwrite(path, wrong)
    return in_records_of(servers, f"{kind} in {field}", description, edit)


def _emptying(path):
    def edit(records):
        if (record := typos.container_at(records, path)) is not None:
            record[path[-1]] = {}

    return edit


def settings_under_wrong_key(story):
    """The key is misspelt, or is the one that the other kind of record takes."""
    is_bonded = story.chance(0.4)
    servers = _victims(story, lambda server: not server.is_routed and server.is_bonded == is_bonded)
    kind, key = ("portgroups", "portchannel") if is_bonded else ("ports", "switchport")
    wrong = "switchport" if is_bonded and story.chance(0.5) else typos.misspell(key, story.random)

    def must_be_named():
        return wrong if any(server.is_running and server in story.world.servers for server in servers) else None

    edit = typos.rename((kind, 0, "extra", key), wrong)
    description = f"extra.{key} is extra.{wrong}"
    return in_records_of(servers, "settings under a wrong key", description, edit, must_be_named=must_be_named)


def wrong_link(story):
    """One port's record names another switch, or another port: a free one, a neighbour's or the uplink."""
    random, world = story.random, story.world
    wants_bond = story.chance(0.5)
    servers = _victims(story, lambda server: server.is_bonded or not wants_bond, or_gpus=True)[:1]
    if not servers:
        return None
    index = random.randrange(len(servers[0].cables))
    cable = servers[0].cables[index]
    leaf = random.choice([leaf for leaf in world.leaves.values() if leaf is not cable.leaf])
    port = random.choice([cable.leaf.model.uplink, *(cable.leaf.model.port(number) for number in range(1, 12))])
    kind, change = random.choice(
        [
            ("wrong switch", {"switch_id": leaf.chassis_id}),
            ("wrong switch", {"switch_id": leaf.chassis_id, "switch_info": leaf.name}),
            ("wrong port", {"port_id": port}),
        ]
    )

    def edit(records):
        for record in records["ports"][index : index + 1]:
            record["local_link_connection"] |= change

    return in_records_of(servers, kind, f"the link of port {index} has {change}", edit)


def link_cleared(story, servers=None):
    """Someone empties the record of a NIC that stays plugged in."""
    servers = (
        servers
        or _victims(story, lambda server: len(server.used_cables) > 1 and not server.is_bonded, or_gpus=True)[:1]
    )

    def edit(records):
        for record in records["ports"][1:2]:
            record.update(local_link_connection={}, extra={})

    return in_records_of(servers, "link cleared", "port 1 has no link and no settings", edit)


def asking_for(servers, need, kind):
    """The servers' records ask for this in place of what they need."""

    def edit(records):
        for record in records["ports"] + records["portgroups"]:
            for key in record["extra"].keys() & {"switchport", "portchannel"}:
                record["extra"][key] = replace(need, is_bundled=key == "portchannel").as_settings()

    return in_records_of(servers, kind, f"it asks for VLANs {sorted(need.vlans)}", edit)


def vlan_of_another_tenant(story):
    """As a tagged VLAN it is a gain alone, which needs no consent."""
    servers = _victims(story, lambda server: not server.is_routed)[:1]
    others = [each for each in story.world.servers if servers and each.is_running and not each.is_routed]
    others = [each for each in others if each.tenant != servers[0].tenant]
    others = [each for each in others if each.segment == servers[0].segment] or others
    if not others:
        return None
    need, vlan = servers[0].need, story.random.choice(others).need.first_vlan
    wrong = replace(need, tagged=need.tagged - {vlan}, untagged=vlan)
    if story.chance(0.6) and vlan != need.untagged:
        wrong = replace(need, tagged=need.tagged | {vlan})
    return asking_for(servers, wrong, "another tenant's VLAN")


def member_left_out(story):
    servers = _victims(story, lambda server: server.is_bonded)
    edit = typos.overwrite(("ports", 1, "portgroup_uuid"), None)
    return in_records_of(servers, "member left out", "port 1 is not in the portgroup", edit)


def wrong_aggregation(story):
    """The port-channel keeps every VLAN, and stops speaking the LACP that the server's bond needs."""
    servers = _victims(story, lambda server: server.is_bonded and not server.is_routed)
    edit = typos.overwrite(("portgroups", 0, "extra", "portchannel", "aggregation_mode"), "static")
    return in_records_of(servers, "wrong aggregation", "its port-channel is to be static", edit)


def maintenance(story, servers=None):
    """No mistake, but like one it keeps runs from following the truth until it ends."""
    wants_routed = story.chance(0.6)
    servers = servers or _victims(story, lambda server: server.is_routed or not wants_routed, or_gpus=True)[:1]
    edit = typos.overwrite(("nodes", 0, "maintenance"), True)
    return in_records_of(servers, "maintenance", "it is in maintenance", edit)


def record_deleted(story):
    servers = _victims(story, or_gpus=True)[:2]
    gone = {server.uuid for server in servers}

    def edit(records):
        records.update(of_nodes(records, {node["uuid"] for node in records["nodes"]} - gone))

    names = ", ".join(server.name for server in servers)
    return Mistake("record deleted", f"Ironic has lost {names}", edit) if servers else None


def empty_ironic(_story):
    """It answers 404 for every port, just as if each node had been deleted on purpose."""

    def edit(records):
        records.update(of_nodes(records, set()))

    return Mistake("empty Ironic", "Ironic is rebuilt, and has no nodes yet", edit)


def rebuilt_ironic(story):
    state = story.random.choice(["enroll", "verifying", "manageable", "available", "available"])
    now = as_timestamp(story.world.clock.advance(2))
    keeps_uuids, keeps_extra = story.chance(0.6), story.chance(0.5)

    def edit(records):
        for node in records["nodes"]:
            node.update(
                provision_state=state, provision_updated_at=now, created_at=now, instance_uuid=None, lessee=None
            )
        for record in (record for kind in KINDS for record in records[kind]):
            if not keeps_extra:
                record["extra"] = {}
            for key in ("uuid", "node_uuid", "portgroup_uuid"):
                if record.get(key) and not keeps_uuids:
                    record[key] = "f" + record[key][1:]

    description = f"Ironic is rebuilt, with {'the old' if keeps_uuids else 'new'} UUIDs, and all nodes in {state}"
    kind = "rebuilt and provided Ironic" if state == "available" else "rebuilt Ironic"
    return Mistake(kind, description + ("" if keeps_extra else " without their extra"), edit)


def node_of_another_site(story):
    """Its switch is outside the inventory, and has the same short name as one of ours."""
    leaf = story.random.choice(list(story.world.leaves.values()))
    port = leaf.model.port(story.random.choice([1, 30, 31]))
    stranger = Server(99, [Cable(999, leaf, port)], state="active", need=Need(TENANT_VLANS["blue"][0]))
    link = {"switch_id": _OUTSIDE_CHASSIS_ID, "port_id": port, "switch_info": f"{leaf.name}.dc2.example.com"}

    def edit(records):
        own = stranger.records({}, Customs())
        own["ports"][0]["local_link_connection"] = dict(link)
        for kind in KINDS:
            records[kind] += own[kind]

    return Mistake("node of another site", f"Ironic also has {stranger.name}, on {link}", edit)


def slip_in_variable(story):
    variables = story.world.variables()
    paths = [path for path in typos.paths_in(variables) if len(path) > 1]
    structured = ["rackwire_networks", "rackwire_profiles"]
    name = story.random.choice(structured if story.chance(0.5) else sorted({path[1] for path in paths}))
    paths = [path for path in paths if path[1] == name]
    if not paths:
        return None
    # Each depth is as likely as the next, or the many innermost fields would get nearly every slip.
    depth = story.random.choice(sorted({len(path) for path in paths}))
    path = story.random.choice([path for path in paths if len(path) == depth])
    kind, description, edit = typos.draw_slip(variables, path, story.random)
    return Mistake(f"{kind} in {name}", f"in the inventory, {description}", edit_variables=edit)


def design_missing(story):
    """A file of variables was not checked out."""
    return without_variables(story.random.choice([["networks", "profiles"], ["networks", "profiles"], ["profiles"]]))


def phase_network_missing(story):
    phases = [PHASES[server.state] for server in story.world.servers if server.state in PHASES]
    return without_variables([f"{story.random.choice(phases or list(PHASE_VLANS))}_network"])


def without_variables(names):
    def edit(variables):
        for name in names:
            variables["all"].pop(f"rackwire_{name}", None)

    listed = " and ".join(names)
    return Mistake(f"no {listed}", f"the inventory has no {listed}", edit_variables=edit)


def wrong_subnet(story):
    """The subnet is valid in itself, but is not the one that the servers' addresses are in."""
    variables = story.world.variables()
    paths = [path for path in typos.paths_in(variables) if path[-1] == "cidr"]
    if not paths:
        return None
    path = story.random.choice(paths)[:-1]
    subnet = typos.container_at(variables, path)[path[-1]]
    how = story.random.choice(["shrunk", "renumbered", "dropped"])
    if how == "dropped":
        edit = typos.remove(path)
    else:
        swaps = {"/24": "/25", "/64": "/120"} if how == "shrunk" else {"10.": "11.", "fd00": "fd01"}

        def edit(variables):
            for key in ("cidr", "gateway_ip"):
                if target := typos.container_at(variables, (*path, key)):
                    for old, new in swaps.items():
                        target[key] = target[key].replace(old, new, 1)

    return Mistake(f"subnet {how}", f"the subnet {subnet['cidr']} is {how}", edit_variables=edit)


def misspelt_guard(story):
    name = story.random.choice(_GUARDS)
    wrong = f"rackwire_{typos.misspell(name, story.random)}"
    edit = typos.rename(("all", f"rackwire_{name}"), wrong)
    return Mistake("misspelt guard", f"rackwire_{name} is spelt {wrong}", None, edit, must_be_named=lambda: wrong)


def swapped_addresses(story):
    names = list(story.world.leaves)
    swapped = tuple(story.random.choice([names[:2], names[:2], names[2:], story.random.sample(names, 2)]))
    return Mistake("swapped addresses", f"{' and '.join(swapped)} have each other's address", swapped=swapped)


def switch_down(story, servers=()):
    """A switch of one of these servers, or else any."""
    names = [cable.leaf.name for server in servers for cable in server.cables]
    name = story.random.choice(names or list(story.world.leaves))
    return Mistake("switch down", f"{name} is out of reach", down=name)


_WEIGHTS = {
    slip_in_record: 6,
    settings_under_wrong_key: 2,
    wrong_link: 3,
    link_cleared: 1,
    vlan_of_another_tenant: 3,
    member_left_out: 1,
    wrong_aggregation: 2,
    maintenance: 1,
    record_deleted: 1,
    empty_ironic: 1,
    rebuilt_ironic: 3,
    node_of_another_site: 1,
    slip_in_variable: 7,
    design_missing: 3,
    phase_network_missing: 2,
    wrong_subnet: 3,
    misspelt_guard: 1,
    swapped_addresses: 2,
    switch_down: 1,
}
