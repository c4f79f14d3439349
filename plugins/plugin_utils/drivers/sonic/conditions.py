"""What a write expects to find: for each name that it touches or relies on, a sum of all the rows that name it.

Rows would not fit on a command line, and a sum also changes with a row that someone has added.
"""

import re
from collections.abc import Collection
from hashlib import sha1

from .rows import Row, Rows

# The fields whose values name something.
REFERENCES = ("dst_port", "peer_link", "vlan", "vni", "vrf_name")


def members_of(vlan: str) -> str:
    """The name for a VLAN's members. To put one port in a VLAN does not rely on its others."""
    return f"members of {vlan}"


def names_in(key: str, row: Row) -> list[str]:
    parts = [re.sub(r"^VLAN_MEMBER\|", members_of(""), key), *(row.get(field, "") for field in REFERENCES)]
    return re.findall("[^|.]+", "|".join(parts))


def sums_of(config: Rows, names: Collection[str]) -> dict[str, int]:
    sums = dict.fromkeys(names, 0)
    for key, row in config.items():
        for name in filter(sums.__contains__, names_in(key, row)):
            sums[name] += sum(map(_number, (key, *(f"{key} {field} {value}" for field, value in row.items()))))
    return sums


def _number(text: str) -> int:
    return int(sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:8], 16)
