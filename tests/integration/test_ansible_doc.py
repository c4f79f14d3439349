import json
from pathlib import Path

import pytest

PLUGINS = Path(__file__).parents[2] / "plugins"


@pytest.mark.parametrize(
    ("kind", "folder"), [("module", "modules"), ("filter", "filter"), ("inventory", "inventory"), ("lookup", "lookup")]
)
def test_every_plugin_is_documented(project, kind, folder):
    names = [f"rackwire.fabric.{path.stem}" for path in (PLUGINS / folder).glob("[a-z]*.py")]
    run = project.command("ansible-doc", "--json", "--type", kind, *names)
    documented = json.loads(run.output[run.output.index("{") :])
    assert names and all(
        documented[name]["doc"]["short_description"] and documented[name]["examples"] for name in names
    )
