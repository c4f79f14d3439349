"""Which deployment a port serves, and how what Ironic shows now stands to that. docs/formats.md defines the words."""

import hashlib
import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from .vlans import Vlans, format_vlans, parse_vlans

TENANT_WORD = r"[A-Za-z0-9._~-]{1,13}"
NO_TENANT = "~"  # which is no tenant's word
DEPLOYMENT_WORD = r"[0-9a-f]{8}/[0-9a-f]{1,12}\+?(?:/[0-9a-f]{6})?"
FORMER_TENANT_WORD = rf"{TENANT_WORD}:[0-9,-]{{1,99}}"

_LONGEST_VLAN_LIST = 24
# A node that is given its tenant's networks in a deploy's last steps is active well within this time.
_SETTLING_MILLISECONDS = 3600_000


def checksum(text: str, digits: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]


def tenant_word(tenant: str) -> str:
    """Spell a lessee or an owner for a marker: as it is if it is short and plain, and else with a checksum."""
    if re.fullmatch(r"[A-Za-z0-9._-]{1,13}", tenant):
        return tenant
    return f"{re.sub(r'[^A-Za-z0-9._-]', '_', tenant[:4])}~{checksum(tenant, 8)}"


def node_word(uuid: str) -> str:
    """Stand for a node in a marker. It is a checksum, because UUIDs from one vendor's firmware all begin alike."""
    return checksum(uuid, 8)


@dataclass(frozen=True)
class Deployment:
    """What Ironic showed of a node when its port's marker was written."""

    node: str  # as `node_word` spells it
    since: int  # when it entered its provision state, in milliseconds since 1970
    instance: str | None = None  # a checksum of its instance_uuid
    is_settling: bool = False  # it was on its way to its tenant, so its state was about to change once more

    @classmethod
    def parse(cls, word: str) -> "Deployment":
        node, since, instance, *_ = [*word.split("/"), ""]
        return cls(node, int(since.removesuffix("+"), 16), instance or None, since.endswith("+"))

    def __str__(self) -> str:
        return "/".join(filter(None, (self.node, f"{self.since:x}{'+' * self.is_settling}", self.instance)))


@dataclass(frozen=True)
class FormerTenant:
    """Who last had some VLANs on a port that no longer carries them."""

    tenant: str
    vlans: Vlans

    @classmethod
    def of(cls, tenant: str, vlans: Vlans) -> "FormerTenant":
        """Where the list is too long for a description, fill its narrowest gaps: too many VLANs err towards safety."""
        if len(format_vlans(vlans)) > _LONGEST_VLAN_LIST:
            gaps = sorted((range(low + 1, high) for low, high in pairwise(sorted(vlans))), key=len, reverse=True)
            whole = frozenset(range(min(vlans), max(vlans) + 1))
            fewer_gaps = (whole.difference(*gaps[:count]) for count in range(_LONGEST_VLAN_LIST // 2, -1, -1))
            vlans = next(each for each in fewer_gaps if len(format_vlans(each)) <= _LONGEST_VLAN_LIST)
        return cls(tenant, vlans)

    @classmethod
    def parse(cls, word: str) -> "FormerTenant":
        """Raises Refusal."""
        tenant, _, vlans = word.partition(":")
        return cls(tenant, parse_vlans(vlans))

    def __str__(self) -> str:
        return f"{self.tenant}:{format_vlans(self.vlans)}"


class Standing(Enum):
    """How Ironic's record of a node stands to the deployment in a marker."""

    UNRECORDED = auto()  # the marker has none
    OLDER = auto()  # the record is from before the marker, or has no time
    MADE_ANEW = auto()  # it is another record than the one that the marker was written for
    SAME = auto()
    LATER = auto()  # its state has changed since, which a rescue or a service does too
    REDEPLOYED = auto()

    @property
    def proves_nothing(self) -> bool:
        return self in (Standing.OLDER, Standing.MADE_ANEW)


@dataclass(frozen=True)
class Usage:
    """What Ironic shows now of who is using a node, in a marker's words."""

    node: str = ""
    tenant: str | None = None
    deployment: Deployment | None = None  # None if the record does not say when its state last changed
    created: int | None = None  # when the record was made, in milliseconds since 1970

    def standing(self, recorded: Deployment | None, tenant: str | None) -> Standing:
        """Compare it with the deployment and the tenant in a marker."""
        now = self.deployment
        if not recorded:
            return Standing.UNRECORDED
        if self.node != recorded.node or (self.created or 0) > recorded.since:
            return Standing.MADE_ANEW
        if not now or now.since < recorded.since:
            return Standing.OLDER
        # Anyone can change a lessee or an instance_uuid under a running server, so a change of state must go with it.
        if now.since == recorded.since:
            return Standing.SAME
        if now.instance and recorded.instance and now.instance != recorded.instance:
            return Standing.REDEPLOYED
        if recorded.is_settling and now.since - recorded.since < _SETTLING_MILLISECONDS:
            return Standing.SAME
        is_same_instance = now.instance and now.instance == recorded.instance
        is_for_another = self.tenant != tenant or (now.instance and not recorded.instance)
        return Standing.REDEPLOYED if is_for_another and not is_same_instance else Standing.LATER
