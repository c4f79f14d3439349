"""The layer 3 lines of an interface in the running configuration.

Unverified: their order, and that secondary addresses come before the primary.
"""


def _upper(address):
    return str(address).upper()


def _filters(interface, version):
    keywords = "ip access-group" if version == 4 else "ipv6 traffic-filter"
    return [f"{keywords} {name} {direction}" for (family, direction), name in interface.filters if family == version]


def ipv4_lines(interface):
    if not interface.routed:
        return _filters(interface, 4)
    primary = interface.address
    return [
        *[f"vrf forwarding {interface.vrf}"] * bool(interface.vrf),
        *(f"ip address {address.ip} {address.netmask} secondary" for address in interface.secondaries),
        *(
            [f"ip address {primary.ip} {primary.netmask}"]
            if primary
            else ["no ip address"] * (not interface.secondaries)
        ),
        *(f"ip helper-address {server}" for server in interface.helpers),
        *_filters(interface, 4),
        *[f"ip mtu {interface.ip_mtu}"] * bool(interface.ip_mtu),
    ]


def ipv6_lines(interface):
    return [
        *[f"ipv6 address {_upper(interface.link_local)} link-local"] * bool(interface.link_local),
        *(f"ipv6 address {_upper(address)}" for address in interface.addresses6),
        *[f"ipv6 mtu {interface.ipv6_mtu}"] * bool(interface.ipv6_mtu),
        *(f"ipv6 dhcp relay destination {_upper(ip)} {through or ''}".rstrip() for ip, through in interface.relays6),
        *_filters(interface, 6),
    ]


def _classic_group(number, group):
    lines = [f"vrrp {number} ip {group.primary}"] * bool(group.primary)
    lines += [f"vrrp {number} ip {address} secondary" for address in group.secondaries]
    for _, line in group.options:
        lines.append("no " * line.startswith("no ") + f"vrrp {number} {line.removeprefix('no ')}")
    return lines


def _v3_group(number, family, group):
    body = [line for _, line in group.options]
    body += [f"address {_upper(group.primary)} primary"] * bool(group.primary)
    body += [f"address {_upper(address)}" + " secondary" * (family == "ipv4") for address in group.secondaries]
    return [f"vrrp {number} address-family {family}", *(f" {line}" for line in (*body, "exit-vrrp"))]


def vrrp_lines(interface):
    lines = []
    for (number, family), group in interface.vrrp:
        lines += _classic_group(number, group) if family == "classic" else _v3_group(number, family, group)
    return lines
