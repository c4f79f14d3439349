"""What a site has been through once a run is over, which later runs are judged by."""

from dataclasses import replace

from tests.promise.gpus import rail_of
from tests.promise.servers import DEPLOYED_STATES, RENTED_VLANS, TENANT_VLANS, services_of
from tests.promise.world import Tenancy


def note_aftermath(run):
    _note_served_cables(run)
    _note_served_rails(run)
    _note_tenancies(run)
    _note_disputed_vlans(run)
    _note_writes_to_ironic(run)
    _note_history(run)


def _note_served_cables(run):
    """A server can lose only what a run has knowingly given it: not what happened to be on a port it moved to."""
    for server, cable in run.world.cables():
        before, after = map(services_of, run.ports_at(cable))
        if not run.was_shown_truly(server):
            # The port may now be taken for another node's. That loss has been judged, and is not judged twice.
            cable.is_served = cable.is_served and before <= after
        elif server.is_running and run.covers(server, cable.leaf) and server.need.services <= after:
            was_set = before != after and cable.leaf not in run.interrupted
            if was_set or (run.succeeded and run.is_well_informed):
                cable.is_served, cable.told_of = True, server.state_since
                _begin_tenancy(run.world.tenancies, server, cable, run.ports_at(cable)[1].vlans & RENTED_VLANS)


def _note_served_rails(run):
    for gpu, cable in run.world.rails():
        has_rail = rail_of(run.after[cable.leaf], cable.port) == gpu.needed_rail(cable)
        if run.succeeded and run.is_well_informed and gpu.is_running and has_rail and run.covers(gpu, cable.leaf):
            cable.is_served, cable.told_of = True, gpu.state_since
        elif not has_rail and not run.was_shown_truly(gpu) and run.has_changed(cable):
            cable.is_served = False


def _begin_tenancy(tenancies, server, cable, vlans):
    last = tenancies.get((cable.leaf, cable.port))
    former = last.former if last and last.tenant == server.tenant else last
    tenancies[cable.leaf, cable.port] = Tenancy(server, server.deployment, server.tenant, vlans, former)


def _note_tenancies(run):
    """Forget who last had a port, if the run may have given it to someone else."""
    servers = {(cable.leaf, cable.port): (server, cable) for server, cable in run.world.cables()}
    for place, last in list(run.world.tenancies.items()):
        leaf, port = place
        if run.before[leaf].ports[port] == run.after[leaf].ports[port]:
            continue
        server, cable = servers.get(place, (None, None))
        is_the_same = server is last.server and server.deployment == last.deployment
        is_unused = not server or server.state not in DEPLOYED_STATES
        was_told_truly = run.was_shown_true_links and (not server or run.was_shown_true_deployment(server))
        if not (was_told_truly and (is_the_same or is_unused)) or run.request.playbook in ("change_ports", "undo"):
            del run.world.tenancies[place]
        elif not is_unused:
            # What a tenant gave up while it was there is no longer its own.
            vlans = last.vlans & run.ports_at(cable)[1].vlans if server.is_running else last.vlans
            run.world.tenancies[place] = replace(last, vlans=vlans)


def _note_disputed_vlans(run):
    """A VLAN that nobody had is the first taker's, even by mistake. Its true tenant may then rightly be refused."""
    if not run.world.customs.tenant_field or not run.world.mistakes:
        return
    own = {(cable.leaf, cable.port): TENANT_VLANS.get(server.tenant, ()) for server, cable in run.world.cables()}
    for leaf in run.changed:
        for name, port in run.after[leaf].ports.items():
            if (leaf, name) in own and name in run.before[leaf].ports:
                gained = port.vlans - run.before[leaf].ports[name].vlans
                run.world.disputed_vlans |= gained & RENTED_VLANS - set(own[leaf, name])


def _note_writes_to_ironic(run):
    for server in run.world.everyone if run.written_to_ironic else ():
        for records in run.world.true_records(server).values():
            for uuid in {record["uuid"] for record in records} & run.written_to_ironic.keys():
                server.written[uuid] = server.written.get(uuid, {}) | run.written_to_ironic[uuid]


def _note_history(run):
    world, request = run.world, run.request
    for leaf in run.interrupted:
        world.interruptions.add(request.trouble.kind)
        if not run.succeeded:
            leaf.before_interruption = leaf.before_interruption or run.before[leaf]
    if not request.is_real_apply:
        return
    if run.summary and (change_id := run.change_id()):
        # What a timer takes back is no part of the change.
        cables = (cable for _, cable in (*world.cables(), *world.rails()) if not run.says_it_goes_back(cable.leaf))
        world.changes[change_id] = {(cable.leaf, cable.port) for cable in cables if run.has_changed(cable)}
    if not run.is_well_informed:
        if run.changed:
            world.unusual_events |= world.mistake_kinds
            world.unusual_events |= {request.view.kind} - {"API", "fresh export"}
            world.unusual_events |= {"phase"} & request.variables.keys()
    elif run.succeeded and request.is_full and request.view.is_whole_api:
        world.unusual_events.clear()
        if _keeps_a_deleted_nodes_port(run):
            world.unusual_events.add("undone release")
        world.interruptions.clear()
        world.past_records.append(run.held_records)
        for server in world.everyone:
            server.lingering_tenants.clear()


def _keeps_a_deleted_nodes_port(run):
    """The undo says that its server may still run, so the next node on that port needs consent."""
    return bool(run.kept_by_an_undo() - {server.name for server in run.world.everyone})
