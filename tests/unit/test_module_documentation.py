"""Each module documents the options that its action plugin takes. validate-modules does not read an action plugin."""

from importlib import import_module
from pathlib import Path

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.doc_fragments.common import ModuleDocFragment

PLUGINS = "ansible_collections.rackwire.fabric.plugins"
ACTIONS = sorted(path.stem for path in (Path(__file__).parents[2] / "plugins/action").glob("[a-z]*.py"))
KEYS = ("type", "elements", "required", "default", "choices")


def documented_options(name):
    page = yaml.safe_load(import_module(f"{PLUGINS}.modules.{name}").DOCUMENTATION)
    fragments = page.get("extends_documentation_fragment", [])
    options = {}
    for fragment in [fragments] if isinstance(fragments, str) else fragments:
        part = fragment.removeprefix("rackwire.fabric.common").lstrip(".").upper() or "DOCUMENTATION"
        options |= yaml.safe_load(getattr(ModuleDocFragment, part))["options"]
    return options | page.get("options", {})


def comparable(options):
    return {name: {key: option[key] for key in KEYS if key in option} for name, option in options.items()}


@pytest.mark.parametrize("name", ACTIONS)
def test_the_options(name):
    accepted = import_module(f"{PLUGINS}.action.{name}").ActionModule.ARGUMENTS
    assert comparable(documented_options(name)) == comparable(accepted)
