"""The allow-list. Whatever Ironic or an export holds, only these fields get past this file."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass

from ..base.codes import Code
from ..base.files import DEEPEST_NESTING
from ..base.problems import BadValue, Refusal, about, quoted
from ..base.values import as_bool, as_list, as_mapping, is_blank, unpacked
from ..model.fleet import QUARANTINE_KEY, Record, Records
from ..model.misplaced import misplaced_settings
from ..model.phase import NETWORK_KEYS

KINDS = ("nodes", "ports", "portgroups")
_FRESH_EXPORT = "Export it again with --long."


def _text(value: object) -> str | None:
    return None if is_blank(value) else str(value)


def _word(value: object) -> str | None:
    return None if is_blank(value) else str(value).strip().lower()


def _uuid(value: object) -> str | None:
    uuid = _word(value)
    if uuid and not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", uuid):
        raise BadValue(f"{quoted(value)} is not a UUID", _FRESH_EXPORT)
    return uuid


def _flag(default: bool) -> Callable[[object], bool]:
    return lambda value: default if is_blank(value) else as_bool(value)


@dataclass(frozen=True)
class _Keys:
    """A mapping, of which only these keys are kept."""

    always: Collection[str]
    on_request: bool = False  # and those that the user's selectors name
    holds_settings: bool = False  # and the names, but never the values, of settings that are under a wrong key

    def read(self, value: object, requested: Container[str]) -> Record:
        value = {} if is_blank(value) else unpacked(value)
        if not isinstance(value, Mapping):
            # Not quoted: it may hold a password.
            raise BadValue("it is not a mapping", _FRESH_EXPORT)
        # One in another letter case would otherwise be dropped, and its port read as asking for nothing.
        known = {word: item for key, item in value.items() if (word := str(key).strip().lower()) in self.always}
        named = {key: item for key, item in value.items() if self.on_request and key in requested}
        misplaced = misplaced_settings(value, self.always) if self.holds_settings else ()
        kept: Record = {key: dict.fromkeys(names) for key, names in misplaced}
        kept |= named | known | {key: value[key] for key in known if key in value}
        # Its node is then refused for a bad value, where walking it would have ended the whole run.
        return {key: "(nested too deeply)" if _is_deeper(item, DEEPEST_NESTING) else item for key, item in kept.items()}


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, Mapping | list):
        return False
    items = value.values() if isinstance(value, Mapping) else value
    return levels == 0 or any(_is_deeper(item, levels - 1) for item in items)


_BOND_OPTIONS = (
    "ad_actor_sys_prio ad_actor_system ad_select ad_user_port_key all_slaves_active arp_all_targets arp_interval "
    "arp_ip_target arp_validate downdelay fail_over_mac lacp_rate lp_interval miimon min_links num_grat_arp "
    "num_unsol_na packets_per_slave primary primary_reselect resend_igmp tlb_dynamic_lb updelay use_carrier "
    "xmit_hash_policy"
)

FIELDS: dict[str, dict[str, Callable[[object], object] | _Keys]] = {
    "nodes": {
        "uuid": _uuid,
        "name": _text,
        "provision_state": _word,
        "provision_updated_at": _text,
        "created_at": _text,
        "maintenance": _flag(False),
        "reservation": _text,
        "driver": _text,
        "network_interface": _word,
        "resource_class": _text,
        "conductor_group": _text,
        "shard": _text,
        "owner": _text,
        "lessee": _text,
        "instance_uuid": _text,
        "traits": lambda value: [str(trait) for trait in as_list(value)],
        "deploy_step": _Keys(["priority"]),
        "driver_info": _Keys(list(NETWORK_KEYS.values())),
        "driver_internal_info": _Keys(["service_disable_ramdisk"]),
        "properties": _Keys(["capabilities", "cpu_arch", "cpus", "local_gb", "memory_mb", "vendor"], on_request=True),
        "extra": _Keys(["rackwire", QUARANTINE_KEY], on_request=True),
    },
    "ports": {
        "uuid": _uuid,
        "name": _text,
        "address": _word,
        "node_uuid": _uuid,
        "portgroup_uuid": _uuid,
        "pxe_enabled": _flag(True),
        "is_smartnic": _flag(False),
        "physical_network": _text,
        "vendor": _text,
        "category": _text,
        "local_link_connection": _Keys(["switch_id", "switch_info", "port_id", "network_type"]),
        "extra": _Keys(["switchport", "rackwire"], on_request=True, holds_settings=True),
    },
    "portgroups": {
        "uuid": _uuid,
        "name": _text,
        "address": _word,
        "node_uuid": _uuid,
        "mode": _word,
        "standalone_ports_supported": _flag(True),
        "properties": _Keys([prefix + name for name in _BOND_OPTIONS.split() for prefix in ("", "bond_")]),
        "extra": _Keys(["portchannel", "lag", "rackwire"], holds_settings=True),
    },
}
_NEVER_BLANK = {"nodes": ("uuid",), "ports": ("uuid", "node_uuid", "address"), "portgroups": ("uuid", "node_uuid")}


def allow_listed(kind: str, raw: Mapping[str, object], requested: Container[str] = ()) -> Record:
    """Keep only the allow-listed fields of a record.

    `requested` names more keys to keep of `extra` and `properties`, which are free-form and may hold secrets.
    """
    record = {}
    for name, reader in FIELDS[kind].items():
        with about(name):
            if not isinstance(reader, _Keys) and _is_deeper(raw.get(name), DEEPEST_NESTING):
                raise BadValue("it is nested too deeply", _FRESH_EXPORT)
            record[name] = reader.read(raw.get(name), requested) if isinstance(reader, _Keys) else reader(raw.get(name))
            if record[name] is None and name in _NEVER_BLANK[kind]:
                raise BadValue("it is empty", _FRESH_EXPORT)
    return record


def records_from(fleet: object) -> Records:
    """Read the plain data that a user passes in: what `ironic_info` returned, or the API's own lists."""
    lists = as_mapping(fleet)
    if not all(isinstance(lists.get(kind, []), list) for kind in KINDS) or not {"nodes", "ports"} <= lists.keys():
        raise BadValue("the fleet lacks its lists of nodes and ports", "Pass the whole result of ironic_info.")
    records = {
        kind: [allow_listed(kind, as_mapping(raw), _Everything()) for raw in lists.get(kind, [])] for kind in KINDS
    }
    check_whole(records)
    return records


class _Everything:
    def __contains__(self, key: object) -> bool:
        return True


def check_whole(records: Records) -> None:
    """Refuse lists that refer to what they lack: acting on a part of a node could cut it off."""
    known = {"node": _uuids(records["nodes"]), "portgroup": _uuids(records["portgroups"])}
    for kind in ("ports", "portgroups"):
        for record in records[kind]:
            for parent, uuids in known.items():
                uuid = record.get(f"{parent}_uuid")
                if uuid and uuid not in uuids:
                    raise Refusal(
                        Code.INCOMPLETE_FLEET,
                        f"{kind[:-1]} {record['uuid']} belongs to {parent} {uuid}, which is not among the {parent}s",
                        "Read the nodes, ports and portgroups together, and all of each.",
                    )


def of_shards(records: Records, shards: Collection[str]) -> Records:
    nodes = [node for node in records["nodes"] if node["shard"] in shards]
    kept = _uuids(nodes)
    return {"nodes": nodes} | {kind: [r for r in records[kind] if r["node_uuid"] in kept] for kind in KINDS[1:]}


def _uuids(records: Iterable[Record]) -> set[str]:
    return {record["uuid"] for record in records}
