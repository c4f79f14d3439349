"""How IOS reads and prints interface names, VLAN lists and MAC addresses, after captures from real switches."""

import re
from functools import cache, lru_cache

from tests.lab.ios.errors import Refused

ALL_VLANS = frozenset(range(1, 4095))

# In the order of the running configuration. Kinds that no lab switch has still make an abbreviation ambiguous.
KINDS = (
    "Loopback",
    "Port-channel",
    "Tunnel",
    "FastEthernet",
    "GigabitEthernet",
    "TwoGigabitEthernet",
    "TenGigabitEthernet",
    "FortyGigabitEthernet",
    "Vlan",
)
_NAME = re.compile(r"([A-Za-z-]+) ?(\d+(?:/\d+)*)")


@cache
def split(name):
    """The kind and the numbers of a full name."""
    kind, numbers = _NAME.fullmatch(name).groups()
    return kind, tuple(map(int, numbers.split("/")))


def expand(text):
    """The full name for what was typed, or None."""
    match = _NAME.fullmatch(text)
    kinds = [kind for kind in KINDS if match and kind.lower().startswith(match[1].lower())]
    return kinds[0] + "/".join(str(int(n)) for n in match[2].split("/")) if len(kinds) == 1 else None


def expand_range(text):
    """The names in `Gi1/0/1 - 4, Te1/1/1`, or None. IOS takes five ranges at most."""
    names = []
    parts = text.split(",")
    for part in parts:
        match = re.fullmatch(r"(.*?\d)(?: ?- ?(\d{1,4}))?", part.strip())
        first = match and expand(match[1])
        if not first or len(parts) > 5:
            return None
        low = split(first)[1][-1]
        high = int(match[2] or low)
        if high < low:
            return None
        names += [first.removesuffix(str(low)) + str(n) for n in range(low, high + 1)]
    return tuple(names)


@cache
def short(name):
    return name[:2] + name.removeprefix(split(name)[0])


@cache
def position(name):
    """A sort key: a stack lists its ports member by member."""
    kind, numbers = split(name)
    return KINDS.index("GigabitEthernet" if len(numbers) == 3 else kind), numbers


def read_vlans(text):
    """The VLANs in `10,20-22`, or None if it is no list."""
    text = re.sub(r" ?([,-]) ?", r"\1", text)
    if not re.fullmatch(r"\d+(-\d+)?(,\d+(-\d+)?)*", text):
        return None
    vlans = set()
    for part in text.split(","):
        low, _, high = part.partition("-")
        low, high = int(low), int(high or low)
        if not 1 <= low <= high <= 4094:
            raise Refused("Command rejected: Bad VLAN list")
        vlans.update(range(low, high + 1))
    return frozenset(vlans)


@lru_cache(maxsize=1024)
def vlan_ranges(vlans):
    """Runs of three or more become a range; a pair stays a pair."""
    runs = []
    for vlan in sorted(vlans):
        if runs and runs[-1][1] == vlan - 1:
            runs[-1][1] = vlan
        else:
            runs.append([vlan, vlan])
    parts = []
    for low, high in runs:
        parts += [f"{low}-{high}"] if high - low > 1 else map(str, range(low, high + 1))
    return tuple(parts)


def wrap(parts, first_width, width, separator=","):
    lines = []
    for part in parts:
        if lines and len(lines[-1] + separator + part) <= (first_width if len(lines) == 1 else width):
            lines[-1] += separator + part
        else:
            lines.append(part)
    return lines


def dotted_mac(text):
    """A MAC in Cisco's spelling; any other identifier as it is."""
    if not re.fullmatch(r"[0-9a-fA-F]{2}([:-][0-9a-fA-F]{2}){5}", text):
        return text
    digits = re.sub("[:-]", "", text).lower()
    return f"{digits[:4]}.{digits[4:8]}.{digits[8:]}"
