"""The inventory's switches and Ironic's fleet, gathered once for a whole play."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, quoted
from ..base.values import parse_names
from ..base.variables import COMMON_NAMES, Variables
from ..drivers.families import FAMILY_VARIABLES, traits_for
from ..intent.directory import Directory
from ..intent.from_fleet import FabricIntent, from_fleet
from ..intent.numberings import unlike_pairs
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
from .inventory import Inventory, switch_group

# These can be as long as the fleet is large, and are no setting of a switch.
_OF_ONE_JOB = frozenset({"rackwire_operations", "rackwire_changes", "rackwire_calls"})
_SETTINGS = (COMMON_NAMES | FAMILY_VARIABLES) - _OF_ONE_JOB
_OWN_SETTINGS = _SETTINGS - DESIGN_VARIABLES


@dataclass(frozen=True)
class Fabric:
    variables: dict[str, object]  # of the host that speaks for all, for what is the same everywhere
    directory: Directory  # every switch in the inventory
    switches: list[Settings]  # those in this run

    @cached_property
    def source(self) -> Source:
        return read_source(self.variables, (each for classes in self.directory.class_lists for each in classes))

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
    def name(self) -> str:
        return self.switches[0].fabric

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


def inventory_switches(inventory: Inventory) -> list[str]:
    return inventory.hosts_matching(switch_group(inventory))


def is_a_switch(inventory: Inventory, host: str) -> bool:
    """rackwire_switch_pairs may name any host, by a slip or in a job slice, and Ansible would log in to that."""
    return host in inventory.hosts_at_start or host in inventory_switches(inventory)


def inventory_directory(inventory: Inventory) -> Directory:
    return Directory(identity_of(inventory, host) for host in inventory_switches(inventory))


def identity_of(inventory: Inventory, host: str) -> Identity:
    return identity_from(host, inventory.variables(host, [*IDENTITY_VARIABLES, *FAMILY_VARIABLES]))


def identity_from(host: str, values: Mapping[str, object]) -> Identity:
    variables = Variables(values)
    identity = read_identity(host, variables, traits_for(values))
    variables.check()
    return identity


def settings_of(inventory: Inventory, host: str, design: Design | None = None) -> Settings:
    """Read one switch's settings, or raise Invalid. Given the `design`, its variables are not read again."""
    values = inventory.variables(host, _OWN_SETTINGS if design else _SETTINGS)
    return read_settings(host, values, design, traits_for(values))


def own_settings(inventory: Inventory, host: str) -> Settings:
    """Read a switch's settings without the networks, which an earlier step has checked."""
    values = inventory.variables(host, _OWN_SETTINGS)
    return read_own_settings(host, values, traits_for(values))


def require_switches(inventory: Inventory) -> None:
    """The playbooks fall back on localhost, so that an inventory without switches is an error."""
    if list(inventory.hosts) == ["localhost"] and not inventory_switches(inventory):
        raise Refusal(
            Code.INVALID_INVENTORY,
            f"the inventory has no switches in {quoted(switch_group(inventory))}",
            "Put them in the group switches, or set rackwire_switch_group.",
        )


def gather(inventory: Inventory) -> Fabric:
    """Read every switch's variables. Raises Invalid, naming each bad setting once, with the switches that have it."""
    require_switches(inventory)
    known = inventory_switches(inventory)
    # A play on other hosts, such as localhost, is about every switch.
    in_run = set(inventory.hosts if set(inventory.hosts) & set(known) or not known else known)
    # Fabric-wide, and large: templating and parsing it for every switch would take most of the run.
    shared = inventory.variables(min(in_run), DESIGN_VARIABLES)
    design = read_design(shared)
    identities, switches = [], []
    faults: dict[Problem, list[str]] = defaultdict(list)
    for host in dict.fromkeys([*known, *sorted(in_run)]):
        try:
            if host in in_run:
                switches.append(settings_of(inventory, host, design))
            identities.append(switches[-1].identity if host in in_run else identity_of(inventory, host))
        except Invalid as invalid:
            for problem in invalid.problems:
                faults[problem].append(host)
    if faults:
        raise Invalid(each.prefixed(some_of(hosts, "switches")) for each, hosts in faults.items())
    directory = Directory(identities)
    if unlike := list(unlike_pairs(switches, directory)):
        raise Invalid(unlike)
    return Fabric(inventory.variables(names=COMMON_NAMES - DESIGN_VARIABLES) | shared, directory, switches)


def some_of(hosts: Sequence[str], noun: str) -> str:
    return ", ".join(hosts) if len(hosts) <= 3 else f"{hosts[0]} and {len(hosts) - 1} more {noun}"


def node_keys(inventory: Inventory) -> dict[str, str]:
    """For each host of a play on nodes, what finds it in Ironic: its `ironic_uuid`, or else its name."""
    return {host: str(inventory.own_value(host, "ironic_uuid") or host) for host in inventory.hosts}
