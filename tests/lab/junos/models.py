"""What differs between the models, apart from their schemas.

Juniper's "Understanding Aggregated Ethernet Interfaces and LACP" gives an EX4550 111 aggregates of 8 members.
Unverified: the QFX's limits on aggregates.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    els: bool
    product: str
    release: str
    management: str
    gateway: str  # the interface whose units route VLANs
    aggregates: int
    factory: str

    @property
    def filters_vxlan_egress(self):
        """Juniper's "Firewall Filter Match Conditions and Actions" for QFX switches, of March 2025, names these."""
        return not self.product.startswith(("qfx5100", "qfx5110", "qfx5120", "qfx5200"))

    def ports(self, members):
        kinds = ["xe"] * 48 + ["et"] * 4
        return [f"{kind}-{member}/0/{number}" for member in range(members) for number, kind in enumerate(kinds)]

    def namespace(self, module):
        return f"http://xml.juniper.net/junos/{self.release.partition('.')[0]}.{self.release[3]}R0/{module}"


MODELS = {
    "junos-els": Model(
        els=True,
        product="qfx5100-48s-6q",
        release="21.4R3.15",
        management="em0",
        gateway="irb",
        aggregates=1000,
        factory="set vlans default vlan-id 1\nset forwarding-options storm-control-profiles default all",
    ),
    # Its VLAN `default` has no tag, and is not in the configuration.
    "junos-legacy": Model(
        els=False,
        product="ex4550-32f",
        release="12.3R12.4",
        management="me0",
        gateway="vlan",
        aggregates=111,
        factory="",
    ),
}
