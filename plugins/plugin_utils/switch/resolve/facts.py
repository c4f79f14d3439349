"""Everything that is known of one switch before any claim is granted. The planner asks the switch nothing more."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...base.codes import Code
from ...base.problems import Problem, Refusal, about_port, quoted, warning
from ...intent.settings import Settings
from ...model.attributes import LINES, READ_BACK, Attribute
from ...model.claims import NodesIntent, OperationsIntent, Peer, SwitchIntent, UndoIntent, Whereabouts
from ...model.evidence import Evidence
from ...model.last_known import LastKnown
from ...model.marker import Marker, read_marker
from ...model.overlay import OverlayRestoration, OverlaySide
from ...model.pairs import IdUse, PairSide
from ...model.portnames import NameIndex
from ...model.states import State
from ...model.vlans import Vlans, parse_vlans
from ..config import Gateway, Interface, Neighbour, SwitchConfig
from ..driver import Dialect, Family, SwitchState
from ..errors import Unreadable
from ..gate.verdicts import Objection
from ..overlay import Extension


@dataclass(frozen=True)
class Recall:
    """How a switch that has gone back differs from the configuration that it is taken to have."""

    as_read: SwitchConfig
    behind: Mapping[str, State | None]  # its interfaces, each with how it was left
    changed: Mapping[str, tuple[str | None, bool]]  # all that differs, each with its node and whether it is an uplink
    refused: Mapping[str, str]  # the interfaces that stay behind, each with why


@dataclass(frozen=True)
class SwitchFacts:
    settings: Settings
    family: Family
    config: SwitchConfig  # as it was read, unless there is a `recall`
    dialect: Dialect
    unread: tuple[Unreadable, ...] = ()  # answers that the dialect had to do without
    # It is of the whole fleet, so it is asked for only where there is something to judge.
    evidence: Callable[[], Evidence] = Evidence
    pair_identity: Callable[[], str | None] = lambda: None  # asks the switch, and so is not for the planner
    last_states: Callable[[], Mapping[str, State]] = dict  # as the journal has them, which may be not at all
    aliases: Mapping[str, str] = field(default_factory=dict)  # port IDs that are no names, each with its interface
    neighbours: Mapping[str, Sequence[Neighbour]] = field(default_factory=dict)
    whereabouts: Mapping[str, Whereabouts] = field(default_factory=dict)  # by Ironic port UUID
    claimed_elsewhere: Collection[str] = ()  # port IDs that any Ironic port names on this switch, as of now
    cabled_elsewhere: frozenset[str] = frozenset()  # UUIDs in our markers that Ironic cables to another switch
    kept: Mapping[str, Objection] = field(default_factory=dict)  # interfaces that the gate keeps as they are
    held_back: Mapping[str, Problem] = field(default_factory=dict)  # nodes that cannot change as a whole, by name
    heard: frozenset[str] = frozenset()  # ports on which it has learned a MAC, or may have
    unsaved_markers: frozenset[str] = frozenset()  # ports that an interrupted run marked for the first time
    peers: Mapping[str, PairSide] = field(default_factory=dict)  # both of its pair, as far as this run read them
    will_read_peer: bool = False  # the plan is tentative, and is made again with the other switch of its pair
    stored_ids: tuple[IdUse, ...] = ()  # the MLAG and vPC IDs that Ironic keeps for this switch's nodes
    portgroups: frozenset[str] = frozenset()  # those that Ironic cables to this switch
    peer: Peer | None = None
    peer_side: OverlaySide | None = None  # None if the other switch of its pair was not read
    will_peer_change: bool = False  # it is in the run, and its plan is approved
    supposes_consent: bool = False  # the other switches are taken to have it too, as for the plan to review
    restored: tuple[OverlayRestoration, ...] = ()
    contested_gateways: Mapping[str, str] = field(default_factory=dict)
    claimed_gateways: Vlans = frozenset()  # the VLANs that this run is to give a gateway
    is_by_operations: bool = False
    follows_peer: bool = False
    cannot_save: Refusal | None = None
    last_known: LastKnown | None = None  # None unless the switch has a fragment, or is to get one
    recall: Recall | None = None

    @classmethod
    def of(
        cls, settings: Settings, family: Family, state: SwitchState, evidence: Callable[[], Evidence]
    ) -> "SwitchFacts":
        facts = cls(settings, family, state.config, state.dialect, state.unread, evidence, state.pair_identity)
        return replace(facts, cannot_save=state.cannot_save)

    @property
    def host(self) -> str:
        return self.settings.host

    @property
    def as_read(self) -> "SwitchFacts":
        return replace(self, config=self.recall.as_read, recall=None) if self.recall else self

    @property
    def has_baseline(self) -> bool:
        """Whether the inventory gives lines, and the family takes them."""
        return bool(self.family.line_rules and self.settings.all_lines)

    @property
    def compared(self) -> tuple[Attribute, ...]:
        """The attributes in which a plan compares ports."""
        return (*READ_BACK, LINES) if self.has_baseline else READ_BACK

    @cached_property
    def shared_vlans(self) -> Vlans:
        """The VLANs that are no one tenant's: by the inventory, or as those of phase networks and profiles."""
        of_profiles = self.evidence().profile_vlans.get(self.settings.identity.segment or "")
        return self.settings.shared_vlans(self.dialect.default_vlan) | parse_vlans(of_profiles)

    def marker(self, interface: Interface | Gateway) -> Marker | None:
        """The interface's marker, if it is this fabric's."""
        marker = read_marker(interface.description)
        return marker if marker and marker.fabric == self.settings.fabric else None

    def description_for(self, interface: Interface | Gateway | None, marker: Marker) -> str:
        """Spell a marker for the interface. One that it already has stays as it is written, whoever wrote it."""
        longest = self.family.longest_description
        if interface and (present := self.marker(interface)) and present.is_spelling_of(marker, longest):
            return interface.description
        return marker.description(longest)

    def find(self, port_id: str | None) -> str | None:
        """The switch's own name for a long name, a short name or an alias."""
        if not port_id:
            return None
        if self.family.naming.is_alias(port_id):
            return self.aliases.get(port_id)
        return self._names.find(port_id) or self.config.aliases.get(port_id)

    def must_find(self, port_id: str) -> str:
        if name := self.find(port_id):
            if (other := self.config.aliases.get(port_id, name)) != name:
                message = f"on {self.host}, {quoted(port_id)} is the name of one port, and the alias of {other}"
                hint = f"If {other} is meant, as LLDP would mean, write that. Otherwise write the alias of {name}."
                raise Refusal(Code.UNKNOWN_PORT, message, hint, switch=self.host, port=port_id)
            return name
        similar = " or ".join(self._names.at_position_of(port_id))
        raise Refusal(
            Code.UNKNOWN_PORT,
            f"{self.host} has no port {quoted(port_id)}",
            f"Did you mean {similar}?" if similar else "Check the port's name, and that this is the right switch.",
            switch=self.host,
            port=port_id,
        )

    def channel_of(self, config: SwitchConfig, portgroup: str, members: Sequence[Interface]) -> Interface | None:
        """The port-channel marked with the portgroup's UUID, or else the one whose members are exactly its ports.

        One that is marked for another portgroup of this switch goes with that, to its new ports.
        """
        for channel in config.interfaces.values():
            if channel.is_channel and (marker := self.marker(channel)) and marker.uuid == portgroup:
                return channel
        parent = members[0].parent or ""
        if parent not in config.interfaces or {m.name for m in config.members(parent)} != {m.name for m in members}:
            return None
        marker = self.marker(config.interfaces[parent])
        return None if marker and marker.uuid in self.portgroups else config.interfaces[parent]

    def knowing(self, intent: SwitchIntent) -> "SwitchFacts":
        """With what the intent says of the run as a whole."""
        portgroups = frozenset(claim.portgroup for each in intent.requests for claim in each.ports if claim.portgroup)
        surveys = intent.surveys
        known = replace(self, stored_ids=intent.stored_ids(), portgroups=portgroups)
        of_peer = surveys.by_host.get(intent.peer.host) if intent.peer else None
        wanted_side = of_peer.wanted_overlay if of_peer and self.supposes_consent else None
        gateways = intent.gateways if isinstance(intent, NodesIntent) else None
        is_approved = self.supposes_consent or not (of_peer and of_peer.rehearsal) or of_peer.rehearsal.is_approved
        return replace(
            known,
            claimed_gateways=frozenset(claim.vlan for claim in gateways or () if claim.addresses),
            will_peer_change=bool(intent.peer and intent.peer.is_in_run and is_approved),
            peers=surveys.pair_sides,
            will_read_peer=surveys.is_tentative,
            peer=intent.peer,
            peer_side=wanted_side or (of_peer.overlay if of_peer else None),
            restored=intent.overlay if isinstance(intent, UndoIntent) else (),
            contested_gateways=intent.contested_gateways if isinstance(intent, NodesIntent) else {},
            is_by_operations=isinstance(intent, OperationsIntent),
            follows_peer=isinstance(intent, OperationsIntent) and intent.follows_peer,
        )

    @property
    def is_peer_unknown(self) -> bool:
        """Whether it is one of a pair, and this run cannot see what the other's servers use."""
        return not (self.peer_side or self.will_read_peer) if self.peer else self.has_unnamed_peer

    @property
    def has_unnamed_peer(self) -> bool:
        """Whether it is set up as one of a pair that rackwire_switch_pairs lacks, while we run other switches too."""
        return self._is_set_up_as_pair and not self.peer and len(self.evidence().segments) > 1

    @property
    def shares_vlans_with_peer(self) -> bool:
        """Whether it is one of an MLAG or a vPC pair, whose VLANs we may keep alike."""
        return self._is_set_up_as_pair and self.settings.policy.manage_vlans

    @property
    def _is_set_up_as_pair(self) -> bool:
        setup = self.config.pair_setup
        return bool(setup and setup.domain and not setup.missing)

    def has_made(self, extension: Extension | None) -> bool:
        return bool(extension and extension.made_by == self.settings.fabric)

    def require_not_kept(self, name: str, code: Code) -> None:
        """Refuse, with this code unless the gate's own says more, to change what the gate keeps as it is."""
        if objection := self.kept.get(name):
            is_telling = objection.denies_a_gain or objection.code is Code.TOO_MANY_RESETS
            raise Refusal(
                objection.code if is_telling else code, f"{name} {self.why_kept(name)}", objection.hint, port=name
            )

    def own_mtu(self, interface: Interface) -> int | None:
        """The MTU that it has when nobody asks for one."""
        marker = self.marker(interface)
        return interface.mtu if not marker or marker.former_mtu is None else marker.former_mtu or None

    def about(self, name: str) -> AbstractContextManager[None]:
        """Say that a refusal raised in this block is about this interface."""
        return about_port(self.host, name)

    def warning(self, code: Code, node: str | None, name: str, predicate: str, hint: str) -> Problem:
        """A warning about an interface. `predicate` follows its name, as in "stays as it is"."""
        return warning(code, node, f"{self.host} {name} {predicate}", hint, switch=self.host, port=name)

    def why_kept(self, name: str) -> str:
        """The end of a sentence about an interface that the gate keeps as it is."""
        objection = self.kept[name]
        # A port that is denied a gain may yet be released.
        fate = "is denied its new settings" if objection.denies_a_gain else "stays as it is"
        return f"{fate}: {objection.why}"

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self.config.interfaces, self.family.naming)
