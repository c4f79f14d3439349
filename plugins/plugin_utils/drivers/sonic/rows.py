"""Rows of SONiC's databases, as Redis has them: a key such as `VLAN_MEMBER|Vlan100|Ethernet0`, and fields of text."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Row = Mapping[str, str]  # a list is joined by commas, in a field whose name ends in @
Rows = Mapping[str, Row]

DEFAULT_MTU = 9100
# Redis has no empty hash, so a row without fields has this one, with its own name as the value.
PLACEHOLDER = "NULL"
INTERFACE_TABLES = {"Ethernet": "INTERFACE", "PortChannel": "PORTCHANNEL_INTERFACE", "Vlan": "VLAN_INTERFACE"}


def table_of(key: str) -> str:
    return key.partition("|")[0]


def rows_in(rows: Rows, table: str) -> Iterator[tuple[str, Row]]:
    """Each row of a table, with the rest of its key."""
    prefix = f"{table}|"
    return ((key.removeprefix(prefix), row) for key, row in rows.items() if key.startswith(prefix))


def is_address(key: str) -> bool:
    return table_of(key) in INTERFACE_TABLES.values() and key.count("|") > 1


def is_untagged(key: str, row: Row) -> bool:
    return table_of(key) == "VLAN_MEMBER" and row.get("tagging_mode", "untagged") == "untagged"


def addresses_in(rows: Rows) -> list[str]:
    return [key.rpartition("|")[2] for key in rows if is_address(key)]


def owner_of(key: str) -> str:
    """The port, port-channel, VLAN or VRF that a row is a setting of. A row of membership is its member's."""
    table, _, rest = key.partition("|")
    return rest.rpartition("|")[2] if table.endswith("_MEMBER") or table == "MCLAG_INTERFACE" else table_of(rest)


def vlan_of(name: str) -> int | None:
    found = re.fullmatch("Vlan([1-9][0-9]{0,3})", name)
    return int(found[1]) if found else None


def number_in(row: Row, name: str) -> int | None:
    return int(row[name]) if re.fullmatch("[0-9]{1,10}", row.get(name, "")) else None


def list_in(row: Row, name: str) -> list[str]:
    return [each for each in row.get(f"{name}@", "").split(",") if each]


def is_enabled(config: Rows, feature: str) -> bool:
    return config.get(f"FEATURE|{feature}", {}).get("state") in ("enabled", "always_enabled")


def with_fields(row: Row, **fields: str | None) -> dict[str, str]:
    """None takes a field away."""
    return {name: value for name, value in {**row, **fields}.items() if value is not None}


def from_file(document: Any) -> dict[str, Row]:
    """The rows of a config_db.json. Raises ValueError if it is not one."""
    try:
        return {
            f"{table}|{key}": dict(_field(*each) for each in row.items() if each[0] != PLACEHOLDER)
            for table, rows in document.items()
            for key, row in rows.items()
        }
    except (AttributeError, TypeError):
        raise ValueError("it is not tables of rows") from None


def _field(name: str, value: object) -> tuple[str, str]:
    return (f"{name}@", ",".join(value)) if isinstance(value, list) else (name, str(value))


def shown(rows: Rows) -> str:
    """For a diff."""
    return "".join(
        f"{key}\n" + "".join(f"    {name}: {json.dumps(row[name], ensure_ascii=False)}\n" for name in sorted(row))
        for key, row in rows.items()
    )
