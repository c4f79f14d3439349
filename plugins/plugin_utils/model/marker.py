"""The ownership marker in an interface's description. docs/formats.md defines it; later releases must read it."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache

from ..base.problems import BadValue, Refusal, quoted
from ..base.values import as_text
from .deployment import (
    NO_TENANT,
    Deployment,
    FormerTenant,
    checksum,
)
from .marker_words import WORDS
from .phase import Phase
from .switchport import Aggregation
from .vlans import Vlans

VERSION = 1
LONGEST_LABEL = 63
FABRIC_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,31}")

_SIGN = "[rackwire:"
_CHECKSUM = re.compile(r"~[0-9a-f]{6}$")
_UNTYPABLE = re.compile("[^ -~]|(^| );")  # a semicolon after a space ends a command on some switches
_NOT_IN_LABEL = re.compile(r"[^A-Za-z0-9 ._~:/@+=,()-]")


class Kind(StrEnum):
    PORT = "port"
    PORTGROUP = "portgroup"
    IDLE = "idle"
    MANUAL = "manual"
    GATEWAY = "gateway"
    VRF = "vrf"


# These may stand anywhere after the fabric, as may a later release's.
_KEYED_WORD = re.compile(r" ([A-Za-z][\w.-]*)=([^\s\]]*)")
_MARKER = re.compile(
    rf"(?P<label>.*?) ?\[rackwire:{VERSION} (?P<fabric>{FABRIC_NAME.pattern})"
    r"(?P<words>(?: [^\s\]]+)*)\] ?(?P<remark>.*)"
)
_PLAIN_WORDS = re.compile(
    rf"(?P<held> hold)?(?: (?P<kind>{'|'.join(Kind)}))?(?: (?P<uuid>[0-9a-f]{{8}}[0-9a-f-]{{28}}))?"
    rf"(?: (?P<aggregation>{'|'.join(Aggregation)}))?(?P<off> off)?(?P<found> found)?"
)


@dataclass(frozen=True)
class UndoneChange:
    """A change that `undo` took back, and that no run may make again while its node has the same tenant."""

    id: str
    made_at: int  # in seconds since 1970

    @classmethod
    def parse(cls, word: str) -> "UndoneChange":
        change_id, _, seconds = word.partition("/")
        return cls(change_id, int(seconds))

    def is_before(self, ironics_time: str | None) -> bool:
        """Whether Ironic's time is later, which alone shows a redeployment that no run saw.

        A time that cannot be read may be any.
        """
        if ironics_time is None:
            return False
        try:
            return datetime.fromisoformat(ironics_time) > datetime.fromtimestamp(self.made_at, UTC)
        except (ValueError, TypeError):
            return True


@dataclass(frozen=True)
class Marker:
    fabric: str
    kind: Kind | None  # None on a port that we only hold, or have only restored
    uuid: str | None = None
    label: str = ""  # for people: the node's name
    remark: str = ""  # the description that the port had before, or that someone added
    held: bool = False  # quarantined
    aggregation: Aggregation | None = None  # of a hand-made port-channel, which may have no members to tell it by
    off: bool = False  # shut by us, because its network is `disabled`
    found: bool = False  # adopted as it was, so not made an edge port until its VLANs change
    former_mtu: int | None = None  # what to restore once nobody asks for an MTU; 0 is the default
    translates: bool = False  # whatever translates the interface's tags is ours to change
    phase: Phase | None = None  # that its node was in, unless that was the idle or the tenant phase
    undone: UndoneChange | None = None
    holds_node: bool = False  # the quarantine is for the whole node, and not for this port alone
    staged_at: int | None = None  # when rackwire_phase put it here, in seconds since 1970
    tenant: str | None = None
    deployment: Deployment | None = None
    former: FormerTenant | None = None
    next_tenant: str | None = None  # to whom a run has begun to give the port, or NO_TENANT
    follows_ports: bool = False  # a gateway that comes with its VLAN's first port, and goes with the last
    vlan: int | None = None  # the one that a VRF has for its L3 VNI
    is_routed: bool = False  # we made it a routed port, or have begun to, or not yet finished switching it again
    port_class: str | None = None  # as `PortClass.word` spells it
    is_fixed: bool = False  # it has its class's network, in every phase and through a quarantine
    revision: int | None = None  # rises with each change, on a switch that has a fragment
    unknown_words: tuple[str, ...] = ()  # a later release's `key=value` words, which are kept and passed over

    @property
    def serves_a_tenant(self) -> bool:
        """Whether a deployed server was on the port when the marker was written."""
        return self.kind is Kind.PORT and not self.is_fixed and self.phase in (None, Phase.RESCUING, Phase.SERVICING)

    def tenants_share(self, carried: Vlans) -> Vlans:
        """Those of the port's VLANs that its tenant was given. During a hand-over, the rest are the next tenant's."""
        if not self.next_tenant:
            return carried
        return carried & self.former.vlans if self.former and self.former.tenant == self.tenant else frozenset()

    def claims_on(self, carried: Vlans) -> dict[str, Vlans]:
        """The VLANs that each tenant has on the port, or was the last to have."""
        share = self.tenants_share(carried)
        claims = {self.tenant: share, self.next_tenant: carried - share} if self.next_tenant else {self.tenant: share}
        if self.former:
            claims[self.former.tenant] = self.former.vlans.union(claims.get(self.former.tenant, ()))
        return {tenant: vlans for tenant, vlans in claims.items() if tenant and tenant != NO_TENANT}

    def is_labelled(self, name: str) -> bool:
        """Whether the label is this node's name, also where it was cut short."""
        whole, of_shortened = label_endings(name)
        return self.label == whole or self.label.endswith(of_shortened)

    def is_spelling_of(self, other: "Marker", longest: int) -> bool:
        """Whether it is what a description has room for of the other marker."""
        fitted = read_marker(other.description(longest)) or other
        is_cut = self.label == _shortened(other.label, len(self.label)) and "~" in self.label
        return self == other or self == (replace(fitted, label=self.label) if is_cut else fitted)

    def description(self, longest: int) -> str:
        """Spell it as an interface's description. To fit, the remark is cut first, and then the label."""
        words = self._words()
        room = longest - len(words) - 1
        if self.port_class and not self.is_fixed and room < min(len(self.label), len("~checks")):
            return replace(self, port_class=None).description(longest)
        if self.former and room < min(len(self.label), len("~checks")):
            return replace(self, former=None, next_tenant=None).description(longest)
        head = f"{_shortened(self.label, room)} {words}".lstrip()
        # A switch counts bytes.
        fitting = f"{head} {self.remark}".encode(errors="replace")[: max(longest, len(head.encode(errors="replace")))]
        return fitting.decode(errors="ignore").rstrip()

    def _words(self) -> str:
        values = {
            "mtu": self.former_mtu,
            "tags": "ours" if self.translates else None,
            "phase": self.phase,
            "undo": self.undone and f"{self.undone.id}/{self.undone.made_at}",
            "hold": "node" if self.held and self.holds_node else None,
            "staged": self.staged_at and f"{self.staged_at:x}",
            "tenant": self.tenant,
            "deploy": self.deployment,
            "was": self.former,
            "next": self.next_tenant,
            "with": "ports" if self.follows_ports else None,
            "vlan": self.vlan,
            "layer": 3 if self.is_routed else None,
            "class": self.port_class,
            "network": "class" if self.is_fixed else None,
            "rev": self.revision and f"{self.revision:x}",
        }
        words = [
            f"{_SIGN}{VERSION}",
            self.fabric,
            "hold" if self.held else None,
            self.kind,
            self.uuid,
            self.aggregation,
            "off" if self.off else None,
            "found" if self.found else None,
            *(f"{key}={value}" for key, value in values.items() if value is not None),
            *self.unknown_words,
        ]
        return f"{' '.join(filter(None, words))}]"

    def removed(self) -> str:
        """The description without the marker."""
        return f"{self.label} {self.remark}".strip()


def is_marked(description: str) -> bool:
    """Whether any fabric or release has marked it, in a form that we can read or not."""
    return _SIGN in description


def is_marked_as_rail(description: str) -> bool:
    """Whether some fabric has made the port a routed one. Any other routed port is never taken."""
    return bool((marker := read_marker(description)) and marker.is_routed)


@lru_cache(maxsize=4096)
def read_marker(description: str) -> Marker | None:
    """The marker in a description, or None if it has none that this release can read."""
    parts = _MARKER.fullmatch(description)
    words = _PLAIN_WORDS.fullmatch(_KEYED_WORD.sub("", parts["words"])) if parts else None
    if not (parts and words):
        return None
    keyed = _KEYED_WORD.findall(parts["words"])
    known = {key: value for key, value in keyed if key in WORDS and re.fullmatch(WORDS[key].pattern, value)}
    if any(key == "mtu" and key not in known for key, _ in keyed):
        return None
    try:
        former = FormerTenant.parse(known["was"]) if "was" in known else None
    except Refusal:
        return None
    return Marker(
        fabric=parts["fabric"],
        kind=Kind(words["kind"]) if words["kind"] else None,
        uuid=words["uuid"],
        label=parts["label"],
        remark=parts["remark"],
        held=bool(words["held"]),
        aggregation=Aggregation(words["aggregation"]) if words["aggregation"] else None,
        off=bool(words["off"]),
        found=bool(words["found"]),
        former_mtu=int(known["mtu"]) if "mtu" in known else None,
        phase=Phase(known["phase"]) if "phase" in known else None,
        undone=UndoneChange.parse(known["undo"]) if "undo" in known else None,
        holds_node=bool(words["held"]) and "hold" in known,
        staged_at=int(known["staged"], 16) if "staged" in known else None,
        tenant=known.get("tenant"),
        deployment=Deployment.parse(known["deploy"]) if "deploy" in known else None,
        former=former,
        next_tenant=known.get("next"),
        translates="tags" in known,
        follows_ports="with" in known,
        vlan=int(known["vlan"]) if "vlan" in known else None,
        is_routed="layer" in known,
        port_class=known.get("class"),
        # An earlier release keeps both words, also as it gives the port to a phase or a tenant.
        is_fixed=words["kind"] == Kind.PORT
        and known.keys() >= {"class", "network"}
        and known.keys().isdisjoint({"phase", "tenant", "deploy"}),
        revision=int(known["rev"], 16) if "rev" in known else None,
        unknown_words=tuple(f"{key}={value}" for key, value in keyed if key not in known),
    )


def is_as_typed(shown: str, typed: str) -> bool:
    """Whether a terminal may have made the one description of the other, by dropping or changing what it cannot take.

    Only a description that a port already had can hold such a thing, so the marker itself must be the same.
    """
    if not _UNTYPABLE.search(typed):
        return False
    ours, theirs = ((marker := read_marker(text)) and replace(marker, remark="") for text in (typed, shown))
    has_the_rest = all(word in shown for word in re.findall("[!-~]+", typed))
    return has_the_rest and ours == theirs and is_marked(typed) == is_marked(shown)


def label_for(name: str) -> str:
    """Reduce a node's name to characters that mean nothing to any CLI. Different names give different labels."""
    label = " ".join(_NOT_IN_LABEL.sub("_", name).split())
    if label == name and len(label) <= LONGEST_LABEL:
        return label
    return f"{label[: LONGEST_LABEL - 7]}~{checksum(name, 6)}"


def label_endings(name: str) -> tuple[str, str]:
    """A node's whole label, and how that ends wherever it was cut short."""
    return label_for(name), f"~{checksum(name, 6)}"


def _shortened(label: str, room: int) -> str:
    """Cut a label to fit. It ends in the checksum of the whole name, by which a quarantine can still find it."""
    if len(label) <= room:
        return label
    ending = found[0] if (found := _CHECKSUM.search(label)) else f"~{checksum(label, 6)}"
    return label[: room - len(ending)] + ending if room >= len(ending) else ""


def parse_label(value: object) -> str:
    label = as_text(value)
    if label_for(label) != label:
        raise BadValue(
            f"{quoted(value)} cannot be a description",
            f"Use up to {LONGEST_LABEL} letters, digits, single spaces and . _ ~ : / @ + = , ( ) -",
        )
    return label
