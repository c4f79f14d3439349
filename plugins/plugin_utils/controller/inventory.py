"""The fabric-wide variables, as an inventory plugin can see them before any play has begun."""

from collections.abc import Iterable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.vars.plugins import get_vars_from_inventory_sources

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.variables import NAMES
from ..networks.design import DESIGN_VARIABLES
from .internals import extra_variables
from .values import blank_extra_variables, plain

_WANTED = DESIGN_VARIABLES | {name for name in NAMES if name.startswith(("rackwire_ironic_", "rackwire_switch_group"))}


def fabric_variables(plugin: Any, inventory: Any, folder: Path, files: Iterable[str]) -> dict[str, object]:
    loader, everyone = plugin.loader, inventory.groups["all"]
    raw = {"inventory_dir": str(folder), **everyone.get_vars()}
    sources = [*inventory.processed_sources, str(folder)]
    for stage in ("inventory", "task"):
        raw |= get_vars_from_inventory_sources(loader, sources, [everyone], stage)
    # Before ansible-core 2.19, every file was trusted.
    trust = (
        {"trusted_as_template": True} if "trusted_as_template" in signature(loader.load_from_file).parameters else {}
    )
    for file in files:
        content = loader.load_from_file(file, **trust) if Path(file).is_file() else None
        if not isinstance(content, Mapping):
            raise Refusal(Code.INVALID_FILE, f"vars_files: {file} is not a file of variables", "Check its path.")
        raw |= content
    extra = extra_variables(loader)
    blanks = blank_extra_variables(extra, plugin.templar.copy_with_new_env(available_variables=raw | extra))
    raw |= {name: value for name, value in extra.items() if name not in blanks}
    templar = plugin.templar.copy_with_new_env(available_variables=raw)
    values = {}
    for name in sorted(_WANTED & raw.keys()):
        try:
            values[name] = plain(templar.template(raw[name]))
        except AnsibleError as failure:
            hint = "An inventory plugin sees no host's or play's variables: write the value out."
            raise Refusal(Code.INVALID_VARIABLE, f"{name}: {failure.message.rstrip('.')}", hint) from None
    return values
