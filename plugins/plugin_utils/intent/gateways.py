"""The gateways that a leaf provides: one in each VLAN that a network has on its segment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from ipaddress import ip_network

from ..base.codes import Code
from ..base.problems import Problem, Refusal, about, error, warning
from ..model.gateways import OWN_PREFIXES, Filter, GatewayAddress, GatewayClaim, Permit
from ..model.identity import Identity
from ..networks.addresses import Address, Prefix
from ..networks.subnets import Addressing, Network, Networks, Subnet
from .settings import Settings

_DHCP_SERVER_PORT = {4: 67, 6: 547}
_LINK_LOCAL, _LINK_MULTICAST = "fe80::/10", "ff02::/16"


def gateway_claims(
    settings: Settings, inventory: Iterable[Identity], holders: Mapping[Address, str]
) -> tuple[tuple[GatewayClaim, ...] | None, list[Problem]]:
    """List the leaf's gateways. A network without segments gets none: its gateway is some router's already."""
    segment = settings.identity.segment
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
        if not subnets or not (vlan := subnets[0].vlan):
            continue
        try:
            with about(f"{settings.host}: the gateway of {network.name}", switch=settings.host):
                _refuse_held(subnets, settings.identity, holders)
                claims.append(_claim(vlan, network, subnets, settings, peers))
        except Refusal as refusal:
            claims.append(GatewayClaim(vlan, network.name))
            problems.append(refusal.problem())
    return tuple(claims), problems


def unenforced_isolation(networks: Networks, inventory: Iterable[Identity]) -> Iterator[Problem]:
    managed = {switch.segment for switch in inventory if switch.manages_gateways and switch.segment}
    for network in networks.values():
        if network.isolated and not any(s.segment in managed and s.gateway_ip and s.vlan for s in network.subnets):
            yield warning(
                Code.ISOLATION_NOT_ENFORCED,
                None,
                f"network {network.name} is isolated, but no switch in the inventory enforces that",
                "Put its subnets on segments whose switches have rackwire_manage_gateways, or filter it yourself.",
            )


def _refuse_held(subnets: Sequence[Subnet], switch: Identity, holders: Mapping[Address, str]) -> None:
    """Refuse a gateway on an address that Ironic stores for a node, since it would cut that node off."""
    for subnet in subnets:
        for address in (subnet.gateway_ip, *switch.gateway_addresses):
            if address and address in subnet.cidr and address in holders:
                hint = "Choose another, or readdress and reconfigure that node first."
                raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, f"{address} is an address of {holders[address]}", hint)


def _claim(
    vlan: int, network: Network, subnets: Sequence[Subnet], settings: Settings, peers: Sequence[Identity]
) -> GatewayClaim:
    addresses = tuple(
        _address(subnet, group, settings.identity, peers) for group, subnet in enumerate(subnets, start=1)
    )
    modes = {subnet.addressing for subnet in subnets if subnet.version == 6}
    self_made = (Addressing.SLAAC, Addressing.STATELESS)
    servers = [server for each in settings.networks_by_name.values() for server in each.dhcp_relay]
    versions = sorted({subnet.version for subnet in subnets}) if network.isolated else []
    return GatewayClaim(
        vlan=vlan,
        network=network.name,
        addresses=addresses,
        mtu=network.mtu,
        relay=tuple(map(str, network.dhcp_relay)),
        filters=tuple(each for version in versions for each in _filters(network, subnets, version, servers)),
        advertised=tuple(str(subnet.cidr) for subnet in subnets if subnet.addressing in self_made),
        managed=Addressing.DHCP in modes,
        other_config=Addressing.STATELESS in modes,
    )


def _address(subnet: Subnet, group: int, switch: Identity, peers: Sequence[Identity]) -> GatewayAddress:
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


def _filters(network: Network, subnets: Sequence[Subnet], version: int, servers: Iterable[Address]) -> list[Filter]:
    """The filters of an isolated network. Any of the DHCP `servers` in this VLAN stays reachable for the others."""
    local = [subnet.cidr for subnet in subnets if subnet.version == version]
    supernets = [supernet for supernet in network.supernets if supernet.version == version]
    apart = [subnet.cidr for subnet in network.outside_supernets if subnet.version == version]
    own = _texts([*supernets, *apart])
    port = _DHCP_SERVER_PORT[version]
    inbound, outbound = [Permit(OWN_PREFIXES, _texts(local), own)], [Permit(OWN_PREFIXES, own)]

    if version == 6:
        # Neighbour discovery, VRRP and DHCP clients. None of this is ever routed.
        on_link = [Permit("from-link", (_LINK_LOCAL,)), Permit("to-link", (), (_LINK_LOCAL, _LINK_MULTICAST))]
        inbound += on_link
        outbound += on_link
    else:
        inbound.append(Permit("vrrp", _texts(local), ("224.0.0.18/32",), "vrrp"))
        if relayed_to := _hosts(server for server in network.dhcp_relay if server.version == 4):
            # A client renews its lease with the server itself.
            inbound.append(Permit("dhcp", (), ("255.255.255.255/32", *relayed_to), "udp", port=port))
            outbound.append(Permit("dhcp", relayed_to, (), "udp", source_port=port))
    if hosted := _hosts(server for server in servers if any(server in prefix for prefix in local)):
        inbound.append(Permit("dhcp-server", hosted, (), "udp", source_port=port))
        outbound.append(Permit("dhcp-server", (), hosted, "udp", port=port))
    return [Filter(version, True, tuple(inbound)), Filter(version, False, tuple(outbound))]


def _hosts(addresses: Iterable[Address]) -> tuple[str, ...]:
    return _texts(map(ip_network, addresses))


def _texts(prefixes: Iterable[Prefix]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, prefixes)))
