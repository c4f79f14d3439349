"""The reference's page of problems. Each code is a heading, and so has an anchor."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.code_table import FIELDS, TABLE

from .markdown import code, linking_variables, page, table


def text():
    return page(
        "Problems",
        "plugins/plugin_utils/base/code_table.py",
        "Every error and warning is a *problem*, and the summary at the end of a run prints each. A program gets the "
        "whole record from a module's `problems`, from `render`'s `problems.json`, from "
        "[the JSON report](docs/formats.md#the-json-report), or from `rackwire_problems`, which AWX keeps as an "
        "artifact. A task that cannot start at all, as when a variable is invalid, fails with the same text in `msg`.",
        table(("Field", "Is"), ((code(name), meaning) for name, meaning in FIELDS.items())),
        *(block for title, rows in TABLE.items() for block in (f"## {title}", *map(_entry, rows))),
    )


def _entry(row):
    blocks = [f"### `{row.code}`", row.meaning, f"**What to do:** {row.remedy}"]
    if row.cases:
        blocks.append(table(("Case", "Then"), row.cases))
    return linking_variables("\n\n".join(blocks))
