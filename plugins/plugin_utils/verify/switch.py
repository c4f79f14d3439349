"""What one switch can tell by itself."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, error
from ..model.claims import Action, PortClaim, Request, SwitchIntent
from ..model.mac import canonical_mac
from ..model.phase import Phase
from ..model.strangers import FarEnd
from ..model.vlans import format_vlans
from ..switch.config import Interface, Status
from ..switch.driver import Driver
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_switch, is_uplink
from ..switch.resolve.ownership import is_free
from ..switch.resolve.pairs import pair_side
from ..switch.resolve.resolve import Resolution
from ..switch.result import Cabling, PanelPort, SwitchResult
from .far_ends import far_ends_of
from .pairs import health_findings, with_settings
from .panel import with_panel

_APPLY = "See it with apply_switches --check --diff, and mend it with apply_switches."


def verify_switch(driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
    """Add to a check's result what is wrong on this switch, and what it sees at the far end of its cables."""
    return verify_with_far_ends(driver, proposal, result)[0]


def verify_with_far_ends(
    driver: Driver, proposal: Proposal, result: SwitchResult
) -> tuple[SwitchResult, dict[str, FarEnd]]:
    """Verify the switch, and list whom it hears where Ironic has a port. Only the whole fleet tells who that is."""
    config = proposal.facts.config
    facts = replace(proposal.facts, neighbours=driver.neighbours(config.interfaces), aliases=driver.port_aliases())
    status = driver.status(config)
    switch = _Switch(proposal.intent, facts, proposal.resolution, status)
    drift, uplinks = list(switch.drift(result)), list(switch.uplinks())
    is_explained = drift or any(finding.code is Code.UPLINK_LACKS_VLAN for finding in uplinks)
    if (result.commands or result.refused_commands) and not is_explained:
        what = "is not as intended" if result.changes else "has not saved its configuration"
        drift.append(error(Code.DRIFT, None, f"{result.host} {what}", _APPLY, switch=result.host))
    unread = [error(each.code, None, f"{result.host}: {each}", each.hint, switch=result.host) for each in status.unread]
    findings = [*unread, *drift, *switch.lldp(), *switch.links(), *uplinks]
    findings += (replace(each.problem(), switch=result.host).prefixed(result.host) for each in status.faults)
    findings += health_findings(facts, proposal.intent, status.pair_faults)
    panel = with_panel(driver, replace(proposal, facts=facts), result).panel
    verified = replace(
        result,
        problems=tuple(dict.fromkeys([*result.problems, *findings])),
        panel=tuple(_with_status(port, status) for port in panel),
        cabling=switch.cabling(),
        pair_halves=tuple(with_settings(half, facts, proposal.intent) for half in result.pair_halves),
    )
    return verified, far_ends_of(facts, proposal.intent, status)


def _with_status(port: PanelPort, status: Status) -> PanelPort:
    up = None if status.up is None else port.name in status.up
    bundled = None if status.bundled is None or not port.channel else port.name in status.bundled
    return replace(port, up=up, bundled=bundled)


def _lacks(ports: frozenset[str] | None, name: str) -> bool:
    """Whether the port is known not to be among them. A table that could not be read blames no port."""
    return ports is not None and name not in ports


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
                yield self._finding(Code.DRIFT, change.node, port, message, _APPLY)

    def lldp(self) -> Iterator[Problem]:
        hint = "Turn it on: inspection finds cables by it, and a guard tells uplinks by it."
        if self.status.silent is None:
            yield self._finding(Code.LLDP_OFF, None, None, f"{self.host} has LLDP switched off", hint)
        for request, _, port in self._claimed():
            if port.name in (self.status.silent or ()):
                yield self._finding(
                    Code.LLDP_OFF, request.node, port.name, f"{self.host} {port.name} has LLDP switched off", hint
                )

    def links(self) -> Iterator[Problem]:
        """Check the links of tenants' ports. In the other phases a node is off, or rebooting, as often as not."""
        for request, _, port in self._claimed():
            if request.phase is not Phase.TENANT or not port.enabled:
                continue
            if _lacks(self.status.up, port.name):
                hint = "Check the cable, the NIC, and that the node is on."
                yield self._finding(Code.NO_LINK, request.node, port.name, f"{self.host} {port.name} has no link", hint)
            elif port.parent and _lacks(self.status.bundled, port.name):
                message = f"{self.host} {port.name} has a link, but is not bundled in {port.parent}"
                hint = "Check that the node's bond is up, in the portgroup's mode, and that it has this NIC."
                yield self._finding(Code.NOT_BUNDLED, request.node, port.name, message, hint)

    def uplinks(self) -> Iterator[Problem]:
        config, dialect = self.facts.config, self.facts.dialect
        uplinks = [
            each for each in config.interfaces.values() if not each.parent and is_uplink(self.facts, config, each)
        ]
        # A glob also takes in the spare ports beside the uplinks.
        uplinks = [each for each in uplinks if each.barred or not is_free(self.facts, each)] or uplinks
        needed = self.resolution.needed_vlans - {dialect.default_vlan}
        mtus = [claim.switchport.mtu for _, claim, _ in self._claimed()]
        largest = max(filter(None, [*mtus, *(gateway.mtu for gateway in self.intent.gateways or ())]), default=0)
        for uplink in uplinks:
            if uplink.switching and (missing := needed - uplink.switching.vlans - config.gateways.keys()):
                message = f"{self.host}: the uplink {uplink.name} does not carry VLAN {format_vlans(missing)}"
                hint = "Run apply_switches, which adds it to a trunk; otherwise make the uplink one."
                yield self._finding(Code.UPLINK_LACKS_VLAN, None, uplink.name, message, hint)
            # A peer link takes the largest frames whatever its configuration says.
            if largest > (mtu := uplink.mtu or dialect.default_mtu) and not uplink.is_peer_link:
                message = f"{self.host}: the uplink {uplink.name} has MTU {mtu}, and servers here use {largest}"
                yield self._finding(Code.MTU_TOO_SMALL, None, uplink.name, message, "Raise it, at both ends.")
        outward = [uplink for uplink in uplinks if not uplink.is_peer_link]
        if outward and all(_lacks(self.status.up, uplink.name) for uplink in outward):
            yield self._finding(
                Code.NO_LINK, None, None, f"{self.host} has no uplink with a link", "Check their cables and far ends."
            )

    def cabling(self) -> Cabling:
        config = self.facts.config
        macs = {mac for request in self.intent.requests for mac in request.macs}
        by_lldp = {
            mac: port
            for port, neighbours in self.facts.neighbours.items()
            for neighbour in neighbours
            if (mac := canonical_mac(neighbour.port_id)) and not is_switch(neighbour, macs)
        }
        counts = Counter(self.status.macs.values())
        edges = {name for name in counts if name in config.interfaces and self._faces_a_server(name, counts[name])}
        return Cabling(
            by_lldp=by_lldp,
            by_traffic={mac: port for mac, port in self.status.macs.items() if port in edges},
            parents={name: port.parent for name, port in config.interfaces.items() if port.parent},
            indexes=self.facts.aliases,
            pair=pair_side(self.facts, self.intent),
        )

    def _finding(self, code: Code, node: str | None, port: str | None, message: str, hint: str) -> Problem:
        return error(code, node, message, hint, switch=self.host, port=port)

    def _faces_a_server(self, name: str, learned: int) -> bool:
        """Whether a MAC learned here is cabled here. It is also learned on every port on the way to its switch."""
        config = self.facts.config
        interface = config.interfaces[name]
        if self.facts.marker(interface):
            return True
        ports = [name, *(member.name for member in config.members(name))]
        to_a_switch = any(is_switch(each, ()) for port in ports for each in self.facts.neighbours.get(port, ()))
        is_trunk = bool(interface.switching and len(interface.switching.vlans) > 1)
        return learned == 1 and not (to_a_switch or is_trunk or is_uplink(self.facts, config, interface))

    def _claimed(self) -> Iterator[tuple[Request, PortClaim, Interface]]:
        for request in self.resolution.granted:
            for claim in request.ports:
                name = self.facts.find(claim.port_id)
                if name and request.phase and claim.action is Action.CONFIGURE:
                    yield request, claim, self.facts.config.interfaces[name]
