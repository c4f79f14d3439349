"""CHANGELOG.md is what antsibull-changelog makes of `changelogs`, and that passes its linters."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]


def antsibull_changelog(*arguments, cwd=ROOT):
    """Its exit status and all that it printed, since a mere warning may mean that some text was dropped."""
    command = [sys.executable, "-m", "antsibull_changelog", *arguments]
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    return finished.returncode, finished.stdout + finished.stderr


@pytest.mark.parametrize("command", ["lint", "lint-changelog-yaml --strict changelogs/changelog.yaml"])
def test_the_fragments_and_the_releases_pass_the_linter(command):
    assert antsibull_changelog(*command.split()) == (0, "")


def test_the_page_is_fresh(tmp_path):
    (tmp_path / "changelogs").mkdir()
    for name in ("galaxy.yml", "changelogs/config.yaml", "changelogs/changelog.yaml"):
        shutil.copy(ROOT / name, tmp_path / name)
    assert antsibull_changelog("generate", cwd=tmp_path) == (0, "")
    fresh = (tmp_path / "CHANGELOG.md").read_text()
    assert (ROOT / "CHANGELOG.md").read_text() == fresh, "Run `antsibull-changelog generate`."


def test_the_latest_release_is_the_collections_version_and_each_has_its_pins():
    releases = list(yaml.safe_load((ROOT / "changelogs/changelog.yaml").read_text())["releases"])
    assert releases[0] == yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"]
    assert set(releases) == {folder.name for folder in ROOT.glob("tests/release/[0-9]*")}
