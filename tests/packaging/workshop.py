"""Builds the packages, and installs them as a user would, where the checkout cannot be seen."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from tests.lab.project import BIN, Project

ROOT = Path(__file__).parents[2]
PINS = ROOT / "requirements/packaging"
CONSTRAINTS = ROOT / "requirements/constraints.txt"
VENDORS = ("ansible/netcommon", "ansible/utils", "cisco/ios", "junipernetworks/junos", "juniper/device")
# What a checkout that has been worked in holds beside its files.
LITTER = (
    ".venv/bin/python",
    ".dev/ansible_collections/README",
    ".mypy_cache/cache.json",
    "plugins/.ruff_cache/content",
    "plugins/action/__pycache__/report.cpython-311.pyc",
    "dist/old.whl",
    "rackwire-fabric-0.0.1.tar.gz",
    "rackwire-output/problems.json",
)


@dataclass(frozen=True)
class Release:
    """Of ansible-core. `requirements/packaging/NAME.txt` pins it, and the `ansible` package that goes with it."""

    name: str
    python: tuple[int, int]  # the oldest that it runs on

    def pin(self, package):
        return next(line for line in (PINS / f"{self.name}.txt").read_text().split() if line.startswith(f"{package}=="))


OLDEST, CURRENT, NEWEST = Release("2.18", (3, 11)), Release("2.19", (3, 11)), Release("newest", (3, 13))


def run(*command, cwd=None, env=None):
    finished = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
    )
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


def uv(*arguments):
    return run(BIN / "uv", "--quiet", *arguments)


def find_python(oldest):
    if sys.version_info >= oldest:
        return sys.executable
    wanted = "{}.{}".format(*oldest)
    # uv looks on PATH and among its own, where pyenv's shims hide the versions that are not selected.
    folders = [os.environ["PATH"]]
    with suppress(OSError):
        root = subprocess.run(["pyenv", "root"], capture_output=True, text=True).stdout.strip()
        folders[:0] = map(str, sorted(Path(root).glob(f"versions/{wanted}.*/bin")))
    found = subprocess.run(
        [BIN / "uv", "python", "find", "--system", "--no-project", f">={wanted}"],
        env=os.environ | {"PATH": os.pathsep.join(folders)},
        capture_output=True,
        text=True,
    )
    return found.stdout.strip() or pytest.skip(f"no Python {wanted} or later on PATH, in pyenv or among uv's")


class Installation:
    """A virtual environment and a collections path, both empty at first."""

    def __init__(self, directory, python=sys.executable):
        self.directory = directory
        self.bin = directory / "venv/bin"
        self.collections = directory / "collections/ansible_collections"
        self.collections.mkdir(parents=True)
        uv("venv", "--no-project", "--python", python, self.bin.parent)

    @property
    def environment(self):
        outside = [folder for folder in os.environ["PATH"].split(os.pathsep) if Path(folder) != BIN]
        return {
            "PATH": os.pathsep.join([str(self.bin), *outside]),
            "PYTHONPATH": "",
            # Compiling what is imported, once, is quicker than compiling everything or nothing.
            "PYTHONDONTWRITEBYTECODE": "",
            "ANSIBLE_COLLECTIONS_PATH": str(self.collections.parent),
        }

    def pip(self, command, *arguments):
        uv("pip", command, "--python", self.bin / "python", *arguments)

    def install(self, *arguments):
        """With the libraries at the versions that the other tests use."""
        pins = [line for line in CONSTRAINTS.read_text().splitlines() if not line.startswith(_FOLLOW_THE_RELEASE)]
        (self.directory / "constraints.txt").write_text("\n".join(pins))
        self.pip("install", "--constraint", self.directory / "constraints.txt", *arguments)

    def run(self, program, *arguments, cwd=None, **environment):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
        own = {"HOME": str(self.directory), "LC_ALL": "C.UTF-8", **self.environment, **environment}
        return run(self.bin / program, *arguments, cwd=cwd or self.directory, env=inherited | own)

    def galaxy_install(self, source):
        # Galaxy may be out of reach, so the dependencies come from the `ansible` package.
        self.run("ansible-galaxy", "collection", "install", "--no-deps", source)


_FOLLOW_THE_RELEASE = ("ansible==", "ansible-core==", "resolvelib==")


class InstalledProject(Project):
    def __init__(self, directory, installation, **variables):
        super().__init__(directory, ansible_python_interpreter=str(installation.bin / "python"), **variables)
        self.installation = installation
        self.environment |= installation.environment

    def command(self, program, *arguments):
        return super().command(self.installation.bin / program, *arguments)


class Workshop:
    def __init__(self, directory):
        self.directory = directory

    @cached_property
    def source(self):
        """A repository whose one commit is the checkout as it is now, so that uncommitted work is tested too."""
        copy = self.directory / "source"
        for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
            if (ROOT / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, copy / name)
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
        for step in (("init",), ("add", "."), ("commit", "--no-verify", "--message", "Snapshot")):
            run(*git, *step, cwd=copy)
        for name in LITTER:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_text("litter")
        return copy

    @property
    def git_url(self):
        return f"git+{self.source.as_uri()}"

    @cached_property
    def tarball(self):
        run(BIN / "ansible-galaxy", "collection", "build", "--output-path", self.directory / "dist", self.source)
        return next(self.directory.glob("dist/*.tar.gz"))

    @cached_property
    def wheel(self):
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", self.directory / "dist", self.source)
        return next(self.directory.glob("dist/*.whl"))

    def installation(self, name, release):
        """With the vendors' collections, and nothing else."""
        python = find_python(release.python)
        installation = Installation(self.directory / name, python)
        bundle = self.directory / f"ansible-{release.name}"
        if not bundle.exists():
            uv("pip", "install", "--python", python, "--no-deps", "--target", bundle, release.pin("ansible"))
        for vendor in VENDORS:
            # Where a release has dropped one, users take it from Galaxy. Here the development environment has it.
            places = [bundle, *(Path(each) for each in sys.path if each.endswith("site-packages"))]
            found = (place / "ansible_collections" / vendor for place in places)
            if origin := next(filter(Path.exists, found), None):
                shutil.copytree(origin, installation.collections / vendor, ignore=shutil.ignore_patterns("tests"))
        return installation

    def install(self, way, release, name=None):
        installation = self.installation(name or way, release)
        core = release.pin("ansible-core")
        if way in ("wheel", "pip-git"):
            installation.install(core, self.wheel if way == "wheel" else self.git_url)
        else:
            installation.install(core)
            installation.galaxy_install(self.tarball if way == "tarball" else self.git_url)
            installation.install("--requirement", installation.collections / "rackwire/fabric/meta/requirements.txt")
        return installation
