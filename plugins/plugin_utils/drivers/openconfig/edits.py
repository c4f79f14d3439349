"""A plan as the contents of <edit-config>s.

Where an edit is all or nothing, there is one. Elsewhere each leaf may take effect as it comes, so the order is the
safety: there are several edits, and what each may leave half done bears a marker from which the next run can finish it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from ...switch.config import SwitchConfig
from ...switch.plan import Plan
from ..marking import first_description
from .models import Module, changed_leaf, identity, leaf, node
from .mtu import MtuSpelling
from .ports import AGGREGATE, ETHERNET, Settings, SwitchedVlan
from .reminder import LONGEST_DESCRIPTION, reminding, with_reminder

_State = Mapping[str, Settings]  # of the interfaces that change


@dataclass(frozen=True)
class Entry:
    """One entry of a list, with the place of that list."""

    module: Module
    path: str
    xml: str
    instance: str | None = None  # for a VLAN, its network instance


def as_xml(entries: list[Entry]) -> str:
    lists = defaultdict(list)
    for entry in entries:
        lists[entry.module, entry.path, entry.instance].append(entry.xml)
    return "".join(
        node(path, *((leaf("name", instance), node("vlans", *each)) if instance else each), module=module)
        for (module, path, instance), each in lists.items()
    )


def edits(plan: Plan, instance: str, mtu: MtuSpelling, reminded: Collection[str], *, is_atomic: bool) -> list[str]:
    """`reminded` are the interfaces that have the reminder to save, from the first edit on."""
    before = {name: change.before.syntax for name, change in plan.interfaces.items() if change.before}
    after = {name: change.after.syntax for name, change in plan.interfaces.items() if change.after}
    between = () if is_atomic else _safe_steps(plan, before, after)
    others = {name: plan.after.interfaces[name].syntax for name in reminded if name not in plan.interfaces}
    first = _spelt(before | others, reminding(plan.before))
    later = (_spelt({**state, **others}, reminded) for state in (*between, after))
    steps = [_entries(old, new, mtu) for old, new in pairwise([first, *later])]
    created = [
        vlan_entry(vlan, instance, change.after) for vlan, change in plan.vlans.items() if change.after is not None
    ]
    removed = [vlan_entry(vlan, instance, None) for vlan, change in plan.vlans.items() if change.after is None]
    steps = [created, *steps, removed]
    return [as_xml(step) for step in ([[entry for step in steps for entry in step]] if is_atomic else steps) if step]


def removal_of_reminders(config: SwitchConfig, mtu: MtuSpelling) -> str:
    bare = {name: config.interfaces[name].syntax for name in sorted(reminding(config))}
    return as_xml(_entries(_spelt(bare, bare), bare, mtu))


def _spelt(state: _State, reminded: Collection[str]) -> _State:
    return {
        name: replace(each, description=with_reminder(each.description)) if name in reminded else each
        for name, each in state.items()
    }


def _safe_steps(plan: Plan, before: _State, targets: _State) -> Iterator[_State]:
    """Markers come first, ports are shut, members leave, aggregates change, ports change, and ports come up."""
    state = dict(before)
    for name in state.keys() & targets.keys():
        now, target = state[name], targets[name]
        opens = target.enabled > now.enabled
        first = first_description(now.description, target.description, LONGEST_DESCRIPTION, opens=opens)
        state[name] = replace(now, description=first)
    yield dict(state)
    state = {name: replace(now, enabled=now.enabled and targets.get(name, now).enabled) for name, now in state.items()}
    yield dict(state)
    for name, now in state.items():
        if now.aggregate_id and (target := targets[name]).aggregate_id != now.aggregate_id:
            # One that moves to another aggregate waits on the VLANs that it had.
            left = plan.before.interfaces[now.aggregate_id].syntax if target.aggregate_id else target
            state[name] = replace(now, aggregate_id=None, vlans=left.vlans)
    yield dict(state)
    for is_aggregate in (True, False):
        for name, target in targets.items():
            if target.is_aggregate is is_aggregate:
                now = state.get(name, target)
                state[name] = replace(target, description=now.description, enabled=now.enabled)
        yield dict(state)
    yield {name: replace(now, enabled=targets.get(name, now).enabled) for name, now in state.items()}


def _entries(before: _State, after: _State, mtu: MtuSpelling) -> list[Entry]:
    """An aggregate is made before anything refers to it, and removed once nothing does."""
    changes = [(name, before.get(name), after.get(name)) for name in dict.fromkeys([*after, *before])]
    changes = sorted((each for each in changes if each[1] != each[2]), key=lambda each: bool(each[1]))
    kept = [entry for name, old, new in changes if new for entry in interface_entries(name, old, new, mtu)]
    return [*kept, *(entry for name, old, new in changes if old and not new for entry in _removing(name, old))]


def interface_entries(name: str, before: Settings | None, after: Settings, mtu: MtuSpelling) -> Iterator[Entry]:
    old, leaves = before or Settings(), []
    if after.description != old.description:
        leaves.append(changed_leaf("description", "", after.description or None))
    # Every entry must have its type, and a port that nobody has configured may have no entry.
    leaves.append(identity("type", Module.IF_TYPES, AGGREGATE if after.is_aggregate else ETHERNET))
    if after.enabled != old.enabled:
        leaves.append(leaf("enabled", after.enabled))
    if after.mtu != old.mtu:
        leaves.append(changed_leaf("mtu", mtu.leaf(old.mtu), mtu.leaf(after.mtu)))
    layer_2 = _aggregation(old, after) if after.is_aggregate else _ethernet(old, after)
    if len(leaves) > 1 or layer_2 or not before:
        yield Entry(Module.INTERFACES, "interfaces", named_interface(name, leaves, layer_2))
    if after.has_lacp_entry != old.has_lacp_entry:
        lacp = named_interface(name, [leaf("lacp-mode", "ACTIVE")]) if after.has_lacp_entry else _removal(name)
        yield Entry(Module.LACP, "lacp/interfaces", lacp)
    if (after.is_edge, after.has_stp_entry) != (old.is_edge, old.has_stp_entry):
        edge = identity("edge-port", Module.STP_TYPES, "EDGE_ENABLE", None if after.is_edge else "remove")
        yield Entry(
            Module.STP, "stp/interfaces", named_interface(name, [edge]) if after.has_stp_entry else _removal(name)
        )


def _removing(name: str, settings: Settings) -> Iterator[Entry]:
    for module, path, exists in (
        (Module.LACP, "lacp/interfaces", settings.has_lacp_entry),
        (Module.STP, "stp/interfaces", settings.has_stp_entry),
        (Module.LLDP, "lldp/interfaces", settings.has_lldp_entry),
        (Module.INTERFACES, "interfaces", True),
    ):
        if exists:
            yield Entry(module, path, _removal(name))


def _aggregation(before: Settings, after: Settings) -> str:
    old, new = (each.lag_type and each.lag_type.upper() for each in (before, after))
    lag_type = changed_leaf("lag-type", old, new)
    parts = [node("config", lag_type)] if after.lag_type is not before.lag_type else []
    parts += _switched_vlan(before.vlans, after.vlans)
    return node("aggregation", *parts, module=Module.AGGREGATE) if parts else ""


def _ethernet(before: Settings, after: Settings) -> str:
    """A port has its own VLANs before it leaves an aggregate, and gives them up only once it has joined one."""
    parts = _switched_vlan(before.vlans, after.vlans)
    if after.aggregate_id != before.aggregate_id:
        membership = node(
            "config", changed_leaf("aggregate-id", before.aggregate_id, after.aggregate_id, Module.AGGREGATE)
        )
        parts = [membership, *parts] if after.aggregate_id else [*parts, membership]
    return node("ethernet", *parts, module=Module.ETHERNET) if parts else ""


def _switched_vlan(before: SwitchedVlan, after: SwitchedVlan) -> list[str]:
    """The mode comes last, since a trunk without its list carries every VLAN."""
    if after == before and (before.was_absent or not after.was_absent):
        return []
    if after == SwitchedVlan():
        return [node("switched-vlan", module=Module.VLAN, operation="remove")]
    leaves = [leaf("trunk-vlans", span) for span in after.trunk_values]
    if after.untagged:
        leaves.append(leaf("native-vlan" if after.is_trunk else "access-vlan", after.untagged))
    leaves.append(leaf("interface-mode", "TRUNK" if after.is_trunk else "ACCESS"))
    return [node("switched-vlan/config", *leaves, module=Module.VLAN, operation="replace")]


def vlan_entry(vlan: int, instance: str, name: str | None) -> Entry:
    """A name of None removes it."""
    key = leaf("vlan-id", vlan)
    config = node("config", key, leaf("name", name) if name else "")
    xml = node("vlan", key, operation="remove") if name is None else node("vlan", key, config)
    return Entry(Module.INSTANCE, "network-instances/network-instance", xml, instance)


def named_interface(name: str, leaves: list[str], more: str = "") -> str:
    return node("interface", leaf("name", name), node("config", leaf("name", name), *leaves), more)


def _removal(name: str) -> str:
    return node("interface", leaf("name", name), operation="remove")
