"""The tarball and the wheel hold what users need, and nothing else."""

import json
import tarfile
import tomllib
import zipfile

from tests.packaging.workshop import ROOT, run

CODE = ("meta/", "playbooks/", "plugins/", "roles/")
# Where they exist.
TEXTS = ("README.md", "COPYING", "CHANGELOG", "changelogs/", "docs/")


def committed(workshop, *prefixes):
    names = run("git", "ls-files", "-z", cwd=workshop.source).split("\0")
    return {name for name in names if name.startswith(prefixes) and "/." not in name}


def test_the_tarball(workshop):
    with tarfile.open(workshop.tarball) as tarball:
        names = {member.name for member in tarball if not member.isdir()}
        dependencies = json.load(tarball.extractfile("MANIFEST.json"))["collection_info"]["dependencies"]
    assert names == committed(workshop, *CODE, *TEXTS) | {"MANIFEST.json", "FILES.json"}
    assert dependencies.keys() == {"ansible.netcommon"}


def test_the_wheel(workshop):
    with zipfile.ZipFile(workshop.wheel) as wheel:
        names = wheel.namelist()
    assert any(name.endswith(".dist-info/licenses/COPYING") for name in names)
    wanted = committed(workshop, *CODE, "extensions/ironic/", "galaxy.yml")
    assert {name for name in names if ".dist-info/" not in name} == {
        f"ansible_collections/rackwire/fabric/{name}" for name in wanted
    }


def test_pip_and_an_execution_environment_get_the_same_libraries():
    for_pip = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    libraries = [each for each in for_pip if not each.startswith("ansible-core")]
    assert (ROOT / "meta/requirements.txt").read_text().split() == libraries
