"""What the gate finds in a change, and how it rules on that."""

from dataclasses import dataclass
from enum import Enum, auto

from ...base.codes import Code
from ...model.evidence import Protection


class Ruling(Enum):
    ALLOWED = auto()  # no running server suffers it
    NEEDS_CONSENT = auto()
    FORBIDDEN = auto()  # whoever consents


@dataclass(frozen=True)
class Verdict:
    ruling: Ruling
    reason: str = ""  # a clause, to follow "and"
    hint: str = ""  # another way out than consent
    is_error: bool = False  # what was asked for is at fault, rather than the evidence
    protection: Protection | None = None  # of the node, if that is what forbids the loss


ALLOWED = Verdict(Ruling.ALLOWED)


@dataclass(frozen=True)
class Objection:
    """Why an interface must stay as it is."""

    code: Code
    node: str | None  # the one that would be harmed
    why: str  # a clause, as in "it would lose VLAN 100"
    hint: str
    is_error: bool
    protection: Protection | None = None  # of the node, if that is what forbids the loss

    @property
    def denies_a_gain(self) -> bool:
        return self.code in (Code.ANOTHER_TENANTS_VLAN, Code.VNI_UNPROVEN)


@dataclass(frozen=True)
class Loss:
    """Something that a server which may be running would lose."""

    node: str | None
    interface: str  # a physical port, or a gateway
    what: str
    before: str
    after: str
    verdict: Verdict
    node_uuid: str | None = None  # if Ironic has the node

    @property
    def is_forbidden(self) -> bool:
        return self.verdict.ruling is Ruling.FORBIDDEN

    @property
    def account(self) -> str:
        """What follows "loses" or "would lose"."""
        return f"{self.what} (before: {self.before}; after: {self.after}), and {self.verdict.reason}"

    @property
    def objection(self) -> Objection:
        why = f"it would lose {self.what}, and {self.verdict.reason}"
        return Objection(
            Code.PORT_KEPT, self.node, why, self.verdict.hint, self.verdict.is_error, self.verdict.protection
        )


_PROTECTIONS = {
    Protection.HAS_ERROR: ("has an error", "Mend that error first."),
    Protection.LEFT_ALONE: ("is left alone in this run", "Run again once Ironic has finished with it."),
    Protection.OUTSIDE_RUN: ("is outside this run", "Run without rackwire_nodes and rackwire_ironic_shards."),
    Protection.UNPROVEN: (
        "may be a live server that Ironic has yet to adopt",
        "Adopt the node. To free only its port, use reset_port.",
    ),
    Protection.UNCABLED: (
        "has a port without a cable in Ironic, which may be this one",
        "Set that port's local_link_connection. To free this one, use reset_port.",
    ),
    Protection.UNSEEN: (
        "may only be hidden from these credentials",
        "Use credentials with system scope or the service role; or if the server is really gone, use reset_port.",
    ),
}


def protected(node: str, protection: Protection) -> Verdict:
    predicate, hint = _PROTECTIONS[protection]
    return Verdict(Ruling.FORBIDDEN, f"{node} {predicate}", hint, protection=protection)
