"""Works out the SVI that a gateway claim asks for. Two leaves share its address by VARP, and both forward."""

from collections.abc import Iterator
from ipaddress import ip_network

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim, Permit
from ...switch.config import ExpressedGateway, SwitchConfig
from ..cli.gateways import STANDARD_MTU, address_lines, expressed_svi, permit_rules, routing_caveats
from ..cli.svi import SviGrammar
from .platform import Platform

LARGEST_MTU = 9214
_FAMILY = {4: "ip", 6: "ipv6"}
_PORT_NAMES = {67: "bootps", 547: "dhcpv6-server"}

GRAMMAR = SviGrammar(
    modelled=(
        r"ip(v6)? address [0-9a-f.:]+/[0-9]+( secondary)?|ip(v6)? virtual-router address \S+|mtu [0-9]+"
        r"|ip helper-address [0-9.]+|ipv6 dhcp relay destination [0-9a-f:]+|ipv6 nd (managed|other)-config-flag"
        r"|ip(v6)? access-group rackwire-\S+ (in|out)"
    ),
    virtual_address=r"(?:ip(?:v6)? virtual-router address|vrrp [0-9]+ ip(?:v[46])?) (\S+)",
    list_headings={4: "ip access-list", 6: "ipv6 access-list"},
    apply_list={4: "ip access-group", 6: "ipv6 access-group"},
    indent="   ",
)


def express_gateway(
    claim: GatewayClaim, description: str, config: SwitchConfig, platform: Platform, *, takes_mtu: bool
) -> ExpressedGateway:
    shared = [
        f"{_FAMILY[each.version]} virtual-router address {each.virtual}" for each in claim.addresses if each.virtual
    ]
    if shared and not platform.has_virtual_router_mac:
        message = "a shared gateway needs `ip virtual-router mac-address`, which the switch lacks"
        raise Refusal(Code.PAIR_NOT_READY, message, "Give every leaf of the segment the same one.")
    lines = {*address_lines(claim), *shared}
    lines.update(f"ip helper-address {server}" for server in claim.relay_for(4))
    lines.update(f"ipv6 dhcp relay destination {server}" for server in claim.relay_for(6))
    if claim.mtu and claim.mtu > LARGEST_MTU:
        raise Refusal(Code.MTU_UNSUPPORTED, f"MTU {claim.mtu} is too large for EOS", f"Use at most {LARGEST_MTU}.")
    mtu = claim.mtu or STANDARD_MTU
    if mtu != platform.routed_mtu and takes_mtu:
        lines.add(f"mtu {mtu}")
    elif mtu != platform.routed_mtu and claim.mtu:
        message = f"its MTU is {mtu}, but on this model every routed interface has {platform.routed_mtu}"
        raise Refusal(Code.MTU_UNSUPPORTED, message, "Make the network's `mtu` and that of `interface defaults` agree.")
    caveats = routing_caveats(claim, config)
    return expressed_svi(claim, description, config, GRAMMAR, lines=lines, rules_for=_rules, caveats=caveats)


def _rules(permit: Permit, version: int) -> Iterator[str]:
    return permit_rules(permit, version, _end)


def _end(prefix: str | None, port: int | None) -> str:
    network = ip_network(prefix or "0.0.0.0/0")
    is_host = network.prefixlen == network.max_prefixlen
    hosts = f"host {network.network_address}" if is_host else str(network) if network.prefixlen else "any"
    return f"{hosts} eq {_PORT_NAMES.get(port, port)}" if port else hosts
