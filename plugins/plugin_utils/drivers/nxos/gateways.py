"""Works out the SVI that a gateway claim asks for. Two leaves share its address by HSRP or, over VXLAN, by anycast."""

import re
from collections.abc import Iterator
from dataclasses import replace
from ipaddress import ip_network

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayAddress, GatewayClaim, Permit
from ...switch.config import ExpressedGateway, SwitchConfig
from ..cli.gateways import address_lines, expressed_svi, permit_rules
from ..cli.sections import argument
from ..cli.svi import SviGrammar
from .platform import LARGEST_MTU, Platform
from .ports import ONE_COMMAND_DESCRIPTION

DEFAULT_MTU = 1500
_ANYCAST, _ANYCAST_MAC = "fabric forwarding mode anycast-gateway", "fabric forwarding anycast-gateway-mac"
_FAMILY = {4: "ip", 6: "ipv6"}
_HSRP_GROUP_ADDRESS, _HSRP_PORT = "224.0.0.102/32", 1985

GRAMMAR = SviGrammar(
    modelled=(
        r"ip(v6)? address [0-9a-f.:]+/[0-9]+( secondary)?|ip(v6)? dhcp relay address [0-9a-f.:]+|mtu [0-9]+"
        rf"|ipv6 nd (managed|other)-config-flag|hsrp version 2|{_ANYCAST}"
        r"|(ip access-group|ipv6 traffic-filter) rackwire-\S+ (in|out)"
    ),
    virtual_address=r"(?:ip|address) ([0-9a-f.:]+)( secondary| primary)?",
    list_headings={4: "ip access-list", 6: "ipv6 access-list"},
    apply_list={4: "ip access-group", 6: "ipv6 traffic-filter"},
    group=r"hsrp [0-9]+( ipv6)?|vrrp [0-9]+|vrrpv3 [0-9]+ address-family ipv[46]",
    sharing=f"hsrp version 2|{_ANYCAST}",
    unsaid=r"no ip(v6)? redirects",
    is_shut_by_default=True,
    # Releases differ in whether they show this port by its name.
    respell=lambda line: re.sub(r"\beq 67\b", "eq bootps", line),
    indent="  ",
    description=ONE_COMMAND_DESCRIPTION,
)


def express_gateway(
    claim: GatewayClaim, description: str, config: SwitchConfig, platform: Platform
) -> ExpressedGateway:
    platform.require_feature("interface-vlan", "it")
    shared = [address for address in claim.addresses if address.virtual]
    lines, groups = set(_relay_lines(claim, platform)), []
    if shared and claim.vlan in (platform.vlans_with_vni or ()):
        _require_anycast_mac(platform)
        claim = replace(claim, addresses=tuple(map(_as_anycast, claim.addresses)))
        lines.add(_ANYCAST)
    elif shared:
        platform.require_feature("hsrp", "a shared gateway")
        lines.add("hsrp version 2")
        groups = [(f"hsrp {each.group}{' ipv6' if each.version == 6 else ''}", f"ip {each.virtual}") for each in shared]
    lines.update(address_lines(claim))
    if claim.mtu and claim.mtu > LARGEST_MTU:
        message = f"MTU {claim.mtu} is too large for the switch"
        raise Refusal(Code.MTU_UNSUPPORTED, message, f"Use at most {LARGEST_MTU}.")
    if claim.mtu not in (None, DEFAULT_MTU):
        lines.add(f"mtu {claim.mtu}")
    return expressed_svi(claim, description, config, GRAMMAR, lines=lines, groups=groups, rules_for=_rules)


def _relay_lines(claim: GatewayClaim, platform: Platform) -> Iterator[str]:
    for version, family in _FAMILY.items():
        for server in claim.relay_for(version):
            platform.require_feature("dhcp", "a DHCP relay")
            if f"{family} dhcp relay" not in platform.settings:
                message = f"a DHCP relay needs `{family} dhcp relay`, which the switch lacks"
                raise Refusal(Code.FEATURE_MISSING, message, "Have the network team enable it.")
            yield f"{family} dhcp relay address {server}"


def _require_anycast_mac(platform: Platform) -> None:
    if not argument(platform.settings, _ANYCAST_MAC):
        message = f"a shared gateway on a VLAN with a VNI needs `{_ANYCAST_MAC}`, which the switch lacks"
        raise Refusal(Code.PAIR_NOT_READY, message, "Give every leaf of the fabric the same one.")


def _as_anycast(address: GatewayAddress) -> GatewayAddress:
    """Each leaf has the shared address as its own."""
    return replace(address, own=f"{address.virtual}/{address.own.partition('/')[2]}") if address.virtual else address


def _rules(permit: Permit, version: int) -> Iterator[str]:
    if permit.protocol == "vrrp":
        permit = replace(permit, protocol="udp", destinations=(_HSRP_GROUP_ADDRESS,), port=_HSRP_PORT)
    return permit_rules(permit, version, _end)


def _end(prefix: str | None, port: int | None) -> str:
    hosts = prefix if prefix and ip_network(prefix).prefixlen else "any"
    return f"{hosts} eq {port}" if port else hosts
