"""A family's part of `check_switches`: what its driver never needs to ask, and what a capture may keep."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from .config import SwitchConfig

NO_WAY_BACK = "no timer: a run that fails undoes its own lines, and if it is cut off the next finishes"


@dataclass(frozen=True)
class Rights:
    """What the switch says that the login may do."""

    words: str = "its rights are not shown"
    fix: str = ""  # if they do not seem to be enough
    is_certain: bool = True  # that they are not


@dataclass(frozen=True)
class Probe:
    """A read that the driver sends only in a change, or only on some switches. It raises what would be wrong then."""

    ask: Callable[[], object]
    is_needed: bool = False  # no change can be made if it fails


class Checkup(ABC):
    """It only reads. Its transport sends a request once, so it may ask again for what the driver has read."""

    # Of sieves.py, by a pattern for the request; the first that matches counts. Any other answer keeps only its shape.
    sieves: ClassVar[Mapping[str, Callable[[str], str]]]
    has_lldp: ClassVar[bool] = True

    @abstractmethod
    def product(self) -> str:
        """Its model and release."""

    @abstractmethod
    def way_back(self, minutes: int) -> str:
        """How it would undo a change, if its timer were set to this."""

    @abstractmethod
    def saving(self) -> str:
        """How a change would come to outlast a reboot."""

    def own_id(self) -> str | None:
        """Its own chassis ID, where the driver gives those of its ports too."""
        return None

    def rights(self) -> Rights:
        return Rights()

    def lacks_for_gateways(self, config: SwitchConfig) -> Iterable[str]:
        return ()

    def lacks_for_pairs(self, config: SwitchConfig) -> Iterable[str]:
        return config.pair_setup.missing if config.pair_setup else ()

    def lacks_for_lacp(self) -> Iterable[str]:
        return ()

    def probes(self, config: SwitchConfig) -> Iterable[Probe]:
        """Every read that the driver's reading methods may leave out, also because an earlier one failed."""
        return ()

    def public(self, request: str) -> str:
        """The request as it may be shown and kept."""
        return request


def timer_of(minutes: int, means: str) -> str:
    return f"by itself after {minutes} min, unless the run confirms ({means})"
