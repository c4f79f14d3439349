"""`rackwire_tenants`: whose each VLAN is, and who has a VRF."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from ..base import key_table
from ..base.entries import optional, parse_name
from ..base.problems import BadValue, about, quoted
from ..base.values import as_mapping, as_text, is_blank, parse_names, required
from ..model.overlay import VrfClaim, parse_target, parse_vni
from ..model.vlans import DEFAULT_VLAN, Vlans, parse_vlan, parse_vlans

# A switch's own tables, in any family's words.
_RESERVED_VRF = re.compile("all|default|global|management|master|mgmt(_.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Tenant:
    name: str
    lessees: frozenset[str]  # as Ironic has them in a node's `lessee`, or else its `owner`
    vlans: Vlans = frozenset()
    vrf: VrfClaim | None = None


Tenants = Mapping[str, Tenant]


def parse_tenants(value: object) -> Tenants:
    tenants = {}
    for name, given in as_mapping(value).items():
        with about(f"tenant {quoted(name)}"):
            keys = {} if is_blank(given) else as_mapping(given, key_table.TENANT)
            tenants[parse_name(name)] = _tenant(parse_name(name), keys)
    _require_unshared(tenants, "the lessee", lambda each: each.lessees)
    _require_unshared(tenants, "VLAN", lambda each: each.vlans | ({each.vrf.vlan} if each.vrf else set()))
    _require_unshared(tenants, "VNI", lambda each: [each.vrf.vni] if each.vrf else [])
    _require_unshared(tenants, "the VRF", lambda each: [each.vrf.name.lower()] if each.vrf else [])
    return tenants


def _tenant(name: str, keys: Mapping[str, object]) -> Tenant:
    vlans = optional(keys, "vlans", parse_vlans, frozenset[int]())
    vrf = optional(keys, "vrf", lambda value: _vrf(name, as_mapping(value, key_table.VRF)), None)
    if DEFAULT_VLAN in vlans or (vrf and vrf.vlan == DEFAULT_VLAN):
        raise BadValue(f"it has VLAN {DEFAULT_VLAN}, and every unused port is on that", "Use other VLANs.")
    if vrf and vrf.vlan in vlans:
        raise BadValue(f"VLAN {vrf.vlan} is both its servers' and its VRF's", "Give the VRF a VLAN outside `vlans`.")
    if not (lessees := optional(keys, "lessees", parse_names, frozenset({name})) - {""}):
        raise BadValue("it has no lessees", "List some, or remove the key to use its name.")
    return Tenant(name, lessees, vlans, vrf)


def _vrf(tenant: str, keys: Mapping[str, object]) -> VrfClaim:
    name = optional(keys, "name", as_text, tenant)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", name) or _RESERVED_VRF.fullmatch(name):
        hint = "Give it a `name` of up to 32 letters, digits, dashes and underscores, that no switch uses for itself."
        raise BadValue(f"{quoted(name)} cannot name a VRF", hint)
    return VrfClaim(
        name=name,
        vni=parse_vni(required(keys, "vni", "Give it the VNI by which the leaves route for it: {vni: 50001}")),
        target=optional(keys, "route_target", parse_target, None),
        vlan=optional(keys, "vlan", parse_vlan, None),
    )


def _require_unshared(tenants: Tenants, what: str, of: Callable[[Tenant], Iterable[Hashable]]) -> None:
    holders: dict[Hashable, str] = {}
    for tenant in tenants.values():
        for each in sorted(filter(None, of(tenant)), key=str):
            if (other := holders.setdefault(each, tenant.name)) != tenant.name:
                raise BadValue(f"tenants {other} and {tenant.name} both have {what} {each}", "Give it to one of them.")
