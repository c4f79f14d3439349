"""SONiC wants a VRF's name to begin with `Vrf`, so a tenant's VRF `acme` is `Vrfacme` there."""

import re

from ...base.codes import Code
from ...base.problems import Refusal

_PREFIX = "Vrf"
_LONGEST = 15


def on_switch(name: str) -> str:
    return name if name.startswith(_PREFIX) else _PREFIX + name


def in_inventory(table: str) -> str:
    """One such as `Vrf_red` keeps its name, since the inventory can spell that only whole."""
    return re.sub(f"^{_PREFIX}(?!{_PREFIX})(?=[A-Za-z0-9])", "", table)


def require_possible(name: str) -> None:
    if not re.fullmatch(rf"Vrf[\w-]{{1,{_LONGEST - 3}}}", on_switch(name)):
        message = f"VRF {name} would be {on_switch(name)} on SONiC, which takes `Vrf` and 1 to 12 more characters"
        raise Refusal(Code.SWITCH_LIMIT, message, "Give the tenant's `vrf` another `name`.")
    if (plain := in_inventory(on_switch(name))) != name:
        raise Refusal(Code.SWITCH_LIMIT, f"SONiC's {name} is the VRF {plain}", f"Give its `vrf` the `name` {plain}.")
