"""What a device means by `mtu`. The model counts the Ethernet header, and many devices do not."""

from collections import Counter
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from .device import Device
from .models import entries, text_at

DEFAULT_MTU = 1500
_HEADER = 14


@dataclass(frozen=True)
class MtuSpelling:
    header: int
    spells_default: bool  # the device shows a default like any value, and that need not be ours

    def payload(self, text: str) -> int:
        size = int(text or 0)
        return size - self.header if size else DEFAULT_MTU

    def leaf(self, payload: int) -> int | None:
        """None is no leaf at all."""
        return payload + self.header if self.spells_default or payload != DEFAULT_MTU else None


def read_mtu_spelling(device: Device, state: Element) -> MtuSpelling:
    """Ordinary ports tell, by showing 1500 or 1514. Without a sign, the model's way passes more and never less."""
    shown = Counter(text_at(each, "state/mtu") for each in entries(state, "interfaces/interface"))
    counts_payload = device.vendor or shown[str(DEFAULT_MTU)] > shown[str(DEFAULT_MTU + _HEADER)]
    return MtuSpelling(0 if counts_payload else _HEADER, device.shows_defaults)
