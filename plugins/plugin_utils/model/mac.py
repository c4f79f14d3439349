"""MAC addresses and chassis IDs, in any spelling."""

import re
from collections.abc import Iterable

from ..base.problems import BadValue, quoted
from ..base.values import as_list

# No switch has more MACs of its own than this, so a longer range is a slip that would take in its neighbours.
MOST_SWITCH_IDS = 1024


def canonical_mac(text: str) -> str | None:
    """Lower case with colons, or None if the text is no MAC address."""
    groups = re.split(r"[:.\- ]", text.strip().lower())
    # Some tools drop each group's leading zeros.
    digits = "".join(group.zfill(2) if len(groups) == 6 else group for group in groups)
    if not all(groups) or not re.fullmatch(r"[0-9a-f]{12}", digits):
        return None
    return bytes.fromhex(digits).hex(":")


def parse_mac(value: object) -> str:
    mac = canonical_mac(_unless_yaml_number(value))
    if not mac:
        raise BadValue(f"{quoted(value)} is not a MAC address", 'Write it as "52:54:00:12:34:56".')
    return mac


def parse_switch_id(value: object) -> str:
    """A chassis ID: a MAC address, or an OpenFlow datapath ID of 16 hex digits."""
    text = _unless_yaml_number(value)
    datapath = re.fullmatch(r"(?:0x)?([0-9a-f]{16})", text.strip().lower())
    return datapath[1] if datapath else parse_mac(text)


def parse_switch_ids(value: object) -> frozenset[str]:
    """Read one chassis ID or a list. An item may be a range, `FIRST..LAST`, for a switch with an ID on each port."""
    ids = set()
    for item in as_list(value):
        first, is_range, last = _unless_yaml_number(item).partition("..")
        if not is_range:
            ids.add(parse_switch_id(item))
            continue
        numbers = range(_number(parse_mac(first)), _number(parse_mac(last)) + 1)
        if not 0 < len(numbers) <= MOST_SWITCH_IDS:
            hint = f"Write the lower one first. A range has at most {MOST_SWITCH_IDS}."
            raise BadValue(f"{quoted(item)} is not a range of one switch's MACs", hint)
        ids.update(number.to_bytes(6).hex(":") for number in numbers)
    return frozenset(ids)


def with_datapath_ids(switch_ids: frozenset[str]) -> frozenset[str]:
    """Add the other spelling of each ID. By default a bridge's datapath ID is its MAC, after four zeros."""
    macs = {canonical_mac(each.removeprefix("0000")) for each in switch_ids}
    return switch_ids.union(*((mac, "0000" + mac.replace(":", "")) for mac in macs if mac))


def _number(switch_id: str) -> int:
    """A MAC or a chassis ID, in its canonical spelling, as a number."""
    return int(switch_id.replace(":", ""), 16)


def id_ranges(switch_ids: Iterable[str]) -> list[str]:
    """Spell chassis IDs in order, with each run of three or more as a range."""
    runs: list[list[str]] = []
    for switch_id in sorted(switch_ids):
        if runs and ":" in switch_id and _number(switch_id) == _number(runs[-1][-1]) + 1:
            runs[-1].append(switch_id)
        else:
            runs.append([switch_id])
    return [text for run in runs for text in (run if len(run) < 3 else [f"{run[0]}..{run[-1]}"])]


def _unless_yaml_number(value: object) -> str:
    if isinstance(value, int | float):
        raise BadValue(f"YAML read this MAC address as the number {value}", "Put it in quotes.")
    return str(value)
