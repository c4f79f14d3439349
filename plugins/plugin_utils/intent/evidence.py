"""Sums up the checked fleet as evidence for the gate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, warning
from ..model.claims import Action, SwitchIntent
from ..model.evidence import Evidence, NodeEvidence, PortEvidence, Protection
from ..model.fleet import Link
from ..model.holdings import Holding
from ..model.phase import DEPLOYED_PHASES
from ..model.vlans import DEFAULT_VLAN, format_vlans
from ..networks.design import Design
from .checked_nodes import CheckedNode
from .directory import Directory
from .permissions import check_request
from .settings import Scope, Settings
from .tenancy import requested_tenancies


def gather_evidence(
    nodes: Sequence[CheckedNode],
    fingerprints: Mapping[str, str],
    scope: Scope,
    intents: Iterable[tuple[Settings, SwitchIntent]],
    directory: Directory,
    design: Design,
) -> Evidence:
    """`intents` are those of this run's switches, since a node that one of them refuses must be spared by all."""
    with_errors: set[str | None] = set()
    refused_on = defaultdict(set)
    for settings, intent in intents:
        with_errors.update(problem.node for problem in intent.problems if problem.is_error)
        for uuid in _refused_by_policy(settings, intent):
            refused_on[uuid].add(settings.host)
    by_node, by_port = {}, {}
    in_vrfs = {name for name, network in design.networks.items() if design.vrf_of(network)}
    for checked in nodes:
        node = checked.node
        needed = {local.name for local in checked.layout.local_networks} if checked.layout else set()
        # Those in a VRF say nothing of any gateway outside it, and one inside serves only its own VLAN's ports.
        held = {name: each for name, each in checked.holder.stored.addresses.items() if name not in in_vrfs}
        by_node[node.uuid] = NodeEvidence(
            name=node.name,
            uuid=node.uuid,
            usage=node.usage,
            is_unproven=node.unproven,
            is_quarantined=node.is_quarantined,
            switches=frozenset(checked.hosts.values()),
            fingerprint=fingerprints[node.uuid] if checked.may_change else "",
            phase=None if node.unproven else node.phase,
            state_since=node.record.get("provision_updated_at"),
            protection=_protection(checked, scope, has_error=node.name in with_errors),
            refused_on=frozenset(refused_on[node.uuid]),
            own_vlans=frozenset(vlan for each in checked.networks.values() for vlan in each.vlans(DEFAULT_VLAN)),
            has_uncabled_port=any(not port.link for port in node.ports),
            addresses=tuple(str(address) for addresses in held.values() for address in addresses),
            needed_addresses=tuple(str(address) for name in held if name in needed for address in held[name]),
        )
        for port in node.ports:
            by_port[port.uuid] = port_evidence(node.uuid, port.link, checked.hosts.get(port.uuid))
    segments = {host: switch.segment for host, switch in directory.switches.items()}
    profile_vlans = {each or "": _profile_vlans(design, each) for each in set(segments.values())}
    return Evidence(by_node, by_port, requested=_requested(nodes), segments=segments, profile_vlans=profile_vlans)


def port_evidence(node: str, link: Link | None, host: str | None) -> PortEvidence:
    if not link:
        return PortEvidence(node, host)
    return PortEvidence(node, host, None if host else link.switch, link.switch_id, link.port_id)


def _requested(nodes: Iterable[CheckedNode]) -> tuple[Holding, ...]:
    """What Ironic asks for tenants' running nodes, also for those that this run leaves alone."""
    found: dict[tuple[str, str, str], Holding] = {}
    for checked in nodes:
        node, tenant = checked.node, checked.node.usage.tenant
        if not tenant or node.phase not in (None, *DEPLOYED_PHASES):
            continue
        tenancies = requested_tenancies(checked.with_only_nics, [])
        for port in (port for port in node.ports if port.link and port.uuid in tenancies):
            host = checked.hosts.get(port.uuid) or (port.link.switch if port.link else "")
            vlans = format_vlans(tenancies[port.uuid].switchport.vlans(DEFAULT_VLAN))
            found.setdefault((tenant, host, vlans), Holding(tenant, node.name, host, vlans))
    return tuple(found.values())


def _profile_vlans(design: Design, segment: str | None) -> str:
    """The VLANs that the network team's profiles give on a segment. They are shared, unless they are a tenant's."""
    names = {each.network for profile in design.profiles for link in profile.links for each in link.attachments}
    subnets = (subnet for name in names if not design.networks[name].tenant for subnet in design.networks[name].subnets)
    return format_vlans(subnet.vlan or DEFAULT_VLAN for subnet in subnets if subnet.segment in (None, segment))


def _protection(checked: CheckedNode, scope: Scope, *, has_error: bool) -> Protection | None:
    if not scope.includes(checked.node):
        return Protection.OUTSIDE_RUN
    if checked.phase is None:
        return Protection.LEFT_ALONE
    if has_error or not checked.may_change:
        return Protection.HAS_ERROR
    # Whoever names a node and a phase vouches for it.
    return Protection.UNPROVEN if checked.node.unproven and not scope.phase else None


def _refused_by_policy(settings: Settings, intent: SwitchIntent) -> Iterator[str]:
    """The UUIDs of the nodes that the switch's policy refuses, as far as that shows without reading the switch."""
    for request in intent.requests:
        claims = tuple(claim for claim in request.ports if claim.action is Action.CONFIGURE)
        try:
            check_request(replace(request, ports=claims), settings, DEFAULT_VLAN)
        except Refusal:
            yield request.key


def judged_without_ironic(failure: str) -> Problem:
    """The warning for a single operation that went ahead with no evidence."""
    message = f"tenants' VLANs were told apart by markers alone, since Ironic was not read: {failure}"
    return warning(Code.IRONIC_UNREACHABLE, None, message, "Run verify once it answers.")
