"""The options of the roles' argument specs, from the table of variables."""

import yaml

from .variables import ROWS, as_written

_HEADING = """\
---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
"""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow=False, indentless=False):
        """Indent a list under its key, as yamllint wants."""
        return super().increase_indent(flow, False)


def text(path):
    specs = yaml.safe_load(path.read_text())["argument_specs"]
    for name, spec in specs.items():
        entry = f"{path.parents[1].name}/{name}"
        rows = [row for row in ROWS if entry in row.required_by] + [row for row in ROWS if entry in row.roles]
        spec["options"] = {row.full_name: _option(row, is_required=entry in row.required_by) for row in rows}
    return _HEADING + yaml.dump({"argument_specs": specs}, Dumper=_Dumper, sort_keys=False, width=100)


def _option(row, *, is_required):
    """Choices and defaults are only described: Ansible would refuse a blank choice, and applies no default."""
    sentences = [row.description]
    if row.choices:
        sentences.append(f"One of {', '.join(f'C({choice})' for choice in row.choices)}")
    if row.default is not None:
        sentences.append(f"The default is C({as_written(row.default)})")
    elif row.unset:
        sentences.append(f"Without it, {row.unset}")
    return {"description": ". ".join(sentences) + ".", "type": "raw"} | ({"required": True} if is_required else {})
