"""The values of those attributes of a port that have several parts."""

from dataclasses import dataclass, field, replace

from .switchport import Mode, Switchport
from .translation import UNTRANSLATED, Translation, describe_tags, tags_by_vlan
from .vlans import Vlans, format_vlans


@dataclass(frozen=True)
class Switching:
    """The VLANs of a port or port-channel."""

    mode: Mode
    untagged: int | None
    vlans: Vlans  # all that it carries, the untagged one too
    # The native VLAN of a trunk that does not carry it, unless that is the switch's default. It changes no frame.
    parked: int | None = field(default=None, compare=False)
    translation: Translation = UNTRANSLATED  # of those tagged VLANs that have another tag on the wire

    @classmethod
    def of(cls, switchport: Switchport, default_vlan: int) -> "Switching":
        carried = replace(switchport, enabled=True).vlans(default_vlan)
        return cls(switchport.mode, switchport.untagged(default_vlan), carried, translation=switchport.translation)

    @property
    def tagged(self) -> Vlans:
        return self.vlans - {self.untagged}

    @property
    def tags(self) -> dict[int, int]:
        """By tagged VLAN, its tag on the wire."""
        return tags_by_vlan(self.tagged, self.translation)

    @property
    def is_all_tagged(self) -> bool:
        return self.mode is Mode.TRUNK and self.untagged is None

    def extends(self, other: "Switching | None") -> bool:
        """Whether it is the other trunk, with more tagged VLANs."""
        same_trunk = other and self.mode is other.mode is Mode.TRUNK and self.untagged == other.untagged
        return bool(other and same_trunk and self.vlans > other.vlans and self.translation == other.translation)

    def __str__(self) -> str:
        if self.mode is Mode.ACCESS:
            return f"VLAN {self.untagged}" if self.untagged else "no VLAN"
        return f"untagged {self.untagged or 'none'} with tagged {self.describe_tagged()}"

    def describe_tagged(self) -> str:
        tags = f" ({describe_tags(self.translation)})" if self.translation else ""
        return f"{format_vlans(self.tagged) or 'none'}{tags}"


@dataclass(frozen=True)
class Multihoming:
    """What makes two switches one end of an all-active aggregate."""

    segment_id: str
    system_id: str | None
    key: int | None

    @classmethod
    def read(cls, text: str) -> "Multihoming":
        segment_id, system_id, key = text.split()
        return cls(segment_id, system_id.strip("-") or None, int(key) or None)

    def __str__(self) -> str:
        return f"{self.segment_id} {self.system_id or '-'} {self.key or 0}"
