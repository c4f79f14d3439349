"""Profiles: which networks a kind of node gets, and on which link."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..base import key_table
from ..base.codes import Code
from ..base.entries import each_of, named, optional, parse_name
from ..base.problems import Problem, Refusal, about, choose_from, collecting, quoted
from ..base.values import as_choice, as_list, as_mapping, as_text, is_blank, required
from ..model.mac import parse_mac
from ..model.switchport import means_no_native_vlan, parse_mtu
from ..model.vlans import parse_vlan
from .conflicts import overlaps
from .selectors import Selector, parse_selector
from .subnets import Networks

BOND, PXE = "bond", "pxe"
_T = TypeVar("_T")


@dataclass(frozen=True)
class Attachment:
    """One network on a link: the untagged one, or a subport."""

    network: str
    device_owner: str | None = None
    subnets: frozenset[str] = frozenset()  # asked for by name; those on the node's segment count
    mtu: int | None = None  # its own, else its network's
    segmentation_id: int | None = None
    mac: str | None = None


@dataclass(frozen=True)
class ProfileLink:
    ports: str | Selector  # BOND, PXE or an expression
    untagged: Attachment | None
    subports: tuple[Attachment, ...] = ()
    mtu: int | None = None
    ovs_bridge: str | None = None

    @property
    def attachments(self) -> tuple[Attachment, ...]:
        return (self.untagged, *self.subports) if self.untagged else self.subports

    def __str__(self) -> str:
        return self.ports if isinstance(self.ports, str) else quoted(self.ports.text)


@dataclass(frozen=True)
class Profile:
    name: str
    links: tuple[ProfileLink, ...]
    match: Selector | None = None  # None is every node
    segments: tuple[str, ...] = ()  # if any, its nodes must be on one of these
    default_route: tuple[str, ...] = ()  # networks; for each IP version, the first that has a gateway
    tenant: str | None = None  # whose networks it has, beside any without a tenant


def parse_profiles(value: object, networks: Networks, problems: list[Problem]) -> tuple[Profile, ...]:
    profiles = []
    for name, entry in named(value, key_table.PROFILE, "profile").items():
        with collecting(problems), about(f"rackwire_profiles: profile {name}"):
            profiles.append(_profile(name, entry, networks))
    return tuple(profiles)


def parse_request(value: object, networks: Networks) -> Attachment:
    """Read a network that is asked for outside any profile."""
    keys = as_mapping(value, key_table.ATTACHMENT) if isinstance(value, Mapping) else {"network": value}
    return _attachment(keys, networks)


def _profile(name: str, entry: Mapping[str, Any], networks: Networks) -> Profile:
    links = []
    for number, link in enumerate(as_list(entry.get("links")), 1):
        with about(f"link {number}"):
            links.append(_link(as_mapping(link, key_table.LINK), networks))
    if not links:
        raise Refusal(Code.INVALID_PROFILE, "it has no links", "Add one, such as {link: pxe, network: ctlplane}.")
    used = [attachment.network for link in links for attachment in link.attachments]
    if twice := _repeated(name for name in used if not networks[name].is_routed):
        raise Refusal(
            Code.INVALID_PROFILE, f"it has network {twice} twice", "A node has one interface on each network: keep one."
        )
    if bridge := _repeated(link.ovs_bridge for link in links):
        raise Refusal(
            Code.INVALID_PROFILE, f"two links have the ovs_bridge {bridge}", "That would be a loop: give each its own."
        )
    default_route = optional(entry, "default_route", each_of(as_text), ())
    for network in default_route:
        if network not in used:
            raise Refusal(
                Code.INVALID_PROFILE,
                f"default_route: {quoted(network)} is not one of its networks",
                choose_from(network, used),
            )
    match = optional(entry, "match", parse_selector, None)
    segments = optional(entry, "segment", each_of(as_text), ())
    return Profile(name, tuple(links), match, segments, default_route, sole_tenant(used, networks))


def sole_tenant(names: Iterable[str], networks: Networks) -> str | None:
    """The tenant of the networks that one host is to have. Refuses those that no host can have together."""
    used = [networks[name] for name in dict.fromkeys(names)]
    by_tenant = {network.tenant: network.name for network in used if network.tenant}
    if len(by_tenant) > 1:
        listed = " and ".join(f"network {network} of tenant {tenant}" for tenant, network in by_tenant.items())
        raise Refusal(Code.INVALID_PROFILE, f"it has {listed}", "That would join the tenants: keep one's networks.")
    # Networks without a tenant never overlap each other.
    if by_tenant and (overlap := next(overlaps(used), None)):
        hint = "A host has one routing table: drop one of the networks, or give it another prefix."
        raise Refusal(Code.INVALID_PROFILE, f"its {overlap}", hint)
    return next(iter(by_tenant), None)


def _link(keys: Mapping[str, Any], networks: Networks) -> ProfileLink:
    ports = as_text(required(keys, "link", "Set it to bond, pxe, or a JMESPath expression over the node's ports."))
    link = ProfileLink(
        ports=ports.lower() if ports.lower() in (BOND, PXE) else parse_selector(ports),
        untagged=_untagged(keys, networks),
        subports=optional(keys, "subports", each_of(lambda value: _subport(value, networks)), ()),
        mtu=optional(keys, "mtu", parse_mtu, None),
        ovs_bridge=optional(keys, "ovs_bridge", _bridge, None),
    )
    _check_rail(link, networks)
    if tag := _repeated(subport.segmentation_id for subport in link.subports):
        raise Refusal(Code.INVALID_PROFILE, f"two subports have segmentation_id {tag}", "Give each its own.")
    for each in link.attachments:
        if link.mtu and each.mtu and each.mtu > link.mtu:
            message = f"network {each.network} has MTU {each.mtu}, above the link's {link.mtu}"
            raise Refusal(Code.INVALID_PROFILE, message, "Raise the link's mtu, or remove it to take the largest.")
    return link


def _check_rail(link: ProfileLink, networks: Networks) -> None:
    """A rail is one NIC with one network."""
    for name in (each.network for each in link.attachments if networks[each.network].is_routed):
        faults = {"subports": link.subports, "an ovs_bridge": link.ovs_bridge, "a bond": link.ports == BOND}
        if what := next((what for what, found in faults.items() if found), None):
            message = f"network {name} has `routed: true`, so its link cannot have {what}"
            raise Refusal(Code.INVALID_PROFILE, message, "Give it a link of its own, which selects a single port.")


def _untagged(keys: Mapping[str, Any], networks: Networks) -> Attachment | None:
    """A link's own network. To have none must be said, so that a forgotten line cuts nobody off."""
    if is_blank(keys.get("native_vlan")):
        if is_blank(keys.get("network")) and keys.get("subports"):
            hint = "Name its untagged network or, if all of its networks are tagged, add native_vlan: none."
            raise Refusal(Code.INVALID_PROFILE, "it has no network", hint)
        return _attachment({**keys, "mtu": None}, networks)
    if not means_no_native_vlan(keys["native_vlan"]):
        message = f"native_vlan is {quoted(keys['native_vlan'])}, but here it can only be none"
        raise Refusal(Code.INVALID_PROFILE, message, "Remove it: a link's untagged VLAN is that of its network.")
    if stray := [key for key in ("network", "device_owner", "subnet") if not is_blank(keys.get(key))]:
        message = f"it has native_vlan none, and also the {stray[0]} of an untagged network"
        raise Refusal(Code.INVALID_PROFILE, message, "Move that to a subport, or remove native_vlan.")
    if not as_list(keys.get("subports")):
        message = "it has native_vlan none and no subports, so it would carry nothing"
        raise Refusal(Code.INVALID_PROFILE, message, "List its tagged networks under subports.")
    return None


def _subport(value: object, networks: Networks) -> Attachment:
    if isinstance(value, Mapping) and "subports" in value:
        raise Refusal(
            Code.INVALID_PROFILE, "a subport has subports", "Trunks do not nest: list them all under the link."
        )
    keys = as_mapping(value, key_table.SUBPORT) if isinstance(value, Mapping) else {"network": value}
    with about(f"subport {quoted(keys['network'])}" if keys.get("network") else "a subport"):
        kind = optional(keys, "segmentation_type", lambda text: as_choice(text, ("vlan", "inherit"), "type"), None)
        # As in Neutron, inherit ignores an ID.
        return _attachment({**keys, "segmentation_id": None} if kind == "inherit" else keys, networks)


def _attachment(keys: Mapping[str, Any], networks: Networks) -> Attachment:
    name = as_text(required(keys, "network", "Name one of rackwire_networks."))
    if name not in networks:
        hint = choose_from(name, networks) if networks else "Set rackwire_networks."
        raise Refusal(Code.INVALID_PROFILE, f"there is no network {quoted(name)}", hint)
    subnets = optional(keys, "subnet", each_of(parse_name), ())
    known = [subnet.name for subnet in networks[name].subnets]
    for subnet in subnets:
        if subnet not in known:
            raise Refusal(Code.INVALID_PROFILE, f"network {name} has no subnet {subnet}", choose_from(subnet, known))
    return Attachment(
        network=name,
        device_owner=optional(keys, "device_owner", as_text, None),
        subnets=frozenset(subnets),
        mtu=optional(keys, "mtu", parse_mtu, networks[name].mtu),
        segmentation_id=optional(keys, "segmentation_id", parse_vlan, None),
        mac=optional(keys, "mac_address", parse_mac, None),
    )


def _bridge(value: object) -> str:
    name = as_text(value)
    if not re.fullmatch(r"(?!(nic|bond|vlan)[0-9]+$)[A-Za-z][\w-]{0,14}", name, re.ASCII):
        raise Refusal(
            Code.INVALID_PROFILE,
            f"{quoted(value)} cannot name a bridge",
            "Use up to 15 letters, digits and dashes, as in br-ex.",
        )
    return name


def _repeated(values: Iterable[_T]) -> _T | None:
    return next((value for value, count in Counter(values).items() if value and count > 1), None)
