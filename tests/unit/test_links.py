"""Every relative link of the repository's Markdown, and every page of the manual that its other files name."""

import os
import re
from pathlib import Path

import pytest

from tests.harness.links import is_broken, links_of

ROOT = Path(__file__).resolve().parents[2]
_MADE_BY_TOOLS = {"__pycache__", "dist", "rackwire-output"}
_OF_THE_REPOSITORY = {".ci", ".github"}
_NAMED_PATH = re.compile(r"(?<![\w/.-])docs/[\w/.-]*\w(?:#[\w-]+)?")


def files():
    """Without git, which an unpacked archive lacks. A release's fixtures keep the names of their day."""
    for folder, below, names in os.walk(ROOT):
        is_release = Path(folder) == ROOT / "tests/release"
        below[:] = (
            each
            for each in below
            if each in _OF_THE_REPOSITORY
            or not (each.startswith(".") or each in _MADE_BY_TOOLS or (is_release and each[0].isdigit()))
        )
        yield from (Path(folder, name) for name in names if Path(folder, name).is_file())


def test_every_link_leads_somewhere():
    links = [(page, link) for page in files() if page.suffix == ".md" for link in links_of(page)]
    assert {ROOT / "README.md", ROOT / "roles/ironic/README.md"} <= {page for page, _ in links}
    broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in links if is_broken(link, page)]
    assert not broken, "\n".join(broken)


def test_every_path_of_the_manual_that_the_source_names_exists():
    sources = (path for path in files() if path.suffix != ".md")
    named = [(path, each) for path in sources for each in _NAMED_PATH.findall(path.read_text(errors="ignore"))]
    assert ROOT / "plugins/doc_fragments/common.py" in {path for path, _ in named}
    broken = [f"{path.relative_to(ROOT)}: {each}" for path, each in named if is_broken(each, ROOT / "README.md")]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("[a](other.md#the-id-of-a-vpc) [b](other.md#twice-1) [c](other.md#row) [d](https://example.com/x#y)", []),
        ("# Here\n\n[a](#here) [b](#twice)", ["#twice"]),
        ("[a](gone.md) ![b](gone.png) [c][d]\n\n[d]: lost.md", ["gone.md", "gone.png", "lost.md"]),
        ("| A |\n|---|\n| [a](other.md#twice-2) |", ["other.md#twice-2"]),
        ("[a](other.md#a-comment)", ["other.md#a-comment"]),
        ("`[a](gone.md)`\n\n```\n[b](gone.md)\n```", []),
    ],
)
def test_what_counts_as_broken(tmp_path, text, broken):
    other = '# The [ID](#row) of a `vPC`?\n## Twice\n## Twice\n<a id="row"></a>A row\n\n```sh\n# a comment\n```\n'
    (tmp_path / "other.md").write_text(other)
    (page := tmp_path / "page.md").write_text(text)
    assert [link for link in links_of(page) if is_broken(link, page)] == broken
