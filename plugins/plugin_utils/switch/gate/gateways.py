"""Who loses the gateway of an address that they hold, and the rules that judge it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_interface

from ...model.evidence import NodeEvidence, Protection
from ...model.marker import Kind, Marker
from ...model.phase import Phase
from ..config import Gateway, SwitchConfig, networks_of
from .grounds import Grounds
from .unclassed import unclassed_change
from .verdicts import ALLOWED, Loss, Ruling, Verdict, protected

_ANY_ADDRESS = {4: "0.0.0.0/0", 6: "::/0"}


@dataclass(frozen=True)
class LostGateway:
    node: NodeEvidence
    address: str
    before: SwitchConfig
    after: SwitchConfig


def vlans_routing(config: SwitchConfig, address: str) -> set[int]:
    """The VLANs that have a gateway for this address."""
    return {vlan for vlan, gateway in config.gateways.items() if _routers_for(gateway, address)}


def gateway_losses(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> Iterator[Loss]:
    for vlan, old in before.gateways.items():
        new = after.gateways.get(vlan)
        if grounds.serves_only_its_ports(old) or not (gone := lost_routers(old, new)):
            continue
        sides = describe_gateway(vlan, old), describe_gateway(vlan, new)
        held = _addresses_behind(old, grounds)
        lost = (
            LostGateway(*each, before, after)
            for each in held
            if _routers_for(old, each[1]) - _routers_for(new if new and not new.vrf else None, each[1])
        )
        losses = [
            *_to_holders(lost, old.name, "the gateway of {}", sides, grounds),
            *_to_users(before, vlan, gone, f"the gateway {' and '.join(sorted(gone))}", sides, grounds),
        ]
        unknown_users = Verdict(Ruling.NEEDS_CONSENT, "hosts that Ironic does not show may be using it")
        yield from losses or [Loss(None, old.name, " and ".join(sorted(gone)), *sides, unknown_users)]


def gateway_narrowing(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> Iterator[Loss]:
    """A gateway that stays may pass less: smaller packets, those of fewer prefixes, or by a line with no rule."""
    for vlan, old in before.gateways.items():
        new = after.gateways.get(vlan)
        if not (new and old.routers and new.routers) or new == old or grounds.serves_only_its_ports(old):
            continue
        if what := narrowing(old, new, before, grounds):
            sides = _limits(old, old.mtu or before.routed_mtu), _limits(new, new.mtu or before.routed_mtu)
            first_held = {node.uuid: (node, address) for node, address in _addresses_behind(old, grounds)}
            lost = (LostGateway(*each, before, after) for each in first_held.values())
            yield from _to_holders(lost, old.name, what, sides, grounds)
            yield from _to_users(before, vlan, old.routers, what, sides, grounds)
        if any(old.admits[version] - new.admits[version] for version in old.admits.keys() & new.admits.keys()):
            shut_out = (
                LostGateway(node, address, before, after)
                for node, address in grounds.evidence.addresses_in(_no_longer_admitted(old, new))
                if _admits(old, address) and not (_admits(new, address) or _routers_for(old, address))
            )
            what = f"its way from {{}} into VLAN {vlan}"
            yield from _to_holders(shut_out, old.name, what, ("permitted", "filtered"), grounds)


def lost_routers(old: Gateway, new: Gateway | None) -> list[str]:
    """The addresses at which it no longer answers. In another VRF, the same one leads elsewhere."""
    return [router for router in old.routers if not (new and new.vrf == old.vrf and _is_covered(router, new))]


def narrowing(old: Gateway, new: Gateway, config: SwitchConfig, grounds: Grounds) -> str:
    """What the hosts behind a gateway that stays can no longer send through it."""
    old_mtu, new_mtu = (each.mtu or config.routed_mtu for each in (old, new))
    routed = {ip_interface(router).version for router in old.routers}
    lost_kinds = [
        routed & new.admits.keys() - old.admits.keys() and "its routes to other networks",
        new_mtu < old_mtu and f"routed packets of over {new_mtu} bytes",
        unclassed_change(grounds.unclassed(old), grounds.unclassed(new)),
    ]
    return " and ".join(str(each) for each in lost_kinds if each)


def gateway_restarts(before: SwitchConfig, after: SwitchConfig) -> Iterator[Loss]:
    """A gateway may need a change of what all of them share, which interrupts those that are routing."""
    for vlan, new in after.gateways.items():
        staying = (each for other, each in before.gateways.items() if other != vlan and other in after.gateways)
        if new.restarts and (others := [each.name for each in staying if each.restarted_by == new.restarts]):
            verdict = Verdict(Ruling.NEEDS_CONSENT, f"its change restarts {new.restarts} of every VLAN")
            yield Loss(
                None, new.name, f"{new.restarts} of {', '.join(others)}, briefly", "running", "restarted", verdict
            )
        option = new.restarted_by or ""
        old_value, new_value = (side.options.get(option, "unset") for side in (before, after))
        routing = [each.name for each in before.gateways.values() if each.routers and each.restarted_by == option]
        if routing and old_value != new_value and new != before.gateways.get(vlan):
            verdict = Verdict(Ruling.NEEDS_CONSENT, f"a change of `{option}` may restart every gateway")
            yield Loss(None, new.name, f"traffic through {', '.join(routing)}, briefly", old_value, new_value, verdict)


def _addresses_behind(gateway: Gateway, grounds: Grounds) -> Iterator[tuple[NodeEvidence, str]]:
    return grounds.evidence.addresses_in([ip_interface(router).network for router in sorted(gateway.routers)])


def _no_longer_admitted(old: Gateway, new: Gateway) -> list[IPv4Network | IPv6Network]:
    """Prefixes that have every address which only the old gateway lets in. One without a filter lets in all."""
    gone = (old.admits.get(version, {_ANY_ADDRESS[version]}) - prefixes for version, prefixes in new.admits.items())
    return networks_of(prefix for prefixes in gone for prefix in sorted(prefixes))


def _to_holders(
    lost: Iterable[LostGateway], interface: str, what: str, sides: tuple[str, str], grounds: Grounds
) -> Iterator[Loss]:
    """The losses of those that hold an address, for which `what` may have a place."""
    for each in lost:
        if (verdict := _judge(each, grounds)).ruling is not Ruling.ALLOWED:
            yield Loss(each.node.name, interface, what.replace("{}", each.address), *sides, verdict, each.node.uuid)


def _to_users(
    before: SwitchConfig, vlan: int, routers: Collection[str], what: str, sides: tuple[str, str], grounds: Grounds
) -> Iterator[Loss]:
    for marker in _users_without_address(before, vlan, routers, grounds):
        verdict = grounds.protecting(marker) or Verdict(Ruling.NEEDS_CONSENT, "its server is on that VLAN")
        user = grounds.evidence.node_of(marker)
        name, uuid = (user.name, user.uuid) if user else (marker.label, None)
        yield Loss(name, before.gateways[vlan].name, what, *sides, verdict, uuid)


def _limits(gateway: Gateway, mtu: int) -> str:
    return f"{'isolated' if gateway.admits else 'open'}, MTU {mtu}"


def _admits(gateway: Gateway, address: str) -> bool:
    host = ip_address(address)
    prefixes = gateway.admits.get(host.version)
    return prefixes is None or any(host in prefix for prefix in networks_of(prefixes))


def _users_without_address(before: SwitchConfig, vlan: int, gone: Collection[str], grounds: Grounds) -> list[Marker]:
    """The markers of running servers on the VLAN for which Ironic shows no address behind the gateway.

    They may have one by DHCP, or be hidden from this run, or still use the one that Ironic has just replaced. A fixed
    port has none of its node's addresses.
    """
    versions = {ip_interface(router).version for router in gone}
    users = {}
    for name, port in before.interfaces.items():
        marker, switching = grounds.marker(port), before.switching_of(name)
        if not (marker and marker.kind is Kind.PORT and switching and vlan in switching.vlans):
            continue
        node = grounds.evidence.node_of(marker)
        held = node.addresses if node and not marker.is_fixed else ()
        known = (each for each in held if _routers_for(before.gateways[vlan], each))
        if grounds.may_be_running(marker) and versions - {ip_address(address).version for address in known}:
            users[marker.label] = marker
    return list(users.values())


def _routers_for(gateway: Gateway | None, address: str) -> set[str]:
    """The addresses at which the gateway answers a host that has this one."""
    routers = map(ip_interface, gateway.routers if gateway else ())
    return {str(router.ip) for router in routers if ip_address(address) in router.network}


def _is_covered(router: str, gateway: Gateway | None) -> bool:
    """Whether the gateway answers at the same address, for the same prefix or a wider one."""
    old = ip_interface(router)
    others = map(ip_interface, gateway.routers if gateway else ())
    return any(new.ip == old.ip and new.network.prefixlen <= old.network.prefixlen for new in others)


def describe_gateway(vlan: int, gateway: Gateway | None) -> str:
    if not (gateway and gateway.routers):
        return "none"
    return f"{' and '.join(sorted(gateway.routers))} on VLAN {vlan}" + (f" in VRF {gateway.vrf}" if gateway.vrf else "")


def _holder_shown_torn_down(lost: LostGateway, grounds: Grounds) -> Verdict | None:
    """Ironic shows that no tenant is using the address."""
    markers = filter(None, map(grounds.marker, lost.before.interfaces.values()))
    nics = (marker for marker in markers if marker.kind is Kind.PORT and not marker.is_fixed)
    own = (marker for marker in nics if grounds.evidence.node_of(marker) is lost.node)
    is_shown = lost.node.phase not in (None, Phase.TENANT) and not grounds.evidence.is_stale
    return ALLOWED if is_shown and not any(map(grounds.may_be_running, own)) else None


def _holder_is_protected(lost: LostGateway, grounds: Grounds) -> Verdict | None:
    """A node with an error keeps its gateway, and so does one that this run cannot move along with it."""
    protection = grounds.protection(lost.node)
    if not protection:
        return None
    verdict = protected(lost.node.name, protection)
    if protection is Protection.HAS_ERROR and lost.node.switches and grounds.host not in lost.node.switches:
        return replace(verdict, hint=f"{verdict.hint} A run that includes {min(lost.node.switches)} shows it.")
    return verdict


def _left_without_any(lost: LostGateway, _grounds: Grounds) -> Verdict | None:
    """A gateway may move, but it does not go while a server holds an address behind it."""
    if vlans_routing(lost.after, lost.address) or not vlans_routing(lost.before, lost.address):
        return None
    hint = "Restore the subnet. To renumber it, add the new one beside it first, as docs/gateways.md shows."
    return Verdict(Ruling.FORBIDDEN, f"{lost.node.name} still holds that address", hint)


# The first that gives a verdict decides. A loss that none of them judges needs consent.
RULES: list[Callable[[LostGateway, Grounds], Verdict | None]] = [
    _holder_shown_torn_down,
    _holder_is_protected,
    _left_without_any,
]


def _judge(lost: LostGateway, grounds: Grounds) -> Verdict:
    doubt = Verdict(Ruling.NEEDS_CONSENT, "its server may be running")
    return next(filter(None, (rule(lost, grounds) for rule in RULES)), doubt)
