"""The kinds of object that a run may change on a switch, each in a module of its own."""

from typing import Any

from .gateways import GATEWAYS
from .kind import ObjectKind
from .options import OPTIONS
from .ports import PORTS
from .vlans import VLANS

__all__ = ["GATEWAYS", "KINDS", "OPTIONS", "PORTS", "VLANS"]

# In the safe order.
KINDS: list[ObjectKind[Any, Any]] = sorted([GATEWAYS, OPTIONS, PORTS, VLANS], key=lambda kind: kind.place)
