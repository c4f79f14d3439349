"""What a switch's markers show that the other switches of a run must know: tenants' VLANs, and quarantines."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..model.evidence import Evidence
from ..model.holdings import Holding, VniHolding, vlans_in
from ..model.marker import Kind, Marker
from ..model.surveys import Hold, Survey, Surveys
from ..model.vlans import format_vlans
from .gate.reach import reached_by_rail
from .overlay_sides import vni_holdings, vni_ties
from .resolve.facts import SwitchFacts
from .resolve.guards import is_uplink


def survey_of(facts: SwitchFacts) -> Survey:
    config, evidence = facts.config, facts.evidence()
    holdings: dict[tuple[str, str], Holding] = {}
    unmarked: set[int] = set()
    holds, open_ports = [], []
    of_rails: dict[tuple[str, str], VniHolding] = {}
    for name, port in config.interfaces.items():
        if port.is_channel:
            continue
        marker, switching = facts.marker(port), config.switching_of(name)
        vlans = switching.vlans if switching else frozenset()
        if marker and marker.uuid and marker.held:
            holds.append(Hold(marker.uuid, marker.deployment.node if marker.deployment else None, marker.holds_node))
        elif marker and marker.uuid and not marker.is_fixed:
            open_ports.append(marker.uuid)
        if not (marker and marker.kind):
            unmarked |= frozenset() if not vlans or is_uplink(facts, config, port) else vlans
        elif tenant := _running_tenant(marker, evidence):
            node = evidence.node_of(marker)
            vlans = marker.tenants_share(vlans)
            own = format_vlans(vlans - node.own_vlans if node and marker.phase else vlans)
            holder = node.name if node else marker.label
            for each in reached_by_rail(config, port, facts.settings.fabric, facts.settings.tenant_of_vni):
                of_rails[each.number, tenant] = VniHolding(each.number, tenant, holder, facts.host)
            # A node may share VLANs with itself, but its NICs never with its fixed ports.
            holder = f"{holder} (class {marker.port_class})" if marker.is_fixed else holder
            holdings.setdefault((tenant, own), Holding(tenant, holder, facts.host, own))
    found = Survey(None, tuple(holdings.values()), format_vlans(unmarked), tuple(holds), " ".join(open_ports))
    of_vnis = (*vni_holdings(facts, found.holdings), *of_rails.values())
    ties = tuple(vni_ties(facts, found.holdings))
    return replace(found, segment=evidence.segments.get(facts.host), vni_holdings=of_vnis, vni_ties=ties)


def sharing_warnings(facts: SwitchFacts, surveys: Surveys) -> Iterator[Problem]:
    """Name the VLANs that two tenants have already. Neither loses its own, since nothing says whose it is."""
    own = survey_of(facts).holdings
    unshared = frozenset[int]().union(*(vlans_in(each.vlans) for each in own)) - facts.shared_vlans
    others = surveys.nearby(facts.host, facts.evidence(), unshared, lambda _: True)
    first_here: dict[int, Holding] = {}
    shared: dict[tuple[Holding, Holding], set[int]] = defaultdict(set)
    for holding in (*own, *others):
        for vlan in vlans_in(holding.vlans) - facts.shared_vlans:
            first = first_here.setdefault(vlan, holding) if holding.host == facts.host else first_here.get(vlan)
            if first and not facts.settings.catalog.are_one_tenant(first.tenant, holding.tenant):
                shared[first, holding].add(vlan)
    reported: set[int] = set()
    for holdings, vlans in shared.items():
        if listed := format_vlans(vlans - reported):
            reported |= vlans
            both = " and ".join(sorted(f"{each.tenant} ({each.node} on {each.host})" for each in holdings))
            hint = f"Move one of them. If that is meant, add {listed} to rackwire_shared_vlans."
            yield warning(Code.ANOTHER_TENANTS_VLAN, None, f"the tenants {both} are both on VLAN {listed}", hint)


def _running_tenant(marker: Marker, evidence: Evidence) -> str | None:
    """The tenant whose VLANs the port carries, unless Ironic shows that its deployment has ended."""
    if marker.kind is Kind.IDLE or evidence.shows_torn_down(marker):
        return None
    if evidence.shows_redeployed(marker):
        return marker.tenant if marker.tenant == evidence.tenant_of(marker) else None
    return marker.tenant or evidence.tenant_of(marker)
