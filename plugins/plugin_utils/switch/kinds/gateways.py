"""Gateways, by VLAN."""

from ..config import Gateway
from .kind import ObjectKind, OurWork


class _Gateways(ObjectKind[int, Gateway]):
    field = "gateways"
    place = 40
    has_own_diff = True

    def subject(self, key: int) -> str:
        return f"the gateway of VLAN {key}"

    def is_unsaved(self, running: Gateway | None, saved: Gateway | None, key: int, work: OurWork) -> bool:
        """An operator's unsaved `shutdown` is theirs to save."""
        if not any(work.is_marked(each) for each in (running, saved) if each):
            return False
        if not (running and saved):
            return True
        return running != saved if running.routers else running.description != saved.description


GATEWAYS = _Gateways()
