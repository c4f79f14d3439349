"""The reference's page of what a run leaves for programs to read."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base import result_table

from .markdown import code, linking_variables, page, table

_TABLES = {
    "A switch's outcome": (("`outcome`", "The switch is"), result_table.OUTCOMES),
    "A node's result": (("`phase`", "The node"), result_table.NODE_PHASES),
    "A line of the journal": (("Key", "Value"), result_table.JOURNAL_LINE),
    "A state": (("Key", "Value"), result_table.STATE),
    "The JSON report": (("Key", "Value"), result_table.REPORT),
    "A switch in the report": (("Key", "Value"), result_table.REPORTED_SWITCH),
    "A rendered port or port-channel": (("Key", "Value"), result_table.RENDERED_PORT),
}


def text():
    return page(
        "Results",
        "plugins/plugin_utils/base/result_table.py",
        "What a run leaves for programs to read. [Formats](docs/formats.md) has the files, and what may change.",
        *(linking_variables(_section(heading, *each)) for heading, each in _TABLES.items()),
    )


def _section(heading, columns, meanings):
    return f"## {heading}\n\n" + table(columns, ((code(key), meaning) for key, meaning in meanings.items()))
