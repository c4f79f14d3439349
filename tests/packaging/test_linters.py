"""What Galaxy, ansible-test, the documentation site and ansible-builder make of the collection."""

import re
import shutil
import sys
import tarfile
from importlib.util import find_spec

import pytest
import yaml

from tests.packaging.workshop import PINS, ROOT, Installation


@pytest.fixture(scope="module")
def tools(workshop):
    tools = Installation.empty(workshop.directory / "tools")
    tools.pip("install", "--requirement", PINS / "tools.txt")
    tools.galaxy_install(workshop.git_url)
    return tools


@pytest.fixture(scope="module")
def collection(tools):
    return tools.collections / "rackwire/fabric"


def test_an_install_from_git_has_the_tarballs_files(workshop, collection):
    """This comes first, since the linters leave files behind."""
    with tarfile.open(workshop.tarball) as tarball:
        wanted = {member.name for member in tarball if not member.isdir()}
    assert {str(path.relative_to(collection)) for path in collection.rglob("*") if path.is_file()} == wanted


def test_antsibull_docs(tools, collection):
    options = ("--plugin-docs", "--skip-rstcheck", "--validate-collection-refs=self")
    assert tools.run("antsibull-docs", "lint-collection-docs", *options, collection) == ""


def test_galaxy_importer(tools, workshop):
    # `make lint` runs ansible-lint, with more rules.
    (tools.directory / "importer.cfg").write_text("[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")
    output = tools.run("python", "-m", "galaxy_importer.main", workshop.tarball, GALAXY_IMPORTER_CONFIG="importer.cfg")
    assert "Importer processing completed successfully" in output, output
    assert [line for line in output.splitlines() if line.startswith(("WARNING", "ERROR"))] == []


def provide_pip(tools):
    """ansible-test puts pip into each check's environment with a script that is not on the package index.

    It takes one from its cache if there is one. This one links to the tests' own pip, which installs the rest.
    """
    source = (tools.libraries / "ansible_test/_internal/python_requirements.py").read_text()
    version = re.search(r"pip='([\d.]+)'", source)[1].replace(".", "_")
    script = tools.directory / f".ansible/test/cache/get_pip_{version}.py"
    script.parent.mkdir(parents=True, exist_ok=True)
    (pip,) = find_spec("pip").submodule_search_locations
    script.write_text(f"import os, sysconfig\nos.symlink({pip!r}, sysconfig.get_path('purelib') + '/pip')\n")


def sanity(tools, collection, *options):
    """Run `ansible-test sanity`, with no ignore file, and return the names of the checks that it ran."""
    provide_pip(tools)
    python = "--python={}.{}".format(*sys.version_info)
    output = tools.run("ansible-test", "sanity", "--local", python, "--color=no", *options, cwd=collection)
    assert "WARNING: Skipping" not in output, output
    return set(re.findall(r'Running sanity test "([\w-]+)"', output))


def test_sanity_of_every_file(tools, collection):
    ran = sanity(tools, collection, "--skip-test=import", "--skip-test=pylint")
    assert ran >= {"validate-modules", "ansible-doc", "pep8", "yamllint", "runtime-metadata", "changelog"}


def test_sanity_of_the_plugins(tools, collection):
    """These two would take minutes on plugin_utils, which ruff and mypy check, and pylint there refuses the name `_`.

    Each plugin is imported without third-party libraries, and so is all that it takes from plugin_utils at its start.
    """
    ran = sanity(tools, collection, "--test=import", "--test=pylint", "--exclude=plugins/plugin_utils/")
    assert ran == {"import", "pylint"}


def test_the_execution_environment(tools, workshop):
    """As far as it goes without building an image."""
    folder = shutil.copytree(ROOT / "docs/examples/awx/execution-environment", tools.directory / "image")
    shutil.copy(workshop.tarball, folder / "rackwire-fabric.tar.gz")
    tools.run("ansible-builder", "create", "--output-filename=Containerfile", cwd=folder)
    # What the Containerfile does with the context, less the vendor's collection, which is on Galaxy.
    requirements = folder / "context/_build/requirements.yml"
    ours, vendors = yaml.safe_load(requirements.read_text())["collections"]
    assert vendors == {"name": "cisco.ios"}
    requirements.write_text(yaml.safe_dump({"collections": [ours]}))
    install = ("collection", "install", "--no-deps", "-r", "requirements.yml", "--collections-path", folder / "found")
    tools.run("ansible-galaxy", *install, "--force", cwd=folder / "context/_build")
    tools.run("ansible-builder", "introspect", "--write-pip", folder / "pip.txt", folder / "found")
    libraries = [line.split()[0] for line in (folder / "pip.txt").read_text().splitlines()]
    assert libraries == (ROOT / "meta/requirements.txt").read_text().split()
