"""The words of IOS for a gateway."""

from ..cli.svi import SviGrammar

VRRP_VERSION = "fhrp version vrrp"
GRAMMAR = SviGrammar(
    modelled=(
        r"ip address [0-9. ]+( secondary)?|ipv6 address [0-9A-F:]+/[0-9]+|ip helper-address [0-9.]+"
        r"|(ip |ipv6 )?mtu [0-9]+|ipv6 dhcp relay destination [0-9A-F:]+|ipv6 nd (managed|other)-config-flag"
        r"|vrrp [0-9]+ ip [0-9.]+|(ip access-group|ipv6 traffic-filter) rackwire-\S+ (in|out)"
    ),
    virtual_address=r"(?:vrrp [0-9]+ ip|address) (\S+).*",
    list_headings={4: "ip access-list extended", 6: "ipv6 access-list"},
    apply_list={4: "ip access-group", 6: "ipv6 traffic-filter"},
    group=r"vrrp [0-9]+ address-family ipv[46]",
    group_end="exit-vrrp",
)
