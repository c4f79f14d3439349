"""A fragment as a piece of config_db.json, to merge into the rest. A row that is null is to go."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator

from ...switch.fragment import Fragment
from .overlay import rows_of
from .ports import own_key
from .rows import Row, list_in, with_fields

# JSON has no comments. sonic-cfggen loads only the tables whose names begin with a capital letter.
_NOTES = "rackwire"
_OF_OVERLAY = ("vlanid", "description", "vlan", "vni", "vrf_name")


def sonic_fragment(fragment: Fragment, our_fields: Collection[str]) -> str:
    """`our_fields` are those that we set on ports and gateways."""
    tables = defaultdict[str, dict[str, dict[str, object] | None]](dict)
    for key, row in _rows(fragment, our_fields):
        table, _, rest = key.partition("|")
        tables[table][rest] = None if row is None else (tables[table].get(rest) or {}) | _typed(row)
    return json.dumps({**tables, _NOTES: fragment.notes}, indent=4, sort_keys=True, ensure_ascii=False) + "\n"


def _rows(fragment: Fragment, our_fields: Collection[str]) -> Iterator[tuple[str, Row | None]]:
    for vlan, name in fragment.vlans.items():
        yield (
            f"VLAN|Vlan{vlan}",
            with_fields({"vlanid": str(vlan)}, alias=name if vlan in fragment.named_vlans else None),
        )
    for extension in (*fragment.vrfs, *fragment.vnis):
        yield from ((key, _only(row, _OF_OVERLAY)) for key, row in rows_of(extension).items())
    for gateway in fragment.gateways:
        yield from ((key, _only(row, our_fields)) for key, row in gateway.syntax.items())
    for port in fragment.interfaces:
        yield (own_key(port.name), {"lacp_key": "auto"}) if port.is_channel else (f"INTERFACE|{port.name}", None)
        yield from ((key, _only(row, our_fields)) for key, row in port.syntax.rows.items())
    for port in fragment.marked:
        state = None if port.enabled else "down"
        yield own_key(port.name), with_fields({"description": port.description}, admin_status=state)
    for uplink, vlans in fragment.additions:
        for vlan in vlans - {uplink.untagged}:
            yield f"VLAN_MEMBER|Vlan{vlan}|{uplink.name}", {"tagging_mode": "tagged"}


def _only(row: Row, names: Collection[str]) -> Row:
    return {name: value for name, value in row.items() if name in names}


def _typed(row: Row) -> dict[str, object]:
    return {
        name.removesuffix("@"): list_in(row, name[:-1]) if name.endswith("@") else value for name, value in row.items()
    }
