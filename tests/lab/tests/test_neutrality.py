"""Contract tests and shared code name no vendor, so that a new family is tested by its profile alone."""

import ast
import re
from pathlib import Path

import pytest

from tests.lab.models import FAMILIES, MODELS

ROOT = Path(__file__).parents[3]
VENDOR = re.compile("|".join(dict.fromkeys(model.vendor_words for model in MODELS.values())))
# Asking which model it is, instead of what it can do.
BY_NAME = re.compile(r"model\.(name|family)( (==|!=|in|not in) |\.(starts|ends)with)")
# A scenario may say which models it is made of.
CHOICE = re.compile(r'MODELS\["[\w-]+"\]')

SHARED = (
    "tests/conftest.py",
    "tests/harness/**/*.py",
    "tests/contract/**/*.py",
    "tests/promise/**/*.py",
    "tests/bench/**/*.py",
    "tests/integration/test_conformance.py",
    "tests/lab/*.py",
    "tests/lab/containers/*.py",
    "extensions/molecule/*/*.py",
    "extensions/molecule/own_switches/*.yml",
)
# The list of families, and two stories about particular switches.
EXEMPT = ("tests/lab/models.py", "tests/lab/demo.py", "tests/lab/tutorial.py")


def runs_on_every_model(path):
    functions = (node for node in ast.parse(path.read_text()).body if isinstance(node, ast.FunctionDef))
    return any(
        function.name.startswith("test_") and {"model", "models"} & {argument.arg for argument in function.args.args}
        for function in functions
    )


def shared_files():
    paths = [path for pattern in SHARED for path in ROOT.glob(pattern)]
    paths += filter(runs_on_every_model, ROOT.glob("tests/integration/**/test_*.py"))
    for path in sorted(path.relative_to(ROOT) for path in paths):
        belongs_to_a_family = {path.parent.name, path.stem.removeprefix("test_")} & set(FAMILIES)
        if not belongs_to_a_family and str(path) not in EXEMPT:
            yield path


def names_a_vendor(line):
    return bool(VENDOR.search(line) or BY_NAME.search(line))


def test_shared_files_name_no_vendor():
    found = []
    for path in shared_files():
        for number, line in enumerate((ROOT / path).read_text().splitlines(), start=1):
            if path.parts[0] == "extensions":
                line = CHOICE.sub("", line)
            if names_a_vendor(line):
                found.append(f"{path}:{number}: {line.strip()}")
    assert not found, "Ask the model's profile, or move the test to its family's folder:\n" + "\n".join(found)


def test_every_place_is_still_searched():
    assert all(any(ROOT.glob(pattern)) for pattern in (*SHARED, *EXEMPT))
    assert Path("tests/integration/test_lifecycle.py") in shared_files()


def test_a_models_own_names_would_be_noticed(model):
    names = (
        model.name,
        model.network_os or model.name,
        model.port(1),
        model.short(model.port(1)),
        model.channel(1),
        model.uplink,
    )
    assert [name for name in names if not names_a_vendor(f'x = "{name}"')] == []


@pytest.mark.parametrize("line", ["if model.name == wanted:", "rack.model.family in some", "model.name.startswith(x)"])
def test_a_choice_by_name_would_be_noticed(line):
    assert names_a_vendor(line)


@pytest.mark.parametrize("folder", ["cli", *FAMILIES])
def test_no_folder_imports_another_family(folder):
    others = "|".join(family for family in FAMILIES if family != folder)
    imports = re.compile(rf"^\s*(from|import) (tests\.lab\.|tests\.lab import .*\b|\.\.+)({others})\b", re.MULTILINE)
    paths = list(ROOT.glob(f"tests/lab/{folder}/**/*.py"))
    assert paths and not [str(path.relative_to(ROOT)) for path in paths if imports.search(path.read_text())]
