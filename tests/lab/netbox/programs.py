"""Find the programs that NetBox needs of the machine."""

import os
import shutil
import subprocess
from pathlib import Path

_PYTHONS = ("3.12", "3.13", "3.14")


class CannotStart(Exception):
    """Says what is missing or what failed."""


def run(*command, **options):
    """What the command printed. CannotStart has the end of that if it fails."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    if done.returncode:
        raise CannotStart(f"{Path(command[0]).name} failed:\n{done.stdout[-3000:]}")
    return done.stdout


def python():
    """On PATH, or among pyenv's, whose shims are on PATH but fail unless that version is selected."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
    for version in _PYTHONS:
        for found in (shutil.which(f"python{version}"), *sorted(pyenv.glob(f"{version}.*/bin/python"))):
            if found and subprocess.run([found, "--version"], capture_output=True).returncode == 0:
                return found
    raise CannotStart(
        "it needs Python 3.12 or later. Put python3.12 on PATH: pyenv, `uv python install` and conda-forge have it."
    )


def postgresql(program):
    """Debian keeps the server's programs off PATH."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debians[-1] if debians else shutil.which("initdb")
    if not initdb:
        raise CannotStart("it needs PostgreSQL 15 or later. Install the package postgresql, or put initdb on PATH.")
    return Path(initdb).resolve().with_name(program)


def redis_server():
    """Debian's redis-tools has the server under another name, and no service. It must be called redis-server."""
    found = shutil.which("redis-server") or shutil.which("redis-check-rdb")
    if not found:
        raise CannotStart("it needs Redis 6 or later. Install the package redis-tools, or put redis-server on PATH.")
    return found
