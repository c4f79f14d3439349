"""What joins a VLAN or a rail to other leaves: VNIs, and their route targets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..config import Interface, SwitchConfig
from ..overlay import Vni, Vrf


@dataclass(frozen=True)
class Reach:
    """A VNI, or else one of its targets. Two networks that have either in common may become one."""

    name: str  # of the mapping or the VRF
    vni: int
    is_routed: bool
    target: str | None = None

    @property
    def number(self) -> str:
        return self.target or str(self.vni)

    def __str__(self) -> str:
        if self.target:
            return f"the route target {self.target}"
        return f"the VRF of VNI {self.vni}" if self.is_routed else f"VNI {self.vni}"


def reached(config: SwitchConfig, fabric: str, tenant_of_vni: Callable[[int], str | None]) -> dict[int, list[Reach]]:
    """By VLAN. A VRF that is no tenant's is the network team's way to join networks, and does not count."""
    found = {vlan: list(reach_of(each)) for vlan, each in config.vnis.items() if each.vni}
    for vlan, gateway in config.gateways.items():
        if routed := _through_vrf(config, gateway.vrf, fabric, tenant_of_vni):
            found.setdefault(vlan, []).extend(routed)
    return found


def reached_by_rail(
    config: SwitchConfig, port: Interface, fabric: str, tenant_of_vni: Callable[[int], str | None]
) -> list[Reach]:
    return _through_vrf(config, port.routing.vrf, fabric, tenant_of_vni) if port.routing else []


def reach_of(extension: Vni | Vrf) -> Iterator[Reach]:
    """A target that it only imports or only exports is a leak that the network team has chosen."""
    if not (vni := extension.vni):
        return
    is_routed = isinstance(extension, Vrf)
    yield Reach(extension.name, vni, is_routed)
    if isinstance(extension, Vrf) or not extension.is_bundled:
        yield from (
            Reach(extension.name, vni, is_routed, each) for each in sorted(extension.imports & extension.exports)
        )


def _through_vrf(
    config: SwitchConfig, name: str | None, fabric: str, tenant_of_vni: Callable[[int], str | None]
) -> list[Reach]:
    vrf = config.vrfs.get(name or "")
    return list(reach_of(vrf)) if vrf and vrf.vni and (vrf.made_by == fabric or tenant_of_vni(vrf.vni)) else []
