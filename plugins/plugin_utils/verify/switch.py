"""What one switch can tell by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..base.codec import encode
from ..base.codes import Code
from ..base.problems import Problem, error, warning
from ..model.claims import Action, NodesIntent, PortClaim, Request, SwitchIntent
from ..model.phase import Phase
from ..model.vlans import format_vlans
from ..switch.config import Interface, Status
from ..switch.driver import Driver
from ..switch.errors import Unreadable
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.pairs import pair_side
from ..switch.resolve.resolve import Resolution
from ..switch.resolve.uplinks import tunnelled
from ..switch.result import Outlet, PanelPort, SwitchResult
from .far_ends import cabling_of, far_ends_of
from .gateways import gateway_findings
from .leaves import read_leaf
from .links import link_fault
from .outlets import outlet_of, uplinks_of
from .pairs import health_findings, with_settings
from .panel import with_panel

_APPLY = "See it with apply_switches --check --diff, and mend it with apply_switches."


def verify_switch(driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
    """Add to a check's result what is wrong on this switch, and what it sees at the far end of its cables."""
    proposal, result = proposal.as_read, _with_fragment_findings(result)
    config = proposal.facts.config
    facts = replace(proposal.facts, neighbours=driver.neighbours(config.interfaces), aliases=driver.port_aliases())
    status = driver.status(config)
    switch = _Switch(proposal.intent, facts, proposal.resolution, status)
    outlet = outlet_of(facts, status)
    panel = [_with_status(port, status) for port in with_panel(driver, replace(proposal, facts=facts), result).panel]
    drift, uplinks = list(switch.drift(result)), list(switch.uplinks(outlet))
    is_explained = drift or any(finding.code is Code.UPLINK_LACKS_VLAN for finding in uplinks)
    if (result.commands or result.refused_commands) and not is_explained:
        what = "is not as intended" if result.changes else "has not saved its configuration"
        drift.append(error(Code.DRIFT, None, f"{result.host} {what}", _APPLY, switch=result.host))
    unread = [error(each.code, None, f"{result.host}: {each}", each.hint, switch=result.host) for each in status.unread]
    leaf = read_leaf(driver, facts, proposal.intent)
    if leaf.unread and leaf.tunnels_servers:
        unread.append(error(Unreadable.code, None, f"{leaf.host}: {leaf.unread}", Unreadable.hint, switch=leaf.host))
    findings = [*unread, *drift, *switch.lldp(), *switch.links(panel), *uplinks]
    findings += (replace(each.problem(), switch=result.host).prefixed(result.host) for each in status.faults)
    findings += gateway_findings(facts, proposal.intent, switch.claimed())
    findings += health_findings(facts, proposal.intent, status.pair_faults)
    return replace(
        result,
        problems=tuple(dict.fromkeys([*result.problems, *findings])),
        panel=tuple(panel),
        cabling=replace(cabling_of(facts, proposal.intent, status), pair=pair_side(facts, proposal.intent)),
        far_ends=far_ends_of(facts, proposal.intent, status),
        outlet=outlet,
        leaf=encode(leaf),
        pair_halves=tuple(with_settings(half, facts, proposal.intent) for half in result.pair_halves),
    )


def _with_fragment_findings(result: SwitchResult) -> SwitchResult:
    """What a run would put right is wrong until it has."""
    stale = [replace(each, severity="error") if each.code is Code.STALE_FRAGMENT else each for each in result.problems]
    if result.is_fragment_due and not result.changes:
        message, hint = f"the fragment of {result.host} is missing or out of date", "Run apply_switches."
        stale.append(warning(Code.FRAGMENT_OUTDATED, None, message, hint, switch=result.host))
    return replace(result, problems=tuple(stale))


def _with_status(port: PanelPort, status: Status) -> PanelPort:
    up = None if status.up is None else port.name in status.up
    bundled = None if status.bundled is None or not port.channel else port.name in status.bundled
    return replace(port, up=up, bundled=bundled, state=status.states.get(port.name))


@dataclass(frozen=True)
class _Switch:
    intent: SwitchIntent
    facts: SwitchFacts
    resolution: Resolution
    status: Status

    @property
    def host(self) -> str:
        return self.facts.host

    def drift(self, result: SwitchResult) -> Iterator[Problem]:
        """Report what apply_switches would change. An uplink's change is a missing VLAN, which has its own finding."""
        for change in [change for change in result.changes if change.is_interface] or result.changes:
            port = change.subject if change.is_interface else None
            if not (port and (reason := self.resolution.reasons.get(port)) and reason.is_uplink):
                message = f"{self.host} {change.subject} is not as intended ({change.purpose})"
                message += f"; a run would change it: {change.what}" if change.what else ""
                yield self._finding(Code.DRIFT, change.node, None if change.is_overlay else port, message, _APPLY)

    def lldp(self) -> Iterator[Problem]:
        hint = "Turn it on: inspection finds cables by it, and a guard tells uplinks by it."
        if self.status.silent is None:
            yield self._finding(Code.LLDP_OFF, None, None, f"{self.host} has LLDP switched off", hint)
        for request, _, port in self.claimed():
            if port.name in (self.status.silent or ()):
                yield self._finding(
                    Code.LLDP_OFF, request.node, port.name, f"{self.host} {port.name} has LLDP switched off", hint
                )

    def links(self, panel: Sequence[PanelPort]) -> Iterator[Problem]:
        """Check the links of tenants' ports and fixed ones. In other phases a node is off as often as not."""
        shown = {port.name: port for port in panel}
        for request, claim, port in self.claimed():
            is_judged = (request.phase is Phase.TENANT or claim.is_fixed) and port.enabled and port.name in shown
            if is_judged and (fault := link_fault(shown[port.name])):
                message = f"{self.host} {port.name} {fault.predicate}"
                yield self._finding(fault.code, request.node, port.name, message, fault.hint)
            elif (
                claim.switchport.routing and not port.enabled and not ((mark := self.facts.marker(port)) and mark.held)
            ):
                message = f"{self.host} {port.name} is shut, and no other link stands in for a rail"
                yield self._finding(Code.NO_LINK, request.node, port.name, message, "Bring it up with enable_port.")

    def uplinks(self, outlet: Outlet) -> Iterator[Problem]:
        config, dialect, uplinks = self.facts.config, self.facts.dialect, uplinks_of(self.facts)
        needed = self.resolution.needed_vlans - {dialect.default_vlan}
        mtus = [claim.switchport.mtu for _, claim, _ in self.claimed()]
        gateways = self.intent.gateways if isinstance(self.intent, NodesIntent) else None
        largest = max(filter(None, [*mtus, *(gateway.mtu for gateway in gateways or ())]), default=0)
        outward = needed - tunnelled(self.facts, self.resolution.config)
        leads_nowhere = all(each.is_unaddressed or each.is_peer_link for each in uplinks)
        for uplink in uplinks:
            wanted = needed if uplink.is_peer_link else outward
            if (uplink.switching or leads_nowhere) and (missing := wanted - uplink.vlans - config.gateways.keys()):
                message = f"{self.host}: the uplink {uplink.name} does not carry VLAN {format_vlans(missing)}"
                hint = "Run apply_switches, which adds it to a trunk; otherwise make the uplink one."
                yield self._finding(Code.UPLINK_LACKS_VLAN, None, uplink.name, message, hint)
            # A peer link takes the largest frames whatever its configuration says.
            if largest > (mtu := uplink.mtu or dialect.default_mtu) and not uplink.is_peer_link:
                message = f"{self.host}: the uplink {uplink.name} has MTU {mtu}, and servers here use {largest}"
                yield self._finding(Code.MTU_TOO_SMALL, None, uplink.name, message, "Raise it, at both ends.")
        if outlet.is_cut_off:
            message = f"{self.host} has no uplink with a link that it can use"
            hint = "Check their cables and far ends, and that they are neither shut nor left out of their port-channel."
            yield self._finding(Code.NO_LINK, None, None, message, hint)

    def _finding(self, code: Code, node: str | None, port: str | None, message: str, hint: str) -> Problem:
        return error(code, node, message, hint, switch=self.host, port=port)

    def claimed(self) -> Iterator[tuple[Request, PortClaim, Interface]]:
        for request in self.resolution.granted:
            for claim in request.ports:
                name = self.facts.find(claim.port_id)
                if name and request.phase and claim.action is Action.CONFIGURE:
                    yield request, claim, self.facts.config.interfaces[name]
