"""The part of a Profile that belongs to the capability `evpn`. Each such family has a subclass in its `leaves.py`.

A `style` is one of `evpn_styles`, by default the first. The keywords `**leaf` are those of `Leaf`, and should repeat
what `evpn_leaf` was given. A `target` is by default `65000:VNI`, and a style with automatic targets ignores it.
"""

from typing import ClassVar, NamedTuple

ASN = 65000
SPINE = "198.19.9.1"
ANYCAST_MAC = "00:1c:73:00:00:99"
# The network team's own network and VRF. A family whose L3 VNI needs a VLAN takes the second.
OWN_VLAN, OWN_VNI = 3900, 903900
OWN_L3_VLAN, OWN_L3_VNI = 3901, 903901
OWN_VRF, OWN_GATEWAY = "infra", "198.19.200.1/24"


class Leaf(NamedTuple):
    index: int = 1  # 1 to 200; the two switches of a pair have the same
    side: int | None = None  # 0 or 1 in a pair, as for `pair_setup`
    asn: int = ASN

    @property
    def router_id(self):
        return f"198.19.{10 + (self.side or 0)}.{self.index}"

    @property
    def shared_vtep(self):
        """The VTEP's address in a family whose pairs have one between them."""
        return f"198.19.20.{self.index}"


class Leaves:
    evpn_styles: tuple = ()  # the ways in which its leaves are set up
    evpn_prerequisites: tuple = ()  # what `evpn_leaf` can leave out
    anycast_relay: str = ""  # what the network team enables before an anycast gateway can relay to the default VRF
    filtering_leaf: ClassVar[dict] = {}  # the options for a switch that can filter an anycast gateway both ways
    evpn_captures: ClassVar[dict] = {}  # real leaves' configurations, as paths under $RACKWIRE_SAMPLES: their styles

    def evpn_leaf(self, index, style=None, asn=ASN, *, side=None, precedent=True, without=()):
        """What the network team sets up: loopbacks, VTEP, BGP and anycast MAC. It goes after any `pair_setup`.

        The `precedent` is a network and a VRF of their own. It is left out too if it needs what is in `without`.
        """
        if unknown := set(without) - set(self.evpn_prerequisites):
            raise ValueError(f"cannot leave out {min(unknown)!r}. Use any of: {', '.join(self.evpn_prerequisites)}")
        leaf, style = Leaf(index, side, asn), self._style(style)
        config = self._underlay(leaf, style, set(without))
        if precedent and not {"vtep", "bgp"} & set(without):
            config += self.vrf(OWN_VRF, OWN_L3_VNI, None, style, vlan=OWN_L3_VLAN, **leaf._asdict())
            config += self.vni(OWN_VLAN, OWN_VNI, None, style, **leaf._asdict())
            if "anycast_mac" not in without:
                config += self.anycast_gateway(OWN_VLAN, OWN_GATEWAY, OWN_VRF, style, **leaf._asdict())
        return config

    def vni(self, vlan, vni, target=None, style=None, **leaf):
        """A VLAN with its VNI."""
        return self._vni(vlan, vni, target or f"{ASN}:{vni}", self._style(style), Leaf(**leaf))

    def no_vni(self, vlan, vni, style=None, *, keep_vlan=False, **leaf):
        """Undo `vni`. Remove its gateway first."""
        return self._no_vni(vlan, vni, self._style(style), Leaf(**leaf), keep_vlan)

    def vrf(self, name, vni, target=None, style=None, *, vlan=None, **leaf):
        """A VRF with its L3 VNI, which advertises its IPv4 and IPv6 subnets.

        `vlan` is for a family whose L3 VNI needs one. By default that is 3000 plus the VNI's remainder by 900.
        """
        return self._vrf(name, vni, target or f"{ASN}:{vni}", self._style(style), Leaf(**leaf), vlan or _spare(vni))

    def bgp_for_vrf(self, name, vni):
        """The network team's part of a VRF that the collection makes. Only a model without `route_targets` has one."""
        return ""

    def no_vrf(self, name, vni, style=None, *, vlan=None, **leaf):
        """Undo `vrf`. Remove its gateways first."""
        return self._no_vrf(name, vni, self._style(style), Leaf(**leaf), vlan or _spare(vni))

    def anycast_gateway(self, vlan, address, vrf=None, style=None, **leaf):
        """The gateway of a VLAN that `vni` made, on an IPv4 or IPv6 address with its prefix length."""
        return self._anycast_gateway(vlan, address, vrf, self._style(style), Leaf(**leaf))

    def no_anycast_gateway(self, vlan, vrf=None, style=None):
        """Undo `anycast_gateway`."""
        return self._no_anycast_gateway(vlan, vrf, self._style(style))

    def vrf_name(self, name):
        """What the switch and its views call the VRF that the snippets make for this name."""
        return name

    def evpn_port(self, name, style=None):
        """What a switched port or port-channel needs, besides its VLANs, to carry them on such a leaf."""
        return ""

    def typed_on(self, switch, snippet):
        """The snippet as someone would type it there, where a VLAN may have another name than the lab gives it."""
        return snippet

    def captured_leaf(self, path, **options):
        """A switch that has the configuration in this file, which is one of `evpn_captures`."""
        return self.switch(config=path.read_text(), **options)

    def _style(self, style):
        if style not in (None, *self.evpn_styles):
            raise ValueError(f"there is no style {style!r}. Use one of: {', '.join(self.evpn_styles)}")
        return style or self.evpn_styles[0]


def _spare(vni):
    return 3000 + vni % 900
