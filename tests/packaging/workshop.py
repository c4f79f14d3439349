"""Builds the packages, and installs them as a user would, where the checkout cannot be seen."""

import os
import re
import shutil
import subprocess
import sys
import warnings
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tests.lab.project import BIN, Project

ROOT = Path(__file__).parents[2]
PINS = ROOT / "requirements/packaging"
CONSTRAINTS = ROOT / "requirements/constraints.txt"
VENDORS = ("ansible/netcommon", "ansible/utils", "cisco/ios", "junipernetworks/junos")
# What the current `ansible` package needs.
CURRENT_PYTHON = (3, 13)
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


def readme_blocks(language):
    """The code blocks of the README's "Use it"."""
    section = (ROOT / "README.md").read_text().partition("\n## Use it\n")[2].partition("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.DOTALL | re.MULTILINE)


def oldest(package):
    return re.search(rf"^{package}==\S+", (PINS / "oldest.txt").read_text(), re.MULTILINE)[0]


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


def current_python():
    if sys.version_info >= CURRENT_PYTHON:
        return sys.executable
    wanted = "{}.{}".format(*CURRENT_PYTHON)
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
    if not found.stdout.strip():
        warnings.warn(f"The current Ansible is not tried: no Python {wanted} on PATH, in pyenv or uv.", stacklevel=1)
    return found.stdout.strip() or sys.executable


class Installation:
    """A home folder, with a virtual environment and a collections path."""

    def __init__(self, directory, venv):
        self.directory = directory
        self.bin = venv / "bin"
        self.collections = directory / "collections/ansible_collections"
        self.collections.mkdir(parents=True)

    @classmethod
    def empty(cls, directory):
        uv("venv", "--no-project", "--python", sys.executable, directory / "venv")
        return cls(directory, directory / "venv")

    @property
    def libraries(self):
        (found,) = self.bin.parent.glob("lib/*/site-packages")
        return found

    @property
    def environment(self):
        outside = [folder for folder in os.environ["PATH"].split(os.pathsep) if Path(folder) != BIN]
        return {
            "PATH": os.pathsep.join([str(self.bin), *outside]),
            "PYTHONPATH": "",
            # Compiling what is imported, once, is quicker than compiling everything or nothing.
            "PYTHONDONTWRITEBYTECODE": "",
            "ANSIBLE_DEPRECATION_WARNINGS": "true",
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

    @cached_property
    def by_the_readme(self):
        """What the README's own commands install today: no version is pinned, and pip is the real one."""
        home = self.directory / "readme"
        (home / "bin").mkdir(parents=True)
        (home / "bin/python3").symlink_to(Path(current_python()).resolve())
        # pip keeps the settings and the cache of whoever runs the tests.
        kept = {"XDG_CONFIG_HOME": str(Path.home() / ".config"), "XDG_CACHE_HOME": str(Path.home() / ".cache")}
        own = {"HOME": str(home), "PATH": f"{home}/bin{os.pathsep}{os.defpath}", "PYTHONPATH": "", "PIP_COMPILE": "0"}
        script = readme_blocks("sh")[0] + 'echo "$VIRTUAL_ENV"'
        output = run("bash", "-ec", script, cwd=self.source, env=kept | os.environ | own)
        return Installation(home, Path(output.splitlines()[-1]))

    @cached_property
    def on_the_oldest_ansible(self):
        """From the tarball, with the libraries that it names."""
        installation = Installation.empty(self.directory / "oldest")
        bundle = installation.directory / "bundle"
        installation.pip("install", "--no-deps", "--target", bundle, oldest("ansible"))
        for vendor in VENDORS:
            (installation.collections / vendor).parent.mkdir(exist_ok=True)
            shutil.move(bundle / "ansible_collections" / vendor, installation.collections / vendor)
        installation.install(oldest("ansible-core"))
        installation.galaxy_install(self.tarball)
        installation.install("--requirement", installation.collections / "rackwire/fabric/meta/requirements.txt")
        return installation
