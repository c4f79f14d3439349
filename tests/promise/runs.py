"""One run of a playbook at the site: what was asked for, and all that could be seen of it."""

import re
import traceback
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from tests.promise.connections import Connection, Killed, Trouble
from tests.promise.gpus import rail_of
from tests.promise.ironic import Cloud, View, of_nodes, tenant_of
from tests.promise.overlap import Turns
from tests.promise.product import Summary, at_site, run_playbook

ANY_NUMBER = 100  # as rackwire_max_resets
ANY_LOSS = {"allow_loss": True}


@dataclass(frozen=True)
class Request:
    """The operator's command line, and the luck that it will have."""

    playbook: str = "apply_switches"
    check: bool = False
    limit: tuple = ()
    variables: dict = field(default_factory=dict)  # extra variables, without the prefix
    view: View = field(default_factory=View)
    trouble: Trouble | None = None
    edited_cable: object = None  # the one whose port someone edits through Ironic's driver
    rival: "Request | None" = None  # a run from another controller, at the same time

    @property
    def max_resets(self):
        return self.variables.get("max_resets") or 0

    def allows_loss_of(self, name):
        allowed = self.variables.get("allow_loss") or ()
        return allowed is True or name in allowed

    @property
    def is_real_apply(self):
        return self.playbook == "apply_switches" and self.writes and not self.rival

    @property
    def has_blanks(self):
        return "" in self.variables.values()

    @property
    def writes(self):
        return not self.check and self.playbook != "verify"

    @property
    def is_full(self):
        return not self.limit and "nodes" not in self.variables

    def as_repeated(self, **variables):
        """The same command once more, without its approval or its trouble."""
        kept = {name: value for name, value in self.variables.items() if name != "approved_plan"}
        return replace(self, variables=kept | variables, trouble=None)

    def __str__(self):
        words = [self.playbook]
        if self.check:
            words.append("--check")
        if self.limit:
            words.append(f"--limit {','.join(self.limit)}")
        words += [f"-e rackwire_{name}={value}" for name, value in self.variables.items()]
        if not self.view.is_whole_api:
            words.append(f"[{self.view.kind}]")
        if self.trouble:
            words.append(f"[{self.trouble}]")
        if self.rival:
            words.append(f"& {self.rival}")
        return " ".join(words)


@dataclass
class Run:
    """A run that has just ended. It is judged before anything else happens in its world."""

    world: object
    request: Request
    held_records: dict  # all that Ironic held
    before: dict  # a Snapshot by Leaf
    after: dict
    summary: Summary | None  # None if the run was killed or crashed
    crash: str | None
    contacted: list  # the leaves that it logged in to
    interrupted: list  # the leaves on which trouble struck
    written_to_ironic: dict
    statuses: list  # its exit status and its rival's, with None for one that had no summary
    approvals: dict = field(default_factory=dict)  # by Leaf that had a plan: whether rackwire_approved_plan has it

    @property
    def succeeded(self):
        return self.summary is not None and self.summary.status == 0

    @property
    def changed(self):
        return [leaf for leaf in self.before if self.before[leaf] != self.after[leaf]]

    @property
    def written(self):
        """Those whose configuration changed. What a switch forwards can also change with its peer's."""
        pairs = ((leaf, self.before[leaf], self.after[leaf]) for leaf in self.before)
        return [leaf for leaf, old, new in pairs if (old.running, old.saved) != (new.running, new.saved)]

    @cached_property
    def shown_records(self):
        return self.request.view.listed(self.held_records)

    def shown_node(self, server):
        return next((node for node in self.shown_records["nodes"] if node["uuid"] == server.uuid), None)

    def was_shown_truly(self, server):
        return of_nodes(self.shown_records, {server.uuid}) == self.world.true_records(server)

    def was_shown_true_deployment(self, server):
        """Whether the node's record told truly who has it, in which state, and since when."""
        shown, true = self.shown_node(server), self.world.true_records(server)["nodes"][0]
        fields = ("provision_state", "provision_updated_at", "created_at", "instance_uuid")
        return bool(shown) and tenant_of(shown) == tenant_of(true) and all(shown[key] == true[key] for key in fields)

    def was_shown_true_cable(self, cable):
        """Whether its own record, and no other, claims the switch port."""
        claims = (port for port in self.shown_records["ports"] if port["local_link_connection"] == cable.link)
        return self.was_shown_true_links and [port["address"] for port in claims] == [cable.mac]

    def ports_at(self, cable):
        """Before and after."""
        return self.before[cable.leaf].ports[cable.port], self.after[cable.leaf].ports[cable.port]

    def firm_states(self, leaf):
        """The states that the switch was in. What an interrupted run left unconfirmed may yet be taken back."""
        return [state for state in (self.before[leaf], leaf.before_interruption) if state]

    @property
    def firm_before(self):
        """A Snapshot by Leaf, as the switches would be if all that is unconfirmed were taken back."""
        return {leaf: self.firm_states(leaf)[-1] for leaf in self.before}

    @cached_property
    def was_shown_true_links(self):
        """Whether every port that the run was shown is cabled where its record says."""
        cables = (*self.world.cables(), *self.world.rails(), *self.world.bmcs.items())
        links = [(cable.mac, cable.link) for _, cable in cables]
        shown = self.shown_records["ports"]
        return all((port["address"], port["local_link_connection"]) in links for port in shown)

    @property
    def is_well_informed(self):
        """Whether Ironic, the inventory and the command line all told it the whole truth."""
        view = self.request.view
        is_whole = view.is_whole_api or view.kind == "fresh export"
        return is_whole and not self.world.mistakes and "phase" not in self.request.variables

    def covers(self, server, leaf):
        request = self.request
        is_named = server.name in request.variables.get("nodes", [server.name])
        return request.playbook == "apply_switches" and is_named and leaf.name in (request.limit or [leaf.name])

    def problems_naming(self, *words, severity=None):
        """The summary's problems that have all of these words. A number may follow a word, as in Vlan20."""
        patterns = [
            rf"(?<![\d/:-])(?<!\d\.){word}(?![\d/:]\d|\d|\.\d)"
            if isinstance(word, int)
            else rf"{re.escape(word)}(?!\d)"
            for word in words
        ]
        return [
            problem
            for problem in (self.summary.problems if self.summary else ())
            if severity in (None, problem.severity) and all(re.search(pattern, problem.text) for pattern in patterns)
        ]

    def errors_of(self, server):
        """The errors that are about this node, and do not merely mention it."""
        errors = self.problems_naming(server.name, severity="error")
        return [error for error in errors if server.name in error.text.partition(": ")[0]]

    def kept_by_an_undo(self):
        """The nodes that it says an undo has left as they are."""
        return {each.text.partition(": ")[0] for each in self.problems_naming("stays as the undo")}

    def names_to_allow(self):
        """What the errors say to add to rackwire_allow_loss, beyond what the run had."""
        text = " ".join(error.text for error in self.problems_naming(severity="error"))
        names = {name for flag in re.findall(r"-e '?rackwire_allow_loss=([\w,:/-]+)", text) for name in flag.split(",")}
        return sorted(name for name in names if name and not self.request.allows_loss_of(name))

    def bmcs_to_vouch_for(self):
        """The nodes for whose true BMC an error asks for rackwire_adopt. The operator checks the cable first."""
        asked = self.request.variables.get("adopt") or ()
        bmcs = (each for each in self.world.bmcs.items() if asked is not True and each[0].name not in asked)
        return sorted(
            server.name
            for server, cable in bmcs
            if self.was_shown_truly(server)
            and self.problems_naming(cable.leaf.name, cable.port, f"rackwire_adopt={server.name}", severity="error")
        )

    def has_changed(self, cable):
        before, after = (replace(port, description="") for port in self.ports_at(cable))
        return before != after or rail_of(self.before[cable.leaf], cable.port) != rail_of(
            self.after[cable.leaf], cable.port
        )

    def change_id(self):
        found = (re.search(r": changed .*, as ([0-9a-f]{12})", line) for line in self.summary.lines)
        return next((match[1] for match in found if match), None)

    def says_it_goes_back(self, leaf):
        return f"{leaf.name}: failed, and goes back by itself" in self.summary.lines

    def undone_ports(self):
        """Each leaf and port of the change that it took back, as the judge saw that change. None if it saw none."""
        found = re.search(r"\(undo ([0-9a-f]{12})\)", "\n".join(self.summary.lines))
        return self.world.changes.get(found[1]) if found else None

    def digests(self):
        """The digest of each plan that the summary printed, by host. A refused plan has one too."""
        found = (re.match(r"(\S+): (?:would change|refused).*(plan-[0-9a-f]+)", line) for line in self.summary.lines)
        return {match[1]: match[2] for match in found if match}


def carry_out(world, request, directory, random):
    """Run the playbook against the world's switches. `directory` is for export files, locks and the journal."""
    world.clock.advance(5)
    world.let_switches_hear_servers()
    records = world.records()
    cloud = Cloud(world.records(), request.view.project, is_read_only=request.view.is_read_only)
    before = {leaf: leaf.snapshot() for leaf in world.leaves.values()}
    turns = Turns(random) if request.rival else None
    plays, connections = [], []
    with at_site(world.clock, cloud):
        for number, each in enumerate(filter(None, (request, request.rival))):
            own = {host: _connection(world, host, each.trouble, turns) for host in world.leaves}
            inventory = _inventory(world, each, records, directory, controller=number)
            plays.append(partial(_play, each, inventory, own, cloud))
            connections += own.values()
        summaries, crashes = zip(*(turns.take(plays) if turns else [plays[0]()]), strict=True)
    world.clock.advance(5)
    return Run(
        world,
        request,
        records,
        before,
        after={leaf: leaf.snapshot() for leaf in world.leaves.values()},
        summary=_as_one(summaries) if all(summaries) else None,
        crash=next(filter(None, crashes), None),
        contacted=[each.leaf for each in connections if each.was_used],
        interrupted=[each.leaf for each in connections if each.was_struck],
        written_to_ironic=cloud.written,
        statuses=[summary and summary.status for summary in summaries],
    )


def _play(request, inventory, connections, cloud):
    """Its Summary and its traceback. A killed run has neither."""
    extra = {f"rackwire_{name}": value for name, value in request.variables.items()}
    try:
        summary = run_playbook(
            request.playbook, inventory, connections, cloud, limit=request.limit, check=request.check, extra=extra
        )
    except Killed:
        return None, None
    except Exception:
        return None, traceback.format_exc(limit=-4)
    else:
        return summary, None
    finally:
        for connection in connections.values():
            connection.end_run()
            connection.leaf.switch.log.clear()


def _as_one(summaries):
    lines = tuple(line for summary in summaries for line in summary.lines)
    problems = tuple(problem for summary in summaries for problem in summary.problems)
    return Summary(max(summary.status for summary in summaries), lines, problems)


def _inventory(world, request, records, directory, controller):
    variables = world.variables()
    own = {
        "rackwire_fabric": "prod",
        "rackwire_lock_dir": str(directory / f"locks-{controller}"),
        "rackwire_journal_dir": str(directory / "journal"),
        "rackwire_lock_timeout": 0,
        **({"rackwire_fragment_dir": str(directory / "fragments")} if world.keeps_fragments else {}),
        **request.view.variables(records, directory, world.clock.read()),
    }
    return {
        host: leaf.model.host_variables(2200 + world.leaf_reached_as(host).number)
        | variables["all"]
        | variables[host]
        | own
        for host, leaf in world.leaves.items()
    }


def _connection(world, host, trouble, turns):
    meant, reached = world.leaves[host], world.leaf_reached_as(host)
    # A login to a switch of another family fails, as its protocol or its prompt is not the expected one.
    is_same_family = meant.model.switch_class is reached.model.switch_class
    return Connection(
        reached,
        is_reachable=is_same_family and not world.is_down(reached),
        trouble=trouble if trouble and trouble.switch == reached.name else None,
        turns=turns,
    )
