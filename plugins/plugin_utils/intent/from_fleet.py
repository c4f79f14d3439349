"""The fleet and the inventory to every switch's intent."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from ..model.addresses import Address
from ..model.claims import Sighting, SwitchIntent
from ..model.fleet import Fleet, Node
from ..model.problems import Problem
from ..model.settings import Scope, Settings
from .directory import Directory
from .gateways import gateway_claims, unenforced_isolation
from .requests import RequestBuilder
from .survey import Surveyed, survey, unknown_nodes


@dataclass(frozen=True)
class FabricIntent:
    switches: Mapping[str, SwitchIntent]
    sightings: Mapping[str, Sighting | None]  # by UUID, for every port that was read
    problems: tuple[Problem, ...]  # those that belong to no switch


def from_fleet(
    fleet: Fleet, directory: Directory, scope: Scope, switches: Iterable[Settings], fingerprint: Callable[[Node], str]
) -> FabricIntent:
    """`directory` has every switch of the inventory; `switches` has those in this run."""
    switches = list(switches)
    design = switches[0].design.on(directory.switches.values()) if switches else None
    problems = unknown_nodes(fleet, scope)
    if design and scope.nodes is None:
        problems += unenforced_isolation(design.networks, directory.switches.values())
    sightings: dict[str, Sighting | None] = {}
    by_switch = defaultdict(list)
    holders: dict[Address, str] = {}
    for surveyed in survey(fleet, directory, scope, design):
        sighting = Sighting(surveyed.node.uuid, fingerprint(surveyed.node))
        holders.update(dict.fromkeys(surveyed.holder.stored, surveyed.node.name))
        for port in surveyed.node.ports:
            sightings[port.uuid] = sighting if surveyed.may_change and port.uuid in surveyed.hosts else None
        for host in set(surveyed.hosts.values()):
            by_switch[host].append((surveyed, sighting))
        if not surveyed.hosts:
            problems += surveyed.problems
    intents = {
        settings.host: _switch_intent(by_switch[settings.host], settings, directory, holders) for settings in switches
    }
    return FabricIntent(intents, sightings, tuple(problems))


def _switch_intent(
    nodes: Iterable[tuple[Surveyed, Sighting]], settings: Settings, directory: Directory, holders: Mapping[Address, str]
) -> SwitchIntent:
    requests = []
    problems = []
    for surveyed, sighting in nodes:
        builder = RequestBuilder(surveyed, settings)
        requests.append(builder.build(sighting.fingerprint))
        problems += surveyed.problems + builder.problems
    intent = SwitchIntent(tuple(requests), sweep=settings.scope.nodes is None, problems=tuple(problems))
    if not (intent.sweep and settings.manage_gateways):
        return intent
    gateways, faults = gateway_claims(settings, directory.switches.values(), holders)
    return replace(intent, gateways=gateways, problems=(*problems, *faults))
