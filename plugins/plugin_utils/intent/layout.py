"""A profile laid over one node: its segments, and which of its ports carry which networks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..base.codes import Code
from ..base.problems import Refusal, about, quoted
from ..model.fleet import Node, Port, Portgroup
from ..model.port_classes import PortClass
from ..model.routing import Routing
from ..model.switchport import Mode, Switchport
from ..model.translation import translation_of
from ..model.vlans import DEFAULT_VLAN
from ..networks.design import Design
from ..networks.local import LocalNetwork, local_network
from ..networks.profiles import BOND, PXE, Profile, ProfileLink
from ..networks.selectors import Selector
from ..networks.stored import Stored
from .directory import Directory
from .placement import place_links
from .port_classes import port_views

DEFAULT_MTU = 1500


@dataclass(frozen=True)
class Trunk:
    """A port or a bond, with its untagged network and its subports."""

    link: ProfileLink
    ports: tuple[Port, ...]
    portgroup: Portgroup | None
    untagged: LocalNetwork | None
    subports: tuple[LocalNetwork, ...]

    @property
    def local_networks(self) -> tuple[LocalNetwork, ...]:
        return (self.untagged, *self.subports) if self.untagged else self.subports

    @property
    def rail(self) -> LocalNetwork | None:
        return self.untagged if self.untagged and self.untagged.network.is_routed else None

    @property
    def mtu(self) -> int | None:
        """The link's own MTU, else the largest of its networks', or None if none of them has one."""
        stated = [attachment.mtu for attachment in self.link.attachments]
        return self.link.mtu or (max(mtu or DEFAULT_MTU for mtu in stated) if any(stated) else None)

    @property
    def switchport(self) -> Switchport:
        if self.rail:
            return Switchport(mtu=self.mtu, routing=Routing())
        tagged = frozenset(local.vlan for local in self.subports if local.vlan)
        translation = translation_of((local.tag, local.vlan) for local in self.subports if local.tag and local.vlan)
        if not self.untagged:
            return Switchport(Mode.TRUNK, None, tagged, self.mtu, is_all_tagged=True, translation=translation)
        mode = Mode.TRUNK if tagged else Mode.ACCESS
        return Switchport(mode, self.untagged.vlan, tagged, self.mtu, translation=translation)


@dataclass(frozen=True)
class Layout:
    profile: Profile
    segment: str | None  # the one that stands for the node; each link has its own
    trunks: tuple[Trunk, ...]

    @property
    def local_networks(self) -> list[LocalNetwork]:
        return [local for trunk in self.trunks for local in trunk.local_networks]


def profile_of(node: Node, design: Design) -> Profile | None:
    record = {**node.record, "tenant": _tenant_for_selectors(node, design)} if design.profiles else {}
    for profile in design.profiles:
        with about(f"profile {profile.name}: match"):
            if not profile.match or profile.match.matches(record):
                return profile
    return None


def _tenant_for_selectors(node: Node, design: Design) -> str | None:
    """A lessee that no tenant lists stands for itself, but must not pass for the tenant that has its spelling."""
    lessee = node.lessee_or_owner
    return design.tenant_of(lessee) or (f"(unlisted) {lessee}" if lessee in design.tenants else lessee)


def _require_own_tenant(node: Node, profile: Profile, design: Design) -> None:
    lessee = node.lessee_or_owner
    if not profile.tenant or profile.tenant == (own := design.tenant_of(lessee)):
        return
    names = (each.network for link in profile.links for each in link.attachments)
    network = next(name for name in names if design.networks[name].tenant)
    unlisted = f"no tenant lists its lessee or owner {quoted(lessee)}" if lessee else "the node has no lessee or owner"
    raise Refusal(
        Code.ANOTHER_TENANTS_NETWORK,
        f"network {network} is tenant {profile.tenant}'s, but " + (f"the node is {own}'s" if own else unlisted),
        f"Correct the node's lessee, or add tenant == '{profile.tenant}' to the profile's match.",
    )


def lay_out(node: Node, profile: Profile, design: Design, directory: Directory, stored: Stored) -> Layout:
    _require_own_tenant(node, profile, design)
    chosen = [(link, *_link_ports(node, link)) for link in profile.links]
    users: dict[str, ProfileLink] = {}
    for link, ports, _ in chosen:
        if (other := users.setdefault(ports[0].uuid, link)) is not link:
            message = f"links {other} and {link} both select port {ports[0].address}"
            raise Refusal(Code.PROFILE_MISMATCH, message, "A port has one untagged network: make the other a subport.")
    placement = place_links(profile, [(link, ports) for link, ports, _ in chosen], design, directory, stored)
    trunks = []
    for (link, ports, portgroup), segment in zip(chosen, placement.segments, strict=True):
        untagged = local_network(link.untagged, design.networks, segment, ports[0].uuid) if link.untagged else None
        subports = tuple(local_network(subport, design.networks, segment) for subport in link.subports)
        if portgroup and untagged and untagged.network.is_routed:
            message = f"link {link} is the bond {portgroup.name}, and network {untagged.name} has `routed: true`"
            raise Refusal(Code.PROFILE_MISMATCH, message, "A rail is a single port: take it out of the portgroup.")
        trunks.append(Trunk(link, ports, portgroup, untagged, subports))
    _check_tags([trunk for trunk in trunks if not trunk.rail])
    return Layout(profile, placement.main, tuple(trunks))


def require_no_link_fixed(node: Node, profile: Profile, design: Design, classes: Mapping[str, PortClass]) -> None:
    """Name the class that has made no NIC of the only ports that a link selects. `node` has its fixed ports too."""
    fixed = {uuid: each.name for uuid, each in classes.items() if each.network}
    for link in profile.links if fixed else ():
        ports = _selected(node, link.ports) if isinstance(link.ports, Selector) else []
        if ports and all(port.uuid in fixed for port in ports):
            # Until it is inspected, a node may have only its BMC, which a wide selector picks.
            is_rail = design.networks[link.attachments[0].network].is_routed
            raise Refusal(
                Code.CLASS_MISMATCH if is_rail else Code.NODE_NOT_READY,
                f"link {link} selects only port {ports[0].address}, "
                f"which is no NIC, because class {fixed[ports[0].uuid]} gives it a `network`",
                "If it is a NIC, narrow that class's `match`, or leave the class only its lines.",
            )


def _link_ports(node: Node, link: ProfileLink) -> tuple[tuple[Port, ...], Portgroup | None]:
    """The ports that a profile's link selects, and their portgroup. One member stands for the whole bond."""
    if isinstance(link.ports, Selector):
        ports = _selected(node, link.ports)
    elif link.ports == BOND:
        ports = [port for port in node.ports if port.portgroup]
    else:
        # Ironic's default is pxe_enabled, so bond members and spare ports often have it too.
        ports = [port for port in node.ports if port.pxe_enabled]
        ports = [port for port in ports if port.link] or ports
        ports = [port for port in ports if not port.portgroup] or ports
    if not ports:
        hints = {BOND: "Create its portgroup, and put its ports in it.", PXE: "Set pxe_enabled on one."}
        raise Refusal(
            Code.NODE_NOT_READY, f"link {link} selects none of its ports", hints.get(str(link), "Check the expression.")
        )
    if len({port.portgroup or port.uuid for port in ports}) > 1:
        raise Refusal(
            Code.NODE_NOT_READY,
            f"link {link} selects ports that are not one bond: {', '.join(port.address for port in ports)}",
            "Put them in one portgroup, or select one with an expression such as portgroup.name == 'data'.",
        )
    portgroup = next((group for group in node.portgroups if group.uuid == ports[0].portgroup), None)
    return tuple(node.members(portgroup) if portgroup else ports), portgroup


def _selected(node: Node, selector: Selector) -> list[Port]:
    """The ports that an expression selects. It either picks from the list of ports, or is a test of each."""
    views, found = port_views(node), None
    with suppress(Refusal):
        found = selector.search(views)
    if not isinstance(found, list | Mapping):
        return [port for port, view in zip(node.ports, views, strict=True) if selector.matches(view)]
    picked = found if isinstance(found, list) else [found]
    # Whole ports, or their UUIDs, MACs or names.
    keys = [each.get("uuid") if isinstance(each, Mapping) else each for each in picked if each]
    return [port for port in node.ports if any(key in (port.uuid, port.address, port.record["name"]) for key in keys)]


def _check_tags(trunks: Sequence[Trunk]) -> None:
    users = {trunk.untagged.vlan or DEFAULT_VLAN: trunk.untagged.name for trunk in trunks if trunk.untagged}
    for local in (local for trunk in trunks for local in trunk.subports):
        if not local.vlan:
            raise Refusal(
                Code.PROFILE_MISMATCH,
                f"subport {local.name} cannot be tagged: its subnet has no vlan",
                "Set the subnet's vlan.",
            )
        if (other := users.setdefault(local.vlan, local.name)) != local.name:
            raise Refusal(
                Code.PROFILE_MISMATCH,
                f"networks {other} and {local.name} both use VLAN {local.vlan}",
                "Give each its own VLAN.",
            )
    for trunk in trunks:
        _require_unique_tags(trunk)


def _require_unique_tags(trunk: Trunk) -> None:
    """A subport without a segmentation_id has its VLAN for a tag, so only the node's segment shows a clash."""
    users: dict[int | None, str] = {}
    for local in trunk.subports:
        if trunk.untagged and local.tag == (trunk.untagged.vlan or DEFAULT_VLAN):
            message = f"subport {local.name} has tag {local.tag}, which is the native VLAN, of {trunk.untagged.name}"
            raise Refusal(Code.PROFILE_MISMATCH, message, "Give it another segmentation_id.")
        if (other := users.setdefault(local.tag, local.name)) != local.name:
            message = f"subports {other} and {local.name} both have tag {local.tag}"
            raise Refusal(Code.PROFILE_MISMATCH, message, "Give one of them another segmentation_id.")
