"""What a run did, or would do, to one switch."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..base.codes import Code
from ..base.problems import Problem
from ..model.marker import Kind
from ..model.pairs import PairSide
from ..model.port_states import PortState
from ..model.portnames import NameIndex, PortNaming
from ..model.routing import Routing
from ..model.states import State, differences
from ..model.strangers import FarEnd
from .config import Gateway, Interface
from .driver import Dialect
from .kinds import KINDS
from .overlay import Extension
from .plan import Plan
from .resolve.resolve import Resolution
from .states import other_differences, state_of
from .transaction import Outcome

_REST = "global"
_Side = Interface | Gateway | Extension | None
# The time of a staging, and a marker's revision, differ between the review and the run.
_TIMES = re.compile(r"(?:(?<= staged=)|(?<= rev=))[0-9a-f]+")


@dataclass(frozen=True)
class Diff:
    subject: str  # the name of an interface, a VNI or a VRF; or "global"
    node: str | None
    purpose: str
    before: str
    after: str
    old: State | None = None  # None where it does not exist, and for "global"
    new: State | None = None
    what: str = ""  # the change in a few words
    unmodelled: tuple[str, ...] = ()  # its other settings before, which `before` may leave out
    is_description_only: bool = False
    aliases: tuple[str, ...] = ()  # of the port, or of a port-channel's members

    @property
    def is_interface(self) -> bool:
        return self.subject != _REST

    @property
    def is_overlay(self) -> bool:
        """Whether it is of a VNI or a VRF. Those have a subject and states as an interface does."""
        return any(side and side.overlay for side in (self.old, self.new))

    @property
    def reason(self) -> str:
        return f"{self.node}: {self.purpose}" if self.node else self.purpose


@dataclass(frozen=True)
class PairHalf:
    """One switch's half of an aggregate that spans a pair."""

    key: str
    node: str | None
    done: bool
    changed: bool
    was_read: bool = True
    settings: Mapping[str, str] = field(default_factory=dict)  # what the halves must share; `verify` has more


@dataclass(frozen=True)
class PanelPort:
    """A physical port as it was read, for the report."""

    name: str
    use: str  # a phase, or: uplink, manual, held, foreign, free
    node: str | None
    vlans: str
    channel: str | None
    enabled: bool
    up: bool | None = None  # None where the run did not look
    bundled: bool | None = None  # None there too, and on a port that is in no port-channel
    untagged: int | None = None  # `vlans` as data
    tagged: str = ""  # as in 200,300-310
    translation: str = ""  # tags with their VLANs, as in 30:311
    kind: Kind | None = None  # of our marker
    uuid: str | None = None  # of the Ironic port that our marker names
    off: bool = False  # we shut it, because its network is `disabled`
    state: PortState | None = None
    routing: Routing | None = None


@dataclass(frozen=True)
class Cabling:
    """What a switch sees at the far end of its cables."""

    by_lldp: Mapping[str, str]  # a server's MAC: its port
    by_traffic: Mapping[str, str]  # likewise, or its port-channel
    parents: Mapping[str, str]  # a member: its port-channel
    indexes: Mapping[str, str]  # an alias, such as an SNMP index: its port
    pair: PairSide | None = None
    heard: Mapping[str, FarEnd] = field(default_factory=dict)  # by port; only by LLDP where Ironic has a link
    to_switches: frozenset[str] = frozenset()  # uplinks, and ports with a neighbour that looks like a switch


@dataclass(frozen=True)
class Outlet:
    """A switch's ways to the rest of the fabric."""

    is_cut_off: bool = False  # it has uplinks, and none is up
    has_peer_link: bool = False  # one that is up
    pair: str | None = None  # the same on both switches of an entry in rackwire_switch_pairs
    vlans: str | None = None  # those that leave it, or are routed on it; None where any may
    is_switching: bool = True


@dataclass(frozen=True)
class PeerWork:
    """After a single operation, the other switch of the pair has yet to get or lose the same VNIs."""

    host: str
    leader: str
    survey: str  # the leader's Survey, encoded so that Ansible does not walk it
    run_id: str


@dataclass(frozen=True)
class SwitchResult:
    host: str
    outcome: Outcome
    commands: tuple[str, ...] = ()
    refused_commands: tuple[str, ...] = ()  # those of a plan that a guard stopped
    changes: tuple[Diff, ...] = ()
    held_back: tuple[Diff, ...] = ()  # what would change too, if the losses had consent
    consents: tuple[str, ...] = ()  # the values of rackwire_allow_loss that those need
    given_consents: Mapping[str, bool] = field(default_factory=dict)  # its names, each with whether a loss here has it
    wanted_digest: str | None = None  # of the plan with them
    problems: tuple[Problem, ...] = ()
    handled: frozenset[str] = frozenset()  # keys of the requests that were granted, refused or failed here
    pair_halves: tuple[PairHalf, ...] = ()
    unmatched: tuple[Problem, ...] = ()  # problems only if every switch in the run has them
    panel: tuple[PanelPort, ...] = ()
    overview: str = ""  # its held nodes, tenants and VNIs, encoded; only if there is to be a report
    cabling: Cabling | None = None
    far_ends: Mapping[str, FarEnd] = field(default_factory=dict)  # by the UUID of Ironic's port
    outlet: Outlet | None = None
    leaf: str = ""  # what `verify` lays beside the other switches, encoded
    unmanaged: tuple[str, ...] = ()  # ports of running nodes for which Ironic asks nothing, and which are not ours
    not_importable: Mapping[str, Problem] = field(default_factory=dict)  # those that an import would leave out
    journal_line: str | None = None  # the record of the change, if one was attempted
    for_peer: PeerWork | None = None
    is_fragment_due: bool = False  # the run has written the switch's fragment or, if it is a check, would
    is_for_peer: bool = False  # it is of such work, and the switch may have a result of its own too

    @property
    def changed(self) -> bool:
        return self.outcome in (Outcome.PLANNED, Outcome.APPLIED, Outcome.UNCONFIRMED, Outcome.PARTIAL)

    @property
    def has_effect(self) -> bool:
        """What Ansible calls `changed`: the switch, or only its fragment."""
        return self.changed or (self.is_fragment_due and self.outcome is Outcome.UNCHANGED)

    @property
    def succeeded(self) -> bool:
        """Whether the switch as a whole is as planned. Single nodes may have been refused all the same."""
        return self.outcome in (Outcome.UNCHANGED, Outcome.PLANNED, Outcome.APPLIED)

    @property
    def has_plan(self) -> bool:
        """Whether it got as far as a plan that could be approved, even an empty or a refused one."""
        return self.outcome in (Outcome.PLANNED, Outcome.UNCHANGED) or bool(self.refused_commands)

    def ports_named(self, spelling: str, naming: PortNaming) -> list[PanelPort]:
        """The port of the panel that has this name, short name or alias; for a port-channel, its members."""
        names = {name for port in self.panel for name in (port.name, port.channel) if name}
        aliases = self.cabling.indexes if self.cabling else {}
        name = NameIndex(names, naming).find(aliases.get(spelling, spelling))
        return [port for port in self.panel if name and name in (port.name, port.channel)]

    def has_served(self, node: str) -> bool:
        return self.succeeded and not any(each.is_error and each.node == node for each in self.problems)

    def has_no_port_of(self, node: str) -> bool:
        """Whether an operation on the node found nothing of it here."""
        return any((each.code, each.node) == (Code.UNKNOWN_NODE, node) for each in self.unmatched)

    def with_problems(self, *problems: Problem) -> "SwitchResult":
        return replace(self, problems=(*self.problems, *problems))

    @property
    def digest(self) -> str:
        """A name for the plan. It covers both what a reviewer saw and what would be sent.

        It is the same with consent and without, so that one review serves for both.
        """
        commands = self.commands or self.refused_commands
        seen = [
            self.host,
            commands,
            [(diff.subject, diff.before, diff.after, *diff.unmodelled) for diff in self.changes],
        ]
        text = _TIMES.sub("", json.dumps(seen))
        return self.wanted_digest or "plan-" + hashlib.sha256(text.encode()).hexdigest()[:16]


def diffs_of(plan: Plan, resolution: Resolution, dialect: Dialect) -> tuple[Diff, ...]:
    rest = dialect.show_rest(plan)
    diffs = [Diff(_REST, None, "needed by the changes below", *rest)] if any(rest) else []
    for change in (each for kind in KINDS if kind.has_own_diff for each in plan.of(kind).values()):
        name = next(side.name for side in (change.before, change.after) if side)
        reason = resolution.reasons[name]
        before = _shown(change.before, change.after, plan, dialect)
        after = _shown(change.after, change.before, plan, dialect)
        old, new = state_of(change.before, plan.before), state_of(change.after, plan.after)
        what = differences(old, new) or other_differences(before, after)
        unmodelled = change.before.unmodelled if isinstance(change.before, Interface | Gateway) else ()
        diff = Diff(name, reason.node, reason.purpose, before, after, old, new, what or "description only", unmodelled)
        ports = {name, *(member for state in (old, new) if state for member in state.members or ())}
        aliases = tuple(alias for alias, port in plan.before.aliases.items() if port in ports)
        diffs.append(replace(diff, is_description_only=not what, aliases=aliases))
    return tuple(diffs)


def _shown(side: _Side, other_side: _Side, plan: Plan, dialect: Dialect) -> str:
    if isinstance(side, Extension):
        return dialect.overlay.show(side) if dialect.overlay else ""
    if isinstance(other_side, Extension):
        return dialect.overlay.show_absent(other_side, plan) if dialect.overlay else ""
    return dialect.show(side) if side else ""
