"""Describes the collection's public surface as plain data, in the form of a release's `surface` folder.

A release's own files were written from these functions, run on its code. They use only what a user can, except for
the options that the action plugins and filters accept.
"""

import inspect
import json
import re
import subprocess
import tomllib
from importlib import import_module
from pathlib import Path

import yaml

from tests.lab.ironic import BIN

COLLECTION = "ansible_collections.rackwire.fabric"
ROOT = Path(next(iter(import_module(COLLECTION).__path__))).resolve()


def losses(released, today, where=""):
    """What a user of the release would miss today, one line each. Additions are no loss."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{where}/{key} is gone"
            else:
                yield from losses(value, today[key], f"{where}/{key}")
        if where.endswith("/options"):
            for key in today.keys() - released.keys():
                if today[key]["required"]:
                    yield f"{where}/{key} is new, and required"
    elif where.endswith("/required"):
        if today and not released:
            yield f"{where.removesuffix('/required')} has become required"
    elif where.endswith("/choices"):
        # No choices at all means that any value will do.
        if today and not (released and set(released) <= set(today)):
            yield f"{where} were {released or 'open'}, and are {today}"
    elif where.endswith("/default") and released is None:
        return
    elif isinstance(released, list) and isinstance(today, list) and not where.endswith("/default"):
        yield from (f"{where} has lost {item}" for item in released if item not in today)
    elif released != today:
        yield f"{where} was {released!r}, and is {today!r}"


def keys_of(value, where=""):
    """Every key at any depth, with its type, such as `problems[].hint: str`. A null pins only its key."""
    found = set()
    if isinstance(value, dict):
        for key, item in value.items():
            found.update(keys_of(item, f"{where}.{key}" if where else key))
    elif isinstance(value, list):
        for item in value:
            found.update(keys_of(item, f"{where}[]"))
    if where:
        found.add(where if value is None else f"{where}: {type(value).__name__}")
    return sorted(found)


def missing_keys(released, today):
    """Of two results of `keys_of`. A key that was null may have any type now."""
    present = {*today, *(key.partition(": ")[0] for key in today)}
    return [key for key in released if key not in present]


def _options(spec):
    return {
        name: {
            "type": option.get("type", "str"),
            "required": option.get("required", False),
            "default": option.get("default"),
            "choices": option.get("choices", []),
        }
        for name, option in sorted(spec.items())
    }


def _plugins(folder):
    return sorted(path.stem for path in (ROOT / "plugins" / folder).glob("[a-z]*.py"))


def playbooks_and_roles():
    roles = {}
    for role in sorted((ROOT / "roles").iterdir()):
        specs = yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"]
        roles[role.name] = {
            "tasks": sorted(path.stem for path in role.glob("tasks/*.yml")),
            "entry_points": {name: {"options": _options(spec.get("options", {}))} for name, spec in specs.items()},
        }
    return {"playbooks": sorted(path.stem for path in ROOT.glob("playbooks/*.yml")), "roles": roles}


def accepted_options():
    """What the code takes, which Ansible does not compare with what the documentation says."""
    actions = {
        name: {"options": _options(import_module(f"{COLLECTION}.plugins.action.{name}").ActionModule.ARGUMENTS)}
        for name in _plugins("action")
    }
    filters = {}
    for file in _plugins("filter"):
        for name, function in import_module(f"{COLLECTION}.plugins.filter.{file}").FilterModule().filters().items():
            _, *parameters = inspect.signature(function).parameters.values()
            filters[name] = {"options": {each.name: _parameter(each, n) for n, each in enumerate(parameters)}}
    return {"actions": actions, "filters": filters}


def _parameter(parameter, position):
    required = parameter.default is parameter.empty
    default = None if required else json.loads(json.dumps(parameter.default))
    return {"position": position, "required": required, "default": default}


def variables_in(*patterns):
    """The `rackwire_*` names in those files of the collection."""
    texts = (path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    return sorted({name for text in texts for name in re.findall(r"\brackwire_[a-z_]*[a-z]\b", text)})


def named_variables():
    return {
        "in_the_manual": variables_in("README.md", "docs/**/*.md", "roles/*/README.md"),
        "in_playbooks_and_roles": variables_in("playbooks/*.yml", "roles/*/tasks/*.yml"),
    }


def documented_defaults():
    """Each variable's default, where a table of the manual gives it as a value. The roles' own specs have none."""
    manual = "\n".join(path.read_text() for path in ROOT.glob("docs/**/*.md"))
    tables = "".join(re.findall(r"^\| Variable \| Default \|.*\n(?:\|.*\n)+", manual, re.MULTILINE))
    return dict(sorted(re.findall(r"^\| `(rackwire_\w+)` \| `([^`]+)` \|", tables, re.MULTILINE)))


def documented(project):
    """Each plugin's options and result keys, as `ansible-doc` shows them."""
    found = {}
    for kind, folder in (("module", "modules"), ("filter", "filter"), ("inventory", "inventory"), ("lookup", "lookup")):
        names = [f"rackwire.fabric.{name}" for name in _plugins(folder)]
        output = project.command("ansible-doc", "--json", "--type", kind, *names).output
        found[kind] = {}
        for name, page in json.JSONDecoder().raw_decode(output[output.index("{") :])[0].items():
            # Those that Ansible's own fragments bring differ between its releases.
            own = (ROOT / "plugins" / folder / f"{name.rpartition('.')[2]}.py").read_text()
            options = _options(page["doc"].get("options") or {})
            if kind == "inventory":
                options = {key: each if f"\n  {key}:" in own else {"required": False} for key, each in options.items()}
            results = {
                key: {"type": each["type"], "values": each.get("choices", [])}
                for key, each in (page["return"] or {}).items()
            }
            found[kind][name] = {"options": options, "results": results}
    return found


_DRIVER = """
import inspect, json, sys
from importlib.metadata import EntryPoint
from oslo_config import cfg

driver = EntryPoint("", sys.argv[1], "").load()
options = {
    name: {"type": type(option).__name__, "required": option.required, "default": option.default}
    for name, option in ((name, cfg.CONF._get_opt_info(name, "rackwire")["opt"]) for name in cfg.CONF.rackwire)
}
methods = {
    name: {"options": {
        each.name: {"position": n, "required": each.default is each.empty}
        for n, each in enumerate(inspect.signature(getattr(driver, name)).parameters.values())
    }}
    for name in dir(driver) if not name.startswith("_") and callable(getattr(driver, name))
}
print(json.dumps({"name": driver.DRIVER_NAME, "options": options, "methods": methods}))
"""


def drivers():
    """Each entry point for Ironic, loaded in Ironic's own environment."""
    group = "ironic.networking.switch_drivers"
    entry_points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"][group]
    found = {}
    for name, target in entry_points.items():
        loaded = subprocess.run([BIN / "python", "-c", _DRIVER, target], capture_output=True, text=True, timeout=300)
        assert loaded.returncode == 0, loaded.stderr
        found[name] = json.loads(loaded.stdout)
    return {group: found}
