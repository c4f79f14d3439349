"""The ways in which devices differ, under networking-baremetal's names where it has any."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...base.problems import BadValue, about, quoted
from ...base.values import as_bool, as_list, as_mapping, as_text, required, unpacked
from ...base.variables import Variables, choice_parser, default_of


@dataclass(frozen=True)
class Options:
    network_instance: str = default_of("network_instance")  # where the VLANs are
    aggregate_prefix: str = default_of("link_aggregate_prefix")
    respelling: tuple[str, str] | None = None
    sets_mtu: bool = True
    running_persists: bool = default_of("running_persists")  # the operator's word, where there is no way to save


def read_options(variables: Variables) -> Options:
    return Options(
        variables.get("network_instance", as_text),
        variables.get("link_aggregate_prefix", _parse_prefix),
        variables.get("port_id_re_sub", _parse_respelling, None),
        not variables.get("disabled_properties", _parse_properties, []),
        variables.get("running_persists", as_bool),
    )


def ini_variables(keys: Mapping[str, str]) -> dict[str, object]:
    """The entry's other keys that limit what may be changed, with networking-baremetal's default for the range."""
    variables: dict[str, object] = {"rackwire_link_aggregate_range": keys.get("link_aggregate_range") or "1000..2000"}
    # We cannot leave an aggregate in place, since a node has one only as a tenant. So we then make none.
    for key, variable in (("manage_vlans", "manage_vlans"), ("manage_lacp_aggregates", "portchannels_allowed")):
        if keys.get(key):
            with about(key):
                variables[f"rackwire_{variable}"] = as_bool(keys[key])
    return variables


def _parse_prefix(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z_ -]{0,30}", prefix := as_text(value)):
        raise BadValue(f"{quoted(value)} cannot begin a name", "Leave out the number, as in Port-Channel or po.")
    return prefix


def _parse_properties(value: object) -> list[str]:
    return list(map(choice_parser("disabled_properties", "property"), as_list(value)))


def _parse_respelling(value: object) -> tuple[str, str] | None:
    """Read a mapping, or oslo.config's spelling of one: `pattern:Ethernet,repl:eth`."""
    value = unpacked(value)
    if isinstance(value, str):
        pairs = (part.partition(":") for part in re.split(r",(?= *(?:pattern|repl) *:)", value))
        value = {key.strip(): text.strip() for key, _, text in pairs}
    if not (keys := as_mapping(value, ("pattern", "repl"))):
        return None
    pattern, template = as_text(required(keys, "pattern")), as_text(keys.get("repl"))
    try:
        re.sub(pattern, template, "")
    except (re.error, IndexError) as mistake:
        raise BadValue(f"it is no substitution ({mistake})", "Write {pattern: Ethernet, repl: eth}.") from None
    return pattern, template
