"""The inventory's switches and Ironic's fleet, gathered once for a whole play."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, quoted
from ..base.values import as_list, as_text, parse_names
from ..base.variables import NAMES, Variables
from ..drivers.families import FAMILY_VARIABLES, traits_for
from ..intent.directory import Directory
from ..intent.from_fleet import FabricIntent, from_fleet
from ..intent.settings import (
    IDENTITY_VARIABLES,
    Scope,
    Settings,
    read_identity,
    read_own_settings,
    read_scope,
    read_settings,
)
from ..ironic.fleet import build_fleet, fingerprint
from ..ironic.source import Source, read_source
from ..model.fleet import Records
from ..model.identity import Identity
from ..networks.design import DESIGN_VARIABLES, Design, read_design
from ..node.documents.plans import NodePlans, plan_nodes
from ..report.coverage import coverage_of
from ..report.dnsmasq import dnsmasq_conf
from ..report.earlier import Earlier
from ..report.rendering import DHCP_FILE, Rendering, render
from .action import Action
from .internals import hosts_matching


@dataclass(frozen=True)
class Fabric:
    variables: dict[str, object]  # of the host that the task runs on, for what is the same everywhere
    directory: Directory  # every switch in the inventory
    switches: list[Settings]  # those in this run

    @cached_property
    def source(self) -> Source:
        return read_source(self.variables)

    @cached_property
    def scope(self) -> Scope:
        return read_scope(Variables(self.variables))

    @cached_property
    def allocating_scope(self) -> Scope:
        """The scope for update_ironic and render, which alone heed rackwire_readdress_nodes."""
        variables = Variables(self.variables)
        scope = replace(self.scope, readdress=variables.get("readdress_nodes", parse_names, frozenset()))
        variables.check()
        return scope

    @property
    def design(self) -> Design:
        return self.switches[0].design

    def read(self) -> Records:
        return self.source.read_with_all_holders() if self._needs_all_holders else self.source.read()

    @property
    def _needs_all_holders(self) -> bool:
        # A gateway can outlive its network in the inventory.
        return bool(self.design.networks) or any(each.identity.manages_gateways for each in self.switches)

    def intent(self, records: Records, scope: Scope | None = None) -> FabricIntent:
        return from_fleet(build_fleet(records), self.directory, scope or self.scope, self.switches, fingerprint)

    def nodes(self, records: Records) -> NodePlans:
        """Each node's documents, with the addresses that Ironic holds. A node that lacks one has an error instead."""
        return plan_nodes(build_fleet(records), self.directory, self.design, self.scope)

    def proposed_nodes(self, records: Records, scope: Scope) -> NodePlans:
        """Each node's documents, with the addresses that update_ironic would add."""
        return plan_nodes(build_fleet(records), self.directory, self.design, scope, allocate=True)

    def rendering(self, records: Records, notices: Iterable[Problem] = (), output: Path | None = None) -> Rendering:
        """The files for the folder `output`. What this run cannot know stays as it is there."""
        scope, earlier = self.allocating_scope, Earlier(output)
        hosts = frozenset(settings.host for settings in self.switches)
        coverage = coverage_of(build_fleet(records), self.directory, hosts, scope, self.design, earlier)
        nodes = self.proposed_nodes(records, scope)
        nodes = nodes.on_switches(hosts) if hosts < self.directory.switches.keys() else nodes
        problems, identities = [*notices, *nodes.mtu_warnings()], self.directory.switches.values()
        dhcp = of_all_nodes = None
        # A part of the fabric would give a DHCP server a file without the other nodes.
        if coverage.is_whole:
            dhcp = dnsmasq_conf(
                self.design.on(identities), nodes.checked, identities, problems, earlier.text(DHCP_FILE)
            )
        if scope.nodes is not None:
            everyone = replace(scope, nodes=None, phase=None)
            whole = replace(self, switches=[replace(each, scope=everyone) for each in self.switches])
            of_all_nodes = whole.intent(records, everyone)
        intent = self.intent(records, scope)
        return render(intent, self.switches, nodes, problems, coverage, earlier, dhcp=dhcp, of_all_nodes=of_all_nodes)


def inventory_switches(action: Action) -> list[str]:
    return hosts_matching(action, _switch_group(action))


def _switch_group(action: Action) -> str:
    return Variables(action.variables(names=["rackwire_switch_group"])).get("switch_group", as_text, "switches")


def inventory_directory(action: Action) -> Directory:
    return Directory(identity_of(action, host) for host in inventory_switches(action))


def identity_of(action: Action, host: str) -> Identity:
    return identity_from(host, action.variables(host, [*IDENTITY_VARIABLES, *FAMILY_VARIABLES]))


def identity_from(host: str, values: Mapping[str, object]) -> Identity:
    variables = Variables(values)
    identity = read_identity(host, variables, traits_for(values))
    variables.check()
    return identity


def settings_of(action: Action, host: str, design: Design | None = None) -> Settings:
    """Read one switch's settings, or raise Invalid. Given the `design`, its variables are not read again."""
    values = action.variables(host, (NAMES - DESIGN_VARIABLES if design else NAMES) | FAMILY_VARIABLES)
    return read_settings(host, values, design, traits_for(values))


def own_settings(action: Action, host: str | None = None) -> Settings:
    """Read a switch's settings, by default the task's own, without the networks: an earlier task has checked those."""
    values = action.variables(host, (NAMES - DESIGN_VARIABLES) | FAMILY_VARIABLES)
    return read_own_settings(host or action.host, values, traits_for(values))


def require_switches(action: Action) -> None:
    """The playbooks fall back on localhost, so that an inventory without switches is an error."""
    if list(action.task_vars["ansible_play_batch"]) == ["localhost"] and not inventory_switches(action):
        raise Refusal(
            Code.INVALID_INVENTORY,
            f"the inventory has no switches in {quoted(_switch_group(action))}",
            "Put them in the group switches, or set rackwire_switch_group.",
        )


def gather(action: Action) -> Fabric:
    """Read every switch's variables. Raises Invalid, naming each bad setting once, with the switches that have it."""
    require_switches(action)
    known = inventory_switches(action)
    in_play = [str(host) for host in action.task_vars["ansible_play_batch"]]
    # A play on other hosts, such as localhost, is about every switch.
    in_run = set(in_play if set(in_play) & set(known) or not known else known)
    # Fabric-wide, and large: templating and parsing it for every switch would take most of the run.
    shared = action.variables(min(in_run), DESIGN_VARIABLES)
    design = read_design(shared)
    identities, switches = [], []
    faults: dict[Problem, list[str]] = defaultdict(list)
    for host in dict.fromkeys([*known, *sorted(in_run)]):
        try:
            if host in in_run:
                switches.append(settings_of(action, host, design))
            identities.append(switches[-1].identity if host in in_run else identity_of(action, host))
        except Invalid as invalid:
            for problem in invalid.problems:
                faults[problem].append(host)
    if faults:
        raise Invalid(each.prefixed(_some(hosts)) for each, hosts in faults.items())
    return Fabric(action.variables(names=NAMES - DESIGN_VARIABLES) | shared, Directory(identities), switches)


def _some(hosts: list[str]) -> str:
    return ", ".join(hosts) if len(hosts) <= 3 else f"{hosts[0]} and {len(hosts) - 1} more switches"


def require_nodes_of_this_run(action: Action, operations: object) -> None:
    """An inventory's rackwire_nodes says which nodes are managed, and a forgotten `-e` must not shut them all."""
    is_for_many = any(isinstance(each, Mapping) and each.get("nodes") for each in as_list(operations))
    if is_for_many and action.is_from_inventory("rackwire_nodes"):
        message = "rackwire_nodes comes from the inventory, where it does not say which nodes this run is for"
        raise Refusal(Code.INVALID_VARIABLE, message, "Name them: -e rackwire_nodes=web-01,web-02")
