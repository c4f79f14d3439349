"""What Galaxy, the documentation site and ansible-builder make of the tarball."""

import shutil
import sys

import pytest
import yaml

from tests.packaging.workshop import CURRENT, PINS, ROOT

# The others first download a bootstrap script for pip, from outside the package index.
SANITY = """
    action-plugin-docs compile empty-init ignores line-endings no-assert no-get-exception no-illegal-filenames
    no-smart-quotes replace-urlopen shebang symlinks use-argspec-type-path use-compat-six
"""


@pytest.fixture(scope="module")
def tools(workshop):
    tools = workshop.installation("tools", CURRENT)
    tools.pip("install", "--requirement", PINS / "tools.txt")
    tools.galaxy_install(workshop.tarball)
    return tools


@pytest.fixture(scope="module")
def collection(tools):
    return tools.collections / "rackwire/fabric"


def test_antsibull_docs(tools, collection):
    options = ("--plugin-docs", "--skip-rstcheck", "--validate-collection-refs=self")
    assert tools.run("antsibull-docs", "lint-collection-docs", *options, collection) == ""


def test_galaxy_importer(tools, workshop):
    # `make lint` runs ansible-lint, with more rules.
    (tools.directory / "importer.cfg").write_text("[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")
    output = tools.run("python", "-m", "galaxy_importer.main", workshop.tarball, GALAXY_IMPORTER_CONFIG="importer.cfg")
    assert "Importer processing completed successfully" in output, output
    assert [line for line in output.splitlines() if line.startswith(("WARNING", "ERROR"))] == []


def test_sanity(tools, collection):
    options = [f"--test={name}" for name in SANITY.split()]
    python = "--python={}.{}".format(*sys.version_info)
    output = tools.run("ansible-test", "sanity", "--local", python, "--color=no", *options, cwd=collection)
    assert output.count("Running sanity test") == len(options), output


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
