"""A plan to IOS configuration lines.

Every line takes effect at once, so the order is the safety. After any line, no port is on a VLAN that it has neither
before nor after, and whatever is half changed already bears our marker, so that the next run can finish it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...model.marker import is_marked
from ...model.vlans import ALL_VLANS, DEFAULT_VLAN, spans
from ..plan import Plan
from .stanza import ALLOWED, CHANNEL, Stanza, allowed_lines, description_line, portfast_line, vlan_lists
from .svi import removal, update

# Makes a port-channel layer 2. Models that can only switch do not know the command, and do not need it.
SWITCHPORT = "switchport"

_LIST_WIDTH = 200  # a line may have about 250 characters
_RANGES_PER_LINE = 5
_PROPAGATED = ("access_vlan", "encapsulation", "native_vlan", "mode", "nonegotiate", "mtu", "shutdown")

_Blocks = dict[str, list[str]]


def render(plan: Plan, *, edge_keyword: bool) -> list[str]:
    stages = _Stages()
    deleted = []
    for name, change in plan.interfaces.items():
        if not change.after:
            deleted.append(f"no interface {name}")
            continue
        after: Stanza = change.after.syntax
        before: Stanza = change.before.syntax if change.before else Stanza(routed=True)
        if not change.after.is_channel:
            before, must_leave = _as_member(before, after, plan)
            stages.leaving[name] = ["no channel-group"] * must_leave
        settings = list(_settings(before, after, edge_keyword))
        described = [description_line(after.description)] if before.description != after.description else []
        # A port that is shut with a marker that does not say so would be taken for shut by someone else.
        marker_last = not is_marked(after.description) or (before.shutdown and not after.shutdown)
        if change.after.is_channel:
            stages.channels[name] = settings + described if marker_last else described + settings
        else:
            (stages.late if marker_last else stages.early)[name] = described
            stages.ports[name] = settings
    created = {vlan for vlan, change in plan.vlans.items() if change.after}
    return [
        *(line for vlans in vlan_lists(created, _LIST_WIDTH) for line in (f"vlan {vlans}", "exit")),
        *stages.lines(),
        *deleted,
        *_gateways(plan),
        *(f"no vlan {vlans}" for vlans in vlan_lists(plan.vlans.keys() - created, _LIST_WIDTH)),
    ]


def _gateways(plan: Plan) -> Iterator[str]:
    """Removals first: another VLAN may be taking over their addresses."""
    changes = plan.gateways.values()
    yield from (line for change in changes if change.before and not change.after for line in removal(change.before))
    yield from (f"{option} {change.after}" for option, change in plan.options.items() if change.after)
    yield from (line for change in changes if change.after for line in update(change.before, change.after))
    yield from (f"no {option} {change.before}" for option, change in plan.options.items() if not change.after)


@dataclass
class _Stages:
    """Lines by interface."""

    leaving: _Blocks = field(default_factory=dict)
    channels: _Blocks = field(default_factory=dict)
    early: _Blocks = field(default_factory=dict)  # descriptions that go before a port's settings
    ports: _Blocks = field(default_factory=dict)
    late: _Blocks = field(default_factory=dict)

    def lines(self) -> list[str]:
        """Ports that take the same lines share an `interface range`: a real switch is slow for each command."""
        ranges = {heading: lines for heading, lines in _shared(self.ports).items() if heading not in self.ports}
        late = dict(self.late)
        own = {
            name: self.early.get(name, []) + ([] if lines in ranges.values() else lines + late.pop(name, []))
            for name, lines in self.ports.items()
        }
        return [line for stage in (_shared(self.leaving), self.channels, own, ranges, late) for line in _stage(stage)]


def _stage(blocks: _Blocks) -> list[str]:
    lines = [line for heading, body in blocks.items() if body for line in (f"interface {heading}", *body)]
    return [*lines, "exit"] if lines else []


def _shared(blocks: _Blocks) -> dict[str, list[str]]:
    """Keyed by what follows `interface`: a name, or a range."""
    groups = defaultdict(list)
    for name, lines in blocks.items():
        groups[tuple(lines)].append(name)
    return {
        heading: list(lines)
        for lines, names in groups.items()
        for heading in (_ranges(names) if len(names) > 1 else names)
        if lines
    }


def _ranges(names: list[str]) -> list[str]:
    numbers = defaultdict(list)
    for name in names:
        stem = name.rstrip("0123456789")
        numbers[stem].append(int(name.removeprefix(stem)))
    parts = [stem + span.replace("-", " - ") for stem, taken in numbers.items() for span in spans(taken)]
    return ["range " + " , ".join(parts[at : at + _RANGES_PER_LINE]) for at in range(0, len(parts), _RANGES_PER_LINE)]


def _as_member(before: Stanza, after: Stanza, plan: Plan) -> tuple[Stanza, bool]:
    """The port once the earlier stages have run, and whether it leaves its group in the first of them."""
    if not before.group:
        return before, False
    left = replace(before, group=None, group_mode=None)
    if (before.group, before.group_mode) != (after.group, after.group_mode):
        return left, True
    channel = plan.interfaces.get(f"{CHANNEL}{before.group}")
    if channel and channel.before and channel.after:
        old, new = channel.before.syntax, channel.after.syntax
        repeated = {name: getattr(new, name) for name in _PROPAGATED if getattr(old, name) != getattr(new, name)}
        if _edits_list(old, new):
            repeated["allowed"] = (before.allowed | (new.allowed - old.allowed)) - (old.allowed - new.allowed)
        elif old.allowed != new.allowed:
            repeated["allowed"] = new.allowed
        before = replace(before, **repeated)
    # A member refuses an MTU of its own.
    return (before, False) if before.mtu == after.mtu else (left, True)


def _settings(before: Stanza, after: Stanza, edge_keyword: bool) -> Iterator[str]:
    def setting(name: str, command: str, default: object = None) -> list[str]:
        value = getattr(after, name)
        if value == getattr(before, name):
            return []
        return [f"no {command}" if value == default else command if value is True else f"{command} {value}"]

    shutdown = setting("shutdown", "shutdown", False)
    encapsulation = setting("encapsulation", "switchport trunk encapsulation")
    nonegotiate = setting("nonegotiate", "switchport nonegotiate", False)
    access = setting("access_vlan", "switchport access vlan", DEFAULT_VLAN)
    native = setting("native_vlan", "switchport trunk native vlan", DEFAULT_VLAN)
    adding, removing = _allowed(before, after)
    trunk = [*adding, *native, *removing]

    yield from shutdown if after.shutdown else []
    yield from [SWITCHPORT] if before.routed and not after.routed else []
    yield from nonegotiate if before.nonegotiate else []
    yield from encapsulation if after.encapsulation else []
    if before.portfast != after.portfast:
        yield (
            portfast_line(after.portfast, edge_keyword=edge_keyword) if after.portfast else "no spanning-tree portfast"
        )
    # The new mode's VLANs go in before it does, and the old mode's go only once it has.
    yield from trunk if after.mode == "trunk" else access
    yield from setting("mode", "switchport mode")
    yield from access if after.mode == "trunk" else trunk
    yield from encapsulation if not after.encapsulation else []
    yield from nonegotiate if after.nonegotiate else []
    yield from setting("mtu", "mtu")
    if after.group and not before.group:
        yield f"channel-group {after.group} mode {after.group_mode}"
    yield from shutdown if not after.shutdown else []


def _edits_list(before: Stanza, after: Stanza) -> bool:
    """A live trunk's list is edited, never replaced, so that the VLANs that stay are not interrupted."""
    fits_one_line = before.allowed == ALL_VLANS and len(vlan_lists(after.allowed, _LIST_WIDTH)) <= 1
    return before.mode == after.mode == "trunk" and after.allowed != ALL_VLANS and not fits_one_line


def _allowed(before: Stanza, after: Stanza) -> tuple[list[str], list[str]]:
    """The lines that go before the native VLAN changes, and those that go after."""
    if before.allowed == after.allowed:
        return [], []
    if not _edits_list(before, after):
        return [f"no {ALLOWED}"] if after.allowed == ALL_VLANS else allowed_lines(after.allowed, _LIST_WIDTH), []
    return (
        [f"{ALLOWED} add {vlans}" for vlans in vlan_lists(after.allowed - before.allowed, _LIST_WIDTH)],
        [f"{ALLOWED} remove {vlans}" for vlans in vlan_lists(before.allowed - after.allowed, _LIST_WIDTH)],
    )
