"""What the manual and the architecture page say of the project as a whole."""

import ast
import re
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("roles/*/README.md")]


def test_every_variable_is_in_the_manual():
    documented = {name for page in PAGES for name in re.findall(r"rackwire_\w+", page.read_text())}
    assert not NAMES - documented


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)


def test_every_problem_code_is_explained_once():
    explained = re.findall(
        r"^\| `([a-z-]+)` \|", (ROOT / "docs/problems.md").read_text().partition("## Codes")[2], re.MULTILINE
    )
    assert sorted(explained) == sorted(Code)


def imported_test_modules(source):
    """Those named test_* or conftest, in any form of import."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += (f"{getattr(node, 'module', None) or ''}.{alias.name}".lstrip(".") for alias in node.names)
    return [name for name in names if re.search(r"(^|\.)(test_\w+|conftest)(\.|$)", name)]


def test_nothing_imports_from_a_test_module():
    """Shared helpers belong in tests/harness, or beside the lab's own tests."""
    paths = (path for folder in ("tests", "extensions/molecule") for path in (ROOT / folder).rglob("*.py"))
    # To parse every file would take seconds.
    suspects = {path: text for path in paths if re.search(r"(?<!def )\b(test_|conftest)", text := path.read_text())}
    assert {str(path): found for path, text in suspects.items() if (found := imported_test_modules(text))} == {}


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("from tests.unit.test_a import b", ["tests.unit.test_a.b"]),
        ("from tests.unit import (\n    other,\n    test_a,\n)", ["tests.unit.test_a"]),
        ("def f():\n    import tests.conftest as shared", ["tests.conftest"]),
        ("from .test_a import b", ["test_a.b"]),
        ("from tests.harness.rack import latest_one", []),
    ],
)
def test_what_counts_as_an_import_of_a_test_module(source, found):
    assert imported_test_modules(source) == found
