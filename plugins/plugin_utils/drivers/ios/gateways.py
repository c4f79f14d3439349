"""Works out the SVI that a gateway claim asks for."""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import ip_interface, ip_network

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim, Permit
from ...switch.config import ExpressedGateway, SwitchConfig
from ..cli.gateways import STANDARD_MTU, address_lines, expressed_svi, permit_rules, routing_caveats
from .platform import Platform
from .svi import GRAMMAR, VRRP_VERSION

_PORT_NAMES = {67: "bootps"}


def express_gateway(
    claim: GatewayClaim, description: str, config: SwitchConfig, platform: Platform
) -> ExpressedGateway:
    lines = {*address_lines(claim, _address), *_mtu(claim, platform)}
    lines.update(f"ip helper-address {server}" for server in claim.relay_for(4))
    lines.update(f"ipv6 dhcp relay destination {server.upper()}" for server in claim.relay_for(6))
    if any(each.version == 6 and not each.inbound for each in claim.filters) and not platform.has_outbound_ipv6_filters:
        message = "the IP Base feature set has no outbound IPv6 filter, which isolation needs"
        raise Refusal(Code.SWITCH_LIMIT, message, "Use IP Services, or do not make the network isolated.")

    version_3 = _needs_vrrp_3(claim, config, platform)
    groups = set()
    for address in (address for address in claim.addresses if address.virtual):
        heading = f"vrrp {address.group} address-family ipv{address.version}"
        if not version_3:
            lines.add(f"vrrp {address.group} ip {address.virtual}")
        elif address.version == 4:
            groups.add((heading, f"address {address.virtual} primary"))
        else:
            groups.add((heading, f"address {address.virtual_link_local.upper()} primary"))
            groups.add((heading, f"address {str(address.virtual).upper()}/{address.own.partition('/')[2]}"))

    return expressed_svi(
        claim,
        description,
        config,
        GRAMMAR,
        lines=lines,
        groups=groups,
        rules_for=_rules,
        options={VRRP_VERSION: "v3"} if groups else {},
        caveats=routing_caveats(claim, config),
    )


def _address(own: str) -> str:
    interface = ip_interface(own)
    return f"{interface.ip} {interface.netmask}" if interface.version == 4 else own.upper()


def _mtu(claim: GatewayClaim, platform: Platform) -> list[str]:
    mtu, default = claim.mtu or STANDARD_MTU, platform.routing_mtu
    if mtu == default:
        return []
    if mtu < platform.lowest_ip_mtu:
        message = f"MTU {mtu} is below what the switch supports"
        raise Refusal(Code.MTU_UNSUPPORTED, message, f"Use at least {platform.lowest_ip_mtu}.")
    if mtu < default:
        return [f"{family} mtu {mtu}" for family, version in (("ip", 4), ("ipv6", 6)) if claim.of_version(version)]
    if not platform.has_port_mtu:
        raise Refusal(
            Code.MTU_UNSUPPORTED,
            f"MTU {mtu} is above the switch-wide routing MTU of {default}",
            "Lower the network's, or have the network team raise the system MTU.",
        )
    return [f"mtu {platform.port_mtu(mtu)}"]


def _needs_vrrp_3(claim: GatewayClaim, config: SwitchConfig, platform: Platform) -> bool:
    """Whether to use VRRP version 3. The older syntax has no IPv6, and a switch speaks only one of the two."""
    if config.options.get(VRRP_VERSION) == "v3":
        return True
    has_older_groups = any(line.startswith("vrrp ") for each in config.gateways.values() for line in each.syntax.lines)
    if not any(address.virtual for address in claim.of_version(6)):
        # A Catalyst 9000 has only version 3, unless its own configuration shows otherwise.
        return platform.is_catalyst_9000 and not has_older_groups
    if has_older_groups:
        raise Refusal(
            Code.CONFLICTING_CONFIG,
            "VRRP for IPv6 needs `fhrp version vrrp v3`, and the switch has groups of the older kind",
            "In a maintenance window, remove them and configure that; the next run puts ours back.",
        )
    return True


def _rules(permit: Permit, version: int) -> Iterator[str]:
    return permit_rules(replace(permit, protocol="112") if permit.protocol == "vrrp" else permit, version, _end)


def _end(prefix: str | None, port: int | None) -> str:
    network = ip_network(prefix or "0.0.0.0/0")
    if network.prefixlen in (0, network.max_prefixlen):
        hosts = f"host {str(network.network_address).upper()}" if network.prefixlen else "any"
    else:
        hosts = f"{network.network_address} {network.hostmask}" if network.version == 4 else str(network).upper()
    return f"{hosts} eq {_PORT_NAMES.get(port, port)}" if port else hosts
