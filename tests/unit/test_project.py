"""What tests/README.md says of the project as a whole."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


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
