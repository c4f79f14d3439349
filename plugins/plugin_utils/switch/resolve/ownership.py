"""Whose an interface is, and how one becomes or stays ours."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...intent.settings import flag_value
from ...model.claims import NodeRequest, Request
from ...model.marker import Kind, Marker
from ...model.states import differences
from ...model.switching import Switching
from ...model.switchport import SWITCH_DEFAULTS, Mode, Switchport
from ..config import Interface, WantedInterface
from ..driver import Capability
from ..states import other_differences, state_of
from .baseline import with_baseline
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import require_server_port
from .tenants import with_tenant
from .translation import has_anothers_tags, require_own_tags, require_possible_tags

MANAGED_KINDS = (Kind.PORT, Kind.PORTGROUP, Kind.IDLE)
_ON_NO_VLAN = Switching(Mode.ACCESS, None, frozenset())  # the default, on a switch without a default VLAN


def is_on(facts: SwitchFacts, switching: Switching | None, networks: Iterable[Switchport]) -> bool:
    """Whether the VLANs are exactly those of one of the networks."""
    default_vlan = facts.dialect.default_vlan
    return any(network.enabled and switching == Switching.of(network, default_vlan) for network in networks)


def is_free(facts: SwitchFacts, port: Interface, own_networks: Iterable[Switchport] = ()) -> bool:
    """Whether the port is at its defaults or on a phase network, so that nobody's server lives there."""
    marker = facts.marker(port)
    shut_by_us = bool(marker and (marker.held or marker.off))
    networks = [SWITCH_DEFAULTS, *facts.settings.networks.values(), *own_networks]
    is_blank = not port.vlans and (port.is_untouched or (shut_by_us and port.switching == _ON_NO_VLAN))
    unused = port.switching is None or is_blank or is_on(facts, port.switching, networks)
    unused = unused and not has_anothers_tags(facts, port)
    return unused and not (port.parent or port.routing) and (port.enabled or port.is_untouched or shut_by_us)


class RequestWriter:
    """Writes one request's settings and markers into a draft."""

    def __init__(self, facts: SwitchFacts, draft: Draft, request: Request, *, is_forced: bool = False) -> None:
        self.facts = facts
        self.draft = draft
        self.request = request
        self.reason = Reason(request.node, request.purpose, is_forced=is_forced)

    def is_ours(self, interface: Interface) -> bool:
        """Whether this request may change it freely. Ironic's data does not simply overrule a single operation."""
        marker = self.facts.marker(interface)
        if not marker or marker.kind is not Kind.MANUAL:
            return bool(marker and marker.kind in MANAGED_KINDS)
        is_by_hand = self.request.phase is None and not isinstance(self.request, NodeRequest)
        return is_by_hand or self.reason.is_forced or self._was_set_for_former_tenant(marker)

    def _was_set_for_former_tenant(self, marker: Marker) -> bool:
        node = self.facts.evidence().node_of(marker) if marker.tenant else None
        return bool(node and node.uuid == self.request.key and self.facts.evidence().shows_torn_down(marker))

    def marker_for(self, interface: Interface) -> Marker:
        """The marker that it has, or a blank one that keeps its description."""
        remark = "" if interface.description == self.request.node else interface.description
        return self.facts.marker(interface) or Marker(self.facts.settings.fabric, None, remark=remark)

    def require_adoption(self, interface: Interface, difference: str) -> None:
        """Refuse to make this difference to someone else's interface, unless rackwire_adopt allows it."""
        if self.may_adopt:
            return
        marker = self.facts.marker(interface)
        whose = "was set by a single operation" if marker and marker.kind else "is configured, but not by us"
        raise Refusal(
            Code.NEEDS_ADOPTION,
            f"it {whose}, and would have to change ({difference})",
            f"To see the change, run with --check --diff -e rackwire_adopt={self._narrowest_adoption}; "
            "that run also says whether it needs consent.",
        )

    def original_mtu(self, interface: Interface) -> int | None:
        """The MTU that it had before we set one, which it gets back once nobody asks for any."""
        marker = self.marker_for(interface)
        # The MTU of a bond that we adopt may be on its port-channel alone, which goes with the next phase.
        channel = None if marker.kind else self.facts.config.interfaces.get(interface.parent or "")
        return (self.facts.own_mtu(channel) if channel else None) or self.facts.own_mtu(interface)

    def write(
        self,
        current: Interface,
        wanted: WantedInterface,
        marker: Marker,
        *,
        free: bool,
        joining: Sequence[Interface] = (),
    ) -> None:
        """Give the interface the wanted settings and marker. `wanted.enabled` is False for a disabled network."""
        require_own_tags(self.facts, current, wanted)
        require_possible_tags(self.facts, wanted)
        ours = self.is_ours(current)
        wanted, marker = self._keeping_shut(current, self._with_possible_mtu(current, wanted), marker)
        wanted = replace(wanted, detach=self.may_adopt)
        wanted = with_baseline(self.facts, self.draft.config, wanted, marker.port_class, joining)
        matches = current.name in self.draft.interfaces and self._matches(current, wanted, joining)
        if not (matches or ours or free):
            self.require_adoption(current, self._difference(current, self.draft.express(wanted, joining)))
        # A live port that we merely adopt is not touched, not even to make it an edge port.
        as_found = matches and (marker.found if ours else not free)
        wanted = replace(wanted, edge=not as_found)

        original_mtu = self.original_mtu(current)
        expressed = self.draft.express(wanted, joining)
        former_mtu = None if expressed.mtu == original_mtu else original_mtu or 0
        if wanted.routing and original_mtu:
            # It is lost for a moment whenever the port changes between switched and routed.
            former_mtu = original_mtu
        marker = replace(marker, found=as_found, former_mtu=former_mtu, undone=None, is_routed=bool(wanted.routing))
        # A member that leaves may get back the translation with which it joined.
        may_come_back = marker.translates and bool(wanted.parent) and wanted.parent == current.parent
        marker = replace(marker, translates=bool(expressed.translated_by) or may_come_back)
        if not current.is_channel:
            vlans = wanted.switching.vlans if wanted.switching and not marker.off else frozenset()
            marker = with_tenant(self.facts, self.request, current.name, marker, vlans, is_same=matches)
        description = self.facts.description_for(current, marker)
        self.draft.put(replace(wanted, description=description), self.reason, joining)
        # A line that lay dormant in its old mode may count in the new one.
        require_server_port(self.draft.interfaces[current.name])
        if not ours and (template := self.draft.interfaces[current.name].bound_by):
            predicate = f"has its network from {template}, so it cannot be moved to another later"
            hint = "Take it out of that by hand." if wanted.detach else "Run once with rackwire_adopt, to take it out."
            self.warn(Code.INHERITED_SETTING, current, predicate, hint)

    @property
    def may_adopt(self) -> bool:
        return self.facts.settings.safety.may_adopt(self.request.node, self.request.key)

    @property
    def _narrowest_adoption(self) -> str:
        return flag_value(self.request.node, self.request.key if self.request.phase else None)

    def _difference(self, current: Interface, changed: Interface) -> str:
        config, show = self.draft.config, self.draft.dialect.show
        modelled = differences(state_of(current, config), state_of(changed, config))
        return modelled or other_differences(show(current), show(changed)) or "description only"

    def _matches(self, current: Interface, wanted: WantedInterface, joining: Sequence[Interface]) -> bool:
        """Whether it has the wanted settings already. Neither leaving its template nor the baseline counts."""
        detach = wanted.detach and bool(current.bound_by)
        if detach or wanted.lines or wanted.without_lines:
            with_lines = replace(current.as_wanted(), lines=wanted.lines, without_lines=wanted.without_lines)
            current = self.draft.express(replace(with_lines, detach=detach))
        return self.draft.express(wanted, joining) == current

    def warn(self, code: Code, interface: Interface, predicate: str, hint: str) -> None:
        self.draft.problems.append(self.facts.warning(code, self.request.node, interface.name, predicate, hint))

    def _keeping_shut(
        self, current: Interface, wanted: WantedInterface, marker: Marker
    ) -> tuple[WantedInterface, Marker]:
        """Keep a quarantined port shut, and one of ours that a person has shut: only enable_port brings those up."""
        shut_by_someone = self.is_ours(current) and not current.enabled and not (marker.off or marker.held)
        if shut_by_someone:
            hint = "To bring it up, use enable_port."
            self.warn(Code.SHUT_BY_HAND, current, "was shut by someone, and stays shut", hint)
        if marker.held:
            hint = f"To lift the quarantine, use {'lift_quarantine' if marker.holds_node else 'enable_port'}."
            self.warn(Code.QUARANTINED, current, "is quarantined, and stays shut", hint)
        enabled = wanted.enabled and not marker.held and not shut_by_someone
        return replace(wanted, enabled=enabled), replace(marker, off=not wanted.enabled and not shut_by_someone)

    def _with_possible_mtu(self, current: Interface, wanted: WantedInterface) -> WantedInterface:
        """Where switched ports have no MTU of their own, one that fits needs nothing, and a larger one is refused."""
        own = None if current.routing else current.mtu
        family, most = self.facts.family, own or self.facts.dialect.default_mtu
        if family.can(Capability.PORT_MTU) or wanted.routing or wanted.mtu == own:
            return wanted
        if wanted.mtu and wanted.mtu > most:
            message = f"MTU {wanted.mtu} is above the {most} that it passes, and no MTU is set on {family.name} ports"
            raise Refusal(Code.MTU_UNSUPPORTED, message, "Ask for less, or have the network team raise that.")
        return replace(wanted, mtu=own)
