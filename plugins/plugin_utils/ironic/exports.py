"""Ironic's data from files: API responses, or the client's `list --long` and `show` in JSON, YAML or CSV."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ..base.codes import Code
from ..base.files import LARGEST_FILE, read_document, read_text
from ..base.problems import Refusal, about
from ..base.values import is_blank
from ..model.fleet import Record, Records
from .phases import NOT_EXPORTED
from .records import KINDS, allow_listed, check_whole, of_shards

_EXPORT = "Export with: baremetal node list --long -f json, and likewise port list and port group list."

# Client 5.x headings, and the specification's spelling, where they differ from the API's names by more than case.
_API_NAMES = {
    "provisioning_state": "provision_state",
    "pxe_boot_enabled": "pxe_enabled",
    "is_smart_nic_port": "is_smartnic",
    "link_local_connection": "local_link_connection",
}
_UUID_CELL = r' *"?uuid *(?:" *)?'
_UUID_HEADING = re.compile(rf"^{_UUID_CELL}([,;\t])|([,;\t]){_UUID_CELL}(?=[,;\t]|$)", re.IGNORECASE | re.MULTILINE)
# The first field tells the kind. Without one of the others, a record would read as asking for nothing.
_NEEDED = {
    "nodes": ("provision_state", "uuid", "name", "maintenance", "driver_info"),
    "ports": ("local_link_connection", "uuid", "address", "node_uuid", "extra"),
    "portgroups": ("standalone_ports_supported", "uuid", "node_uuid", "extra"),
}


def read_exports(paths: Sequence[str], shards: Collection[str] = (), requested: Collection[str] = ()) -> Records:
    found: dict[str, dict[str, Record]] = {kind: {} for kind in KINDS}
    parents = set()  # None stands for the nodes that have none
    for path in paths:
        with about(path):
            for number, (listed_as, row) in enumerate(_rows(Path(path)), start=1):
                with about(f"record {number}"):
                    kind, raw = _recognise(listed_as, row)
                    if shards and kind == "nodes" and "shard" not in raw:
                        raise Refusal(
                            Code.INVALID_EXPORT,
                            "it does not say its shard",
                            "Use the API, or unset rackwire_ironic_shards.",
                        )
                    if kind == "nodes" and "parent_node" in raw:
                        parents.add(None if is_blank(raw["parent_node"]) else str(raw["parent_node"]))
                    record = allow_listed(kind, raw, requested)
                    if found[kind].setdefault(record["uuid"], record) != record:
                        raise Refusal(
                            Code.INVALID_EXPORT,
                            f"{record['uuid']} is listed twice, differently",
                            "Keep the newer export only.",
                        )
    records = {kind: list(found[kind].values()) for kind in KINDS}
    with about(", ".join(paths)):
        if not records["ports"]:
            raise Refusal(Code.INVALID_EXPORT, "there are no ports in these files", _EXPORT)
        if parents == {None}:
            records["nodes"] += _hidden_children(records)
        check_whole(records)
    return of_shards(records, shards) if shards else records


def _hidden_children(records: Records) -> list[Record]:
    """Stand-ins for the nodes that only their ports show. A child node, such as a DPU, is listed only if asked for."""
    listed = {node["uuid"] for node in records["nodes"]}
    owners = {record["node_uuid"] for kind in KINDS[1:] for record in records[kind]}
    return [allow_listed("nodes", {"uuid": uuid, "provision_state": NOT_EXPORTED}) for uuid in sorted(owners - listed)]


def _rows(path: Path) -> Iterator[tuple[str | None, object]]:
    """Each record, with its kind where the file says it."""
    document = _read_csv(path) if path.suffix.lower() in (".csv", ".tsv") else read_document(path)
    if isinstance(document, Mapping) and "uuid" not in map(_api_name, document):
        if document.get("next"):
            raise Refusal(Code.INVALID_EXPORT, "it is only the first page of an API response", _EXPORT)
        lists = {kind: rows for key, rows in document.items() if (kind := _api_name(key)) in KINDS}
        if not lists or not all(isinstance(rows, list) for rows in lists.values()):
            raise Refusal(Code.INVALID_EXPORT, "it holds no list of nodes, ports or portgroups", _EXPORT)
        yield from ((kind, row) for kind, rows in lists.items() for row in rows)
    elif document is not None:
        yield from ((None, row) for row in (document if isinstance(document, list) else [document]))


def _read_csv(path: Path) -> list[dict[str, str]]:
    text = read_text(path)
    if not text.strip():
        return []
    # A spreadsheet may have a title above the headings, and saves with the separator of its locale.
    heading = _UUID_HEADING.search(text)
    if not heading:
        raise Refusal(Code.INVALID_EXPORT, "it has no row of headings with UUID among them", _EXPORT)
    csv.field_size_limit(LARGEST_FILE)  # a node's instance_info may hold a whole config drive
    start = text.rfind("\n", 0, heading.end()) + 1
    lines = csv.reader(
        io.StringIO(text[start:]), delimiter=heading[1] or heading[2], skipinitialspace=True, strict=True
    )
    try:
        headings, *rows = (row for row in lines if "".join(row).strip())
    except csv.Error as failure:
        line = text.count("\n", 0, start) + lines.line_num
        raise Refusal(Code.INVALID_EXPORT, f"line {line} is not valid CSV: {failure}", _EXPORT) from None
    for number, row in enumerate(rows, start=1):
        if len(row) != len(headings):
            raise Refusal(
                Code.INVALID_EXPORT, f"record {number} has {len(row)} cells under {len(headings)} headings", _EXPORT
            )
    return [dict(zip(headings, map(str.strip, row), strict=True)) for row in rows]


def _recognise(listed_as: str | None, row: object) -> tuple[str, Record]:
    if not isinstance(row, Mapping):
        raise Refusal(Code.INVALID_EXPORT, "it is not a node, a port or a portgroup", _EXPORT)
    raw = {_api_name(heading): value for heading, value in row.items()}
    kind = listed_as or next((kind for kind, needed in _NEEDED.items() if needed[0] in raw), None)
    if not kind:
        raise Refusal(Code.INVALID_EXPORT, "it has too few fields, as in an export made without --long", _EXPORT)
    if missing := [name for name in _NEEDED[kind] if name not in raw]:
        raise Refusal(
            Code.INVALID_EXPORT, f"it lacks {', '.join(missing)}, as in an export made without --long", _EXPORT
        )
    return kind, raw


def _api_name(heading: object) -> str:
    name = re.sub(r"[\s-]+", "_", str(heading).strip().lower())
    return _API_NAMES.get(name, name)
