"""The one place where a request is held against the network team's policy, for every entry point.

`render` passes requests with Ironic's port names. A run passes them with the switch's own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ..base.codes import Code
from ..base.problems import Problem, Refusal, about_port, warning
from ..model.claims import Action, PortClaim, Request
from ..model.marker import Kind
from ..model.phase import Phase
from ..model.policy import Policy
from ..model.switchport import SWITCH_DEFAULTS, Switchport
from ..model.vlans import DEFAULT_VLAN, Vlans, format_vlans
from .settings import Settings

_ASK = "Use another, or have the network team change that list."
_ALLOW_LIST_WINS = "The allow list wins: take it out of one."


def check_request(request: Request, settings: Settings, default_vlan: int) -> None:
    """Raise a Refusal unless policy allows every port, VLAN and port-channel that the request would use."""
    policy = settings.policy
    unreal = frozenset(() if settings.identity.traits.has_default_vlan else (default_vlan,))
    for channel in request.channels:
        # A portgroup's port-channel is checked through its members, which carry the same VLANs.
        if channel.kind is Kind.MANUAL and channel.switchport:
            with about_port(settings.host, channel.key):
                check_vlans(policy, channel.switchport.vlans(default_vlan) - unreal, requested=channel.requested)
                _check_portchannel(policy)
    for claim in request.ports:
        name = claim.port_id or ""
        with about_port(settings.host, name):
            if claim.action is not Action.DISOWN and not settings.identity.naming.is_alias(name):
                check_port(policy, name)
            if claim.action is Action.CONFIGURE:
                _check_settings(policy, claim, claim.switchport.vlans(default_vlan) - unreal)


def check_port(policy: Policy, name: str) -> None:
    if name in policy.uplinks:
        hint = "Uplinks are never taken: check which port was meant."
        raise Refusal(Code.PORT_IS_UPLINK, "the port is in rackwire_uplinks", hint)
    if policy.allowed_ports is not None:
        if not policy.allowed_ports.may_have(name):
            raise Refusal(Code.PORT_DENIED, "the port is not in rackwire_allowed_ports", _ASK)
    elif name in policy.denied_ports:
        raise Refusal(Code.PORT_DENIED, "the port is in rackwire_denied_ports", _ASK)


def check_vlans(policy: Policy, vlans: Vlans, *, requested: bool = False) -> None:
    """Refuse VLANs that the switch may not carry. Those that Ironic's data `requested` have a further bound."""
    if policy.allowed_vlans is not None:
        _refuse_any(vlans - policy.allowed_vlans, "not in rackwire_allowed_vlans")
    else:
        _refuse_any(vlans & policy.denied_vlans, "in rackwire_denied_vlans")
    if requested and policy.tenant_vlans is not None:
        _refuse_any(vlans - policy.tenant_vlans, "not in rackwire_tenant_vlans")


def settings_warnings(settings: Settings, ports: Iterable[str], granted: Iterable[PortClaim]) -> list[Problem]:
    """Warn of settings that work, but are unlikely to be what was meant."""
    policy, host = settings.policy, settings.host
    problems = []
    if both := (policy.allowed_vlans or frozenset()) & policy.denied_vlans:
        message = f"VLAN {format_vlans(both)} is in both rackwire_allowed_vlans and rackwire_denied_vlans"
        problems.append(warning(Code.POLICY_OVERLAP, None, message, _ALLOW_LIST_WINS))
    if policy.allowed_ports and (twice := [p for p in ports if p in policy.allowed_ports and p in policy.denied_ports]):
        message = f"{host}: {', '.join(twice)} is in both rackwire_allowed_ports and rackwire_denied_ports"
        problems.append(warning(Code.POLICY_OVERLAP, None, message, _ALLOW_LIST_WINS, switch=host))
    for each, (phase, network) in product(settings.identity.port_classes, settings.networks.items()):
        if each.network and (shared := each.network.vlans(DEFAULT_VLAN) & network.vlans(DEFAULT_VLAN)):
            message = f"nodes on the {phase} network reach the ports of class {each.name}, in VLAN {min(shared)}"
            problems.append(warning(Code.CLASS_MISMATCH, None, message, "Unless that is meant, use another VLAN."))
    return [*problems, *_idle_warnings(settings, [claim.switchport for claim in granted if claim.kind is Kind.IDLE])]


def _idle_warnings(settings: Settings, networks: Sequence[Switchport]) -> Iterator[Problem]:
    has_default_vlan, hint = settings.identity.traits.has_default_vlan, "Set it to a VLAN of its own, or to disabled."
    host = settings.host
    if Phase.IDLE not in settings.networks:
        if SWITCH_DEFAULTS in networks:
            where = "the switch's default VLAN" if has_default_vlan else "no VLAN"
            message = f"rackwire_idle_network is not set, so released ports are up on {where}"
            yield warning(Code.NO_PHASE_NETWORK, None, message, hint)
    elif not has_default_vlan and any(each.vlans(DEFAULT_VLAN) == {DEFAULT_VLAN} for each in networks):
        message = (
            f"rackwire_idle_network is VLAN {DEFAULT_VLAN}, which {host} cannot have, so idle ports are on no VLAN"
        )
        yield warning(Code.VLAN_UNAVAILABLE, None, message, hint, switch=host)


def _check_settings(policy: Policy, claim: PortClaim, vlans: Vlans) -> None:
    if claim.channel:
        _check_portchannel(policy)
    check_vlans(policy, vlans, requested=claim.requested)


def _check_portchannel(policy: Policy) -> None:
    if not policy.portchannels_allowed:
        raise Refusal(
            Code.PORTCHANNELS_DENIED,
            "port-channels are not allowed on this switch",
            "Use an active-backup bond, or have the network team set rackwire_portchannels_allowed.",
        )


def _refuse_any(vlans: Vlans, why: str) -> None:
    if vlans:
        raise Refusal(Code.VLAN_DENIED, f"VLAN {format_vlans(vlans)} is {why}", _ASK)
