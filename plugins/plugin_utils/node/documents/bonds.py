"""A Linux bond's options, which come from outside and end up in files that a root shell reads."""

import re
from collections.abc import Mapping

from ...base.problems import BadValue, about, quoted
from ...base.values import as_choice, is_blank

# In the order of the kernel's numbers for them.
MODES = ("balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb")
KERNELS_DEFAULT_MODE = MODES[0]
_SPELLINGS = {str(number): mode for number, mode in enumerate(MODES)} | {"lacp": "802.3ad", "802.1ad": "802.3ad"}


def bond_options(mode: object, properties: Mapping[str, object]) -> dict[str, str]:
    """Turn a portgroup's mode and properties into bonding options. Its keys may start with `bond_`."""
    options = {"mode": as_choice(_SPELLINGS.get(str(mode).lower(), mode), MODES, "bond mode")}
    for key, value in sorted(properties.items(), key=lambda item: item[0].removeprefix("bond_")):
        if not is_blank(value):
            name = _word(key.removeprefix("bond_").replace("-", "_"))
            with about(name):
                options[name] = ",".join(map(_word, value)) if isinstance(value, list) else _word(value)
    return options


def _word(value: object) -> str:
    text = str(int(value) if isinstance(value, bool) else value).strip()
    if not re.fullmatch(r"[\w.:,+-]{1,256}", text, re.ASCII):
        raise BadValue(f"{quoted(value)} is not a bond option", "Write one word or number, such as layer3+4 or 100.")
    return text
