"""The reference's page of variables."""

import re

from ansible_collections.rackwire.fabric.extensions.ironic.options import OPTIONS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variable_table import FORMS, TABLE, Blank, Topic
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES

from .markdown import anchor, code, linking_variables, page, table

ROWS = [row for rows in TABLE.values() for row in rows]
_HEADINGS = ("Variable", "Default", "Type", "Meaning")
_FAMILY_NAMES = {family.driver_name: family.name for family in FAMILIES}
_OPTION_TYPES = {"ListOpt": "list", "StrOpt": "text", "IntOpt": "whole number"}
_INTRODUCTIONS = {
    Topic.IRONIC: "These are read once for the whole run. See [connecting to Ironic](docs/ironic.md).",
    Topic.NETBOX: "See [NetBox](docs/netbox.md). `apply_switches` does not read these.",
    Topic.FABRIC: "Set these for all switches. See [phases](docs/switches.md#phases).",
    Topic.IDENTITY: "Set these for each switch, or for a group of them.",
    Topic.SWITCH: "The login and `become` are Ansible's usual variables: see [sessions](docs/sessions.md).",
    Topic.POLICY: "With these, the network team limits what the server team can ask for. They apply to every playbook "
    "and to Ironic's driver, and to every VLAN that a port would carry. What is both allowed and denied is allowed, "
    "with a warning. An empty allow list allows nothing.",
    Topic.DESIGN: "Set these once, in `group_vars/all.yml`: a run reads them from just one switch.",
    Topic.ROLLOUT: "These are for [`apply_nodes`](docs/nodes.md) and `site`.",
    Topic.JOURNAL: "See [history and undo](docs/history.md).",
}


def text():
    return page(
        "Variables",
        "plugins/plugin_utils/base/variable_table.py, drivers/families.py and extensions/ironic/options.py",
        "Ansible's ordinary precedence applies, so a variable may differ by switch unless it says otherwise. Each also "
        "takes text, as a survey or `-e rackwire_nodes=web-01,web-02` gives it, with commas between a list's items.",
        *(block for topic, rows in TABLE.items() for block in _topic(topic, rows)),
        "## Families",
        "A switch needs its `ansible_connection`, and one of `ansible_network_os` and `rackwire_driver`. In "
        "[an INI file](docs/switch-ini.md), a driver's name may have `netmiko_` before it, or not.",
        table(
            ("Family", "`ansible_network_os`", "`rackwire_driver`", "`ansible_connection`", "In an INI file"),
            map(_family, FAMILIES),
        ),
        "## Options of Ironic's driver",
        "These are in the section `[rackwire]` of [the service's own configuration](docs/ironic-networking.md).",
        table(("Option", *_HEADINGS[1:]), map(_option, OPTIONS)),
        "## Types",
        table(("Type", "Is written as"), FORMS.items()),
        "## Blank values",
        "A blank extra variable counts as not given, so the inventory's or the play's value applies. That goes for "
        "`-e x=`, for a survey's open question, and for null. To clear a list, give `[]`. In the inventory, a blank "
        "means unset. These are the exceptions:",
        table(("Variable", "A blank"), (_blank(blank) for blank in Blank if blank is not Blank.GIVES_WAY)),
        "## Misspelt names",
        "A name that is nearly one of ours gets a warning. It is an error if the run would be less safe without the "
        f"variable that you meant: {_names(row for row in ROWS if row.is_guard)}.",
    )


def as_written(default):
    return str(default).lower() if isinstance(default, bool) else str(default)


def _topic(topic, rows):
    yield f"## {topic}"
    if topic in _INTRODUCTIONS:
        yield _INTRODUCTIONS[topic]
    yield table(_HEADINGS, map(_variable, rows))


def _variable(row):
    """The anchor is in the tallest cell, so that a link leads to the top of the row."""
    default = row.counts_as if row.default is None else row.default
    shape = row.shape + (" from {:,} to {:,}".format(*row.bounds) if row.bounds else "")
    sentences = (
        f"{_FAMILY_NAMES[row.family]} only." if row.family else "",
        _marked_up(f"{row.description}."),
        _marked_up(f"Without it, {row.unset}.") if row.unset else "",
        row.notes,
    )
    return (
        code(row.full_name),
        "unset" if default is None else code(as_written(default)),
        f"{shape}: {code(*row.choices)}" if row.choices else shape,
        anchor(row.full_name) + linking_variables(" ".join(filter(None, sentences))),
    )


def _marked_up(plain):
    """Put names such as ansible_network_os in backticks. The table has none, since argument specs would show them."""
    return re.sub(r"\b[A-Za-z]+_[\w*]+", r"`\g<0>`", plain)


def _family(family):
    names = dict.fromkeys(name.removeprefix("netmiko_") for name in family.ini_drivers)
    by_device = (
        f"`{driver}` with `device_params = name:{device}`"
        for driver, devices in family.ini_devices.items()
        for device in devices
    )
    return (
        family.name,
        code(*family.network_os),
        code(family.driver_name) if family.driver_name else "",
        code(*family.transport.value),
        ", ".join((code(*names), *by_device)),
    )


def _option(option):
    default = code(option.default) if option.default else "unset"
    return (
        code(option.name),
        default,
        _OPTION_TYPES[type(option).__name__],
        anchor(option.name) + _marked_up(option.help),
    )


def _blank(blank):
    return _names(row for row in ROWS if row.blank is blank), blank


def _names(rows):
    return linking_variables(code(*(row.full_name for row in rows)))
