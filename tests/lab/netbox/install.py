"""Install NetBox and migrate its database, once for all checkouts: `python -m tests.lab.netbox.install`."""

import fcntl
import os
import re
import shutil
import signal
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lab.netbox.backends import backends
from tests.lab.netbox.programs import CannotStart, postgresql, python, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rackwire-lab", "netbox")
_REQUIREMENTS = Path(__file__).parents[3] / "requirements/netbox.txt"


def installed():
    """The folder of NetBox's programs, and a dump of its migrated database. Waits for whoever is making them."""
    pins = re.findall(r"^\S+==\S+$", _REQUIREMENTS.read_text(), re.MULTILINE)
    (release,) = (pin.replace("==", "-") for pin in pins if pin.startswith("netbox=="))
    major = re.search(r"\d+", run(postgresql("pg_dump"), "--version"))[0]
    environment = CACHE / f"{release}-{sha256(' '.join(pins).encode()).hexdigest()[:12]}"
    dump = CACHE / f"{release}-postgresql-{major}.dump"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (environment / "installed").exists() or not (environment / "bin/python").exists():
            print(f"lab: installing {release} in {CACHE}", flush=True)
            _install(environment)
        if not dump.exists():
            print("lab: migrating NetBox's database. That takes minutes, and is done once", flush=True)
            _migrate(environment / "bin", dump)
    return environment / "bin", dump


def _install(environment):
    shutil.rmtree(environment, ignore_errors=True)
    run(python(), "-m", "venv", "--without-pip", environment)
    uv = (sys.executable, "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode")
    run(*uv, "--python", environment, "--requirement", _REQUIREMENTS)
    (environment / "installed").touch()


def _migrate(programs, dump):
    unfinished = dump.with_suffix(".unfinished")
    with TemporaryDirectory(prefix="rackwire-netbox-") as directory, backends(Path(directory)) as environment:
        run(programs / "netbox", "migrate", "--no-input", env=environment, cwd=directory)
        run(postgresql("pg_dump"), "--format=custom", f"--file={unfinished}", "netbox", env=environment)
    unfinished.rename(dump)


if __name__ == "__main__":
    # PostgreSQL and Redis run in sessions of their own, so they would outlive us if a signal skipped the cleanup.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        installed()
    except CannotStart as failure:
        sys.exit(f"Cannot install NetBox: {failure}")
