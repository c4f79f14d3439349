"""The cables that inspection saw."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from ..base.progress import doing
from ..model.fleet import Link
from ..model.mac import canonical_mac
from .api import Api
from .fleet import link_of

_INVENTORY_SINCE = 81
_AT_ONCE = 4  # of the API's ten threads


def inspected_links(api: Api, nodes: Sequence[str]) -> dict[str, dict[str, Link]]:
    """Read the cables that inspection saw, by node UUID and then by MAC. It takes one request a node."""
    if api.version < _INVENTORY_SINCE:
        return {}
    links = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        answers = pool.map(lambda node: _inspected(api, node), nodes)
        for number, node in enumerate(nodes, start=1):
            with doing(f"reading Ironic's inspection data: node {number:,} of {len(nodes):,}"):
                links[node] = next(answers)
    return links


def _inspected(api: Api, node: str) -> dict[str, Link]:
    data = api.get(f"nodes/{node}/inventory", {}, tolerate=(404,)) or {}
    heard = _mapping_at(data, "plugin_data", "parsed_lldp")
    nics = _mapping_at(data, "inventory").get("interfaces")
    links = {}
    for nic in map(_mapping_at, nics if isinstance(nics, list) else ()):
        lldp = _mapping_at(heard, str(nic.get("name")))
        keys = {"switch_id": "switch_chassis_id", "port_id": "switch_port_id", "switch_info": "switch_system_name"}
        connection = {key: lldp.get(name) for key, name in keys.items()}
        link = link_of({"local_link_connection": connection, "is_smartnic": False})
        if link and (mac := canonical_mac(str(nic.get("mac_address")))):
            links[mac] = link
    return links


def _mapping_at(value: object, *keys: str) -> Mapping[str, object]:
    """The mapping under these keys, or an empty one. Ironic stores whatever a ramdisk sent, without a schema."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, Mapping) else {}
