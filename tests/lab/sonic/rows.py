"""Rows, and their form in config_db.json. Source: configdb.h and configdb.cpp of sonic-swss-common."""

import re
from functools import lru_cache

from tests.lab.sonic.databases import NO_FIELDS

INTERFACE_TABLES = ("INTERFACE", "PORTCHANNEL_INTERFACE", "VLAN_INTERFACE", "LOOPBACK_INTERFACE", "VLAN_SUB_INTERFACE")
METADATA = "DEVICE_METADATA|localhost"


def table(config, name):
    """One table's rows, by the rest of their keys."""
    start = f"{name}|"
    return {key[len(start) :]: row for key, row in config.items() if key.startswith(start)}


def listed(row, field):
    return [each for each in row.get(f"{field}@", "").split(",") if each]


def number_in(name):
    """100 for `Vlan100`."""
    return int(re.sub(r"\D", "", name))


def parent_of(subinterface):
    """Its name may be short, as `Eth4.10` and `Po1.10` are."""
    name = subinterface.partition(".")[0]
    return re.sub(r"^Po(?=\d)", "PortChannel", re.sub(r"^Eth(?=\d)", "Ethernet", name))


@lru_cache(maxsize=1 << 14)
def natural(name):
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split("([0-9]+)", name))]


def typed(row):
    return {
        field.removesuffix("@"): value.split(",") if field.endswith("@") else value
        for field, value in row.items()
        if field != "NULL"
    }


def raw(fields):
    pairs = (
        (f"{name}@", ",".join(value)) if isinstance(value, list) else (name, str(value))
        for name, value in fields.items()
    )
    return dict(pairs) or NO_FIELDS


def document(config):
    tables = {}
    for key in sorted(config, key=natural):
        name, separator, rest = key.partition("|")
        if separator:
            tables.setdefault(name, {})[rest] = typed(config[key])
    return tables


def merged(config, tables):
    """As `mod_config`: fields merge, a null row is deleted, and so is the whole of a null table.

    sonic-cfggen's `output_to_db` passes over a table whose name does not begin with a capital letter.
    """
    config = dict(config)
    for name, rows in ((name, rows) for name, rows in tables.items() if name[0].isupper()):
        for rest, fields in (dict.fromkeys(table(config, name.upper())) if rows is None else rows).items():
            key = f"{name.upper()}|{rest}"
            if fields is None:
                config.pop(key, None)
            else:
                config[key] = config.get(key, {}) | raw(fields)
    return config
