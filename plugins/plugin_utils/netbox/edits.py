"""An interface's settings in NetBox, and a change of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..model.vlans import format_vlans
from .answers import Record, id_of, value_of

FIELDS = "name,device,type,description,enabled,mode,untagged_vlan,tagged_vlans,lag,mtu,created,last_updated"
# NetBox checks these against each other.
_OF_VLANS = ("mode", "untagged_vlan", "tagged_vlans")


@dataclass(frozen=True)
class Settings:
    """What we write of an interface. The defaults are those of a new one."""

    enabled: bool = True
    mode: str | None = None
    untagged: Mapping[int, int] = field(default_factory=dict)  # a VLAN's ID in NetBox: its tag
    tagged: Mapping[int, int] = field(default_factory=dict)
    lag: int | None = None  # 0 stands for one that is yet to be made
    lag_name: str | None = field(default=None, compare=False)
    mtu: int | None = None

    @classmethod
    def of(cls, interface: Record) -> "Settings":
        lag = interface["lag"]
        return cls(
            interface["enabled"],
            value_of(interface["mode"]),
            _tags(filter(None, [interface["untagged_vlan"]])),
            _tags(interface["tagged_vlans"]),
            id_of(lag),
            lag["name"] if lag else None,
            interface["mtu"],
        )

    @property
    def fields(self) -> Record:
        return {
            "enabled": self.enabled,
            "mode": self.mode or "",
            "untagged_vlan": next(iter(self.untagged), None),
            "tagged_vlans": sorted(self.tagged),
            "lag": self.lag,
            "mtu": self.mtu,
        }

    def as_text(self, *, with_ids: bool) -> str:
        def spelt(vlans: Mapping[int, int]) -> str:
            ids = f" (ID {format_vlans(vlans)} in NetBox)" if with_ids and vlans else ""
            return format_vlans(vlans.values()) + ids

        shown = {
            "enabled": str(self.enabled).lower(),
            "mode": self.mode,
            "untagged_vlan": spelt(self.untagged),
            "tagged_vlans": spelt(self.tagged),
            "lag": "".join(filter(str.isprintable, self.lag_name or "")),
            "mtu": self.mtu,
        }
        return "".join(f"{name}: {value}\n" for name, value in shown.items() if value)


@dataclass(frozen=True)
class Edit:
    host: str
    name: str  # the switch's own
    wanted: Settings
    as_read: Record | None  # None for a LAG that is to be made
    identity: Record  # what its body begins with: its ID, or all that a new one needs

    @property
    def before(self) -> Settings:
        return Settings.of(self.as_read) if self.as_read else Settings()

    @property
    def body(self) -> Record:
        """Only what differs."""
        old, new = self.before.fields, self.wanted.fields
        differing = {key for key in new if new[key] != old[key]}
        differing.update(_OF_VLANS if differing.intersection(_OF_VLANS) else ())
        return self.identity | {key: value for key, value in new.items() if key in differing}

    @property
    def diff(self) -> dict[str, str]:
        """As Ansible prints it. Two VLANs with one tag would look the same without their IDs."""
        header = f"NetBox {self.host} {self.name}"
        with_ids = self.before.as_text(with_ids=False) == self.wanted.as_text(with_ids=False)
        return {
            "before_header": header,
            "after_header": header if self.as_read else f"{header} (new LAG)",
            "before": self.before.as_text(with_ids=with_ids) if self.as_read else "",
            "after": self.wanted.as_text(with_ids=with_ids),
        }


def edited_at(interface: Record) -> datetime | None:
    stamp = interface["last_updated"] or interface["created"]
    return datetime.fromisoformat(stamp).astimezone(UTC) if stamp else None


def etag_of(interface: Record) -> str:
    """A list has no ETags. NetBox makes one of the time in UTC, while it lists that in its own time zone."""
    moment = edited_at(interface)
    return f'W/"{moment.isoformat() if moment else ""}"'


def _tags(vlans: Iterable[Record]) -> dict[int, int]:
    return {vlan["id"]: vlan["vid"] for vlan in vlans}
