"""The gateways that a leaf provides: one in each VLAN that a network has on its segment."""

from collections.abc import Iterable, Iterator, Sequence

from ..base.codes import Code
from ..base.problems import Problem, Refusal, about, error, warning
from ..model.gateways import GatewayAddress, GatewayClaim
from ..model.identity import NO_PROTOCOL, Identity
from ..networks.design import Design
from ..networks.gateways import gateway_claim
from ..networks.ledger import Ledger
from ..networks.subnets import Network, Networks, Subnet
from .settings import Settings

READDRESS_FIRST = "Choose another, or readdress and reconfigure that node first."


def gateway_claims(
    settings: Settings, inventory: Iterable[Identity], holders: Ledger
) -> tuple[tuple[GatewayClaim, ...] | None, list[Problem]]:
    """List the gateways of the leaf's segment. An anycast one is not among them, since it follows the ports."""
    segment = settings.identity.segment
    if not segment and any(network.is_stretched for network in settings.networks_by_name.values()):
        return (), []
    if not segment:
        hint = "Set rackwire_segment, or unset rackwire_manage_gateways."
        return None, [
            error(
                Code.INVALID_VARIABLE,
                None,
                f"{settings.host} is to manage gateways, but is on no segment",
                hint,
                switch=settings.host,
            )
        ]
    peers = [
        each for each in inventory if each.manages_gateways and each.segment == segment and each != settings.identity
    ]
    claims, problems = [], []
    for network in settings.networks_by_name.values():
        subnets = [subnet for subnet in network.by_segment.get(segment, ()) if subnet.gateway_ip]
        if not subnets or network.is_stretched or not (vlan := subnets[0].vlan):
            continue
        try:
            with about(f"{settings.host}: the gateway of {network.name}", switch=settings.host):
                _refuse_held(network, subnets, settings.identity, holders)
                claims.append(_claim(network, subnets, settings, peers))
        except Refusal as refusal:
            claims.append(GatewayClaim(vlan, network.name))
            problems.append(refusal.problem())
    return tuple(claims), problems


def unenforced_isolation(networks: Networks, inventory: Iterable[Identity]) -> Iterator[Problem]:
    managed = {switch.segment for switch in inventory if switch.manages_gateways and switch.segment}
    for network in networks.values():
        routed = [each for each in network.subnets if each.gateway_ip and each.vlan]
        is_enforced = (network.is_stretched and routed) or any(each.segment in managed for each in routed)
        if network.isolated and not is_enforced:
            yield warning(
                Code.ISOLATION_NOT_ENFORCED,
                None,
                f"network {network.name} is isolated, but no switch in the inventory enforces that",
                "Put its subnets on segments whose switches have rackwire_manage_gateways, or filter it yourself.",
            )


def contested_gateways(design: Design, holders: Ledger) -> dict[str, str]:
    """By network, why its anycast gateway would cut a node off."""
    return {
        network.name: f"{subnet.gateway_ip} is an address of {holder.name}"
        for network in design.networks.values()
        for subnet in (network.subnets if network.is_stretched else ())
        if subnet.gateway_ip and (holder := holders.holder_of((network.tenant, subnet.gateway_ip)))
    }


def _refuse_held(network: Network, subnets: Sequence[Subnet], switch: Identity, holders: Ledger) -> None:
    """Refuse a gateway on an address that Ironic stores for a node, since it would cut that node off."""
    for subnet in subnets:
        for address in (subnet.gateway_ip, *switch.gateway_addresses):
            if address and address in subnet.cidr and (holder := holders.holder_of((network.tenant, address))):
                message = f"{address} is an address of {holder.name}"
                raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, message, READDRESS_FIRST)


def _claim(network: Network, subnets: Sequence[Subnet], settings: Settings, peers: Sequence[Identity]) -> GatewayClaim:
    addresses = (_address(subnet, group, settings.identity, peers) for group, subnet in enumerate(subnets, start=1))
    design = settings.design
    return gateway_claim(network, subnets, addresses, design.vrf_of(network), design.routed_with(network))


def _address(subnet: Subnet, group: int, switch: Identity, peers: Sequence[Identity]) -> GatewayAddress:
    lone = next((each for each in (switch, *peers) if each.traits.gateway_protocol == NO_PROTOCOL), None)
    if peers and lone:
        message = f"it would share {subnet.gateway_ip} with {peers[0].host}, and {lone.host} cannot share a gateway"
        hint = "Set rackwire_manage_gateways on one switch of the segment only, without rackwire_gateway_addresses."
        raise Refusal(Code.SWITCH_LIMIT, message, hint)
    own = next((address for address in switch.gateway_addresses if address in subnet.cidr), None)
    hint = "Give each switch on the segment an address of its own there, in rackwire_gateway_addresses."
    if not own:
        if peers:
            raise Refusal(
                Code.GATEWAY_ADDRESS_CONFLICT,
                f"it shares {subnet.cidr} with {peers[0].host}, but has no address in it",
                hint,
            )
        return GatewayAddress(f"{subnet.gateway_ip}/{subnet.cidr.prefixlen}", subnet.version)
    protocol = switch.traits.gateway_protocol
    strangers = (peer for peer in peers if protocol and peer.traits.gateway_protocol not in (None, protocol))
    if stranger := next(strangers, None):
        theirs = stranger.traits.gateway_protocol
        message = f"it would share {subnet.gateway_ip} by {protocol}, and {stranger.host} by {theirs}"
        raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, message, "Let only switches of one family manage the segment.")
    if own == subnet.gateway_ip:
        raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, f"its own address {own} is the shared gateway_ip", hint)
    if twin := next((peer for peer in peers if own in peer.gateway_addresses), None):
        raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, f"{twin.host} has the address {own} too", hint)
    return GatewayAddress(f"{own}/{subnet.cidr.prefixlen}", subnet.version, str(subnet.gateway_ip), group)
