"""Runs molecule's scenarios, each in namespaces of its own, so that nothing of a lab outlives it."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

from tests.lab.containers import image
from tests.lab.containers.podman import scratch
from tests.lab.containers.shell import run
from tests.lab.containers.topology import Lab
from tests.lab.ironic import free_port, wait_until

# These take longest, so they start first.
_SLOW = ("own_switches", "spine_and_leaf", "network_manager", "bond_and_trunk", "evpn")
_FOLDERS = {path.parent.name for path in image.REPOSITORY.glob("extensions/molecule/*/molecule.yml")}
SCENARIOS = (*_SLOW, *sorted(_FOLDERS.difference(_SLOW)))
_MODULE = [sys.executable, "-m", "tests.lab.containers"]
_PROGRAMS = ("ethtool", "ip", "mke2fs", "mmdebstrap", "podman", "qemu-system-x86_64", "runc", "ssh", "unshare")
_LONGEST_SECONDS = 1800


def test(scenarios):
    if os.geteuid():
        sys.exit("The containerized lab needs root.")
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        sys.exit(f"The containerized lab needs {', '.join(missing)}. Run .ci/packages.")
    image.build()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda name: _isolated(name, live=len(scenarios) == 1), scenarios))
    for name, (passed, seconds) in zip(scenarios, results, strict=True):
        print(f"{name}: {'passed' if passed else 'FAILED'} in {seconds:.0f} s")
    failures = sum(not passed for passed, _ in results)
    print(f"molecule: {len(results) - failures} passed, {failures} failed")
    return bool(failures)


def in_own_namespaces(*program):
    """The command that runs a program so. That must begin with `furnish_namespaces`."""
    # When the first process of a PID namespace ends, the kernel ends the rest. Until then the shell reaps orphans.
    command = ["timeout", "--foreground", "--signal=KILL", str(_LONGEST_SECONDS), "setpriv", "--pdeathsig=KILL"]
    command += ["unshare", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]
    return [*command, "bash", "-c", '"$@"; exit', "-", *program]


def _isolated(scenario, *, live):
    command = in_own_namespaces(*_MODULE, "inside", scenario)
    print(f"Starting {scenario}", flush=True)
    started = time.monotonic()
    output = None if live else subprocess.PIPE
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT, text=True)
    print(finished.stdout or "", flush=True)
    return finished.returncode == 0, time.monotonic() - started


def furnish_namespaces():
    if os.getppid() != 1:
        sys.exit("This is a step of `make molecule`.")
    for folder in ("/run", "/dev/shm"):
        run("mount", "-t", "tmpfs", "tmpfs", folder)
    run("ip", "link", "set", "lo", "up")


def inside(scenario):
    furnish_namespaces()
    return _molecule(scenario, Path("/run/lab"))


def own_switches(inventory):
    """No namespace, root or container: the switches are wherever the user's machine reaches them."""
    if not inventory.exists():
        sys.exit(f"There is no inventory at {inventory}.")
    folder = Path(mkdtemp(prefix="rackwire-"))
    # Said first, in case the run is interrupted.
    print(f"The switches' configuration from before the run goes to {folder}/before", flush=True)
    code = _molecule("own_switches", folder, RACKWIRE_LAB_INVENTORY=str(inventory.resolve()))
    if code:
        print(f"The logs, and the switches' configuration from before the run, are in {folder}")
    else:
        shutil.rmtree(folder)
    return code


def _molecule(scenario, folder, **more):
    for name in ("logs", "inventory"):
        (folder / name).mkdir(parents=True)
    (folder / "inventory/lab.json").write_text('{"switches": {}, "nodes": {}}')
    ours = not more
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("OS_", "MOLECULE_", "RACKWIRE_LAB", *["ANSIBLE_"] * ours))
    }
    sheltered = {"HOME": str(folder), "XDG_CACHE_HOME": str(image.CACHE.parent), "ANSIBLE_HOST_KEY_CHECKING": "false"}
    environment = inherited | {
        "RACKWIRE_LAB": str(folder),
        "RACKWIRE_LAB_IRONIC": f"http://127.0.0.1:{free_port()}",
        "RACKWIRE_LAB_INVENTORY": str(folder / "inventory/lab.json"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LC_ALL": "C.UTF-8",
        "NO_PROXY": "127.0.0.1",
        "MOLECULE_EPHEMERAL_DIRECTORY": str(folder / "molecule"),
        "ANSIBLE_DEPRECATION_WARNINGS": "false",
        "NO_COLOR": "1",
        **(sheltered if ours else {}),
        **more,
    }
    command = ["molecule", "test", "--no-command-borders", "--scenario-name", scenario]
    code = subprocess.call(command, cwd=image.REPOSITORY, env=environment)
    for log in sorted(filter(Path.is_file, folder.glob("logs/*"))) if code else ():
        if lines := [line for line in log.read_text(errors="replace").splitlines() if "[INFO/" not in line]:
            print(f"--- the end of {log.name}", *lines[-25:], sep="\n")
    return code


def create(scenario):
    """Leaves a process behind that holds the lab, since each of molecule's steps is a run of its own."""
    log = scratch() / "logs/lab.log"
    with log.open("w") as output:
        options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, "start_new_session": True}
        holder = subprocess.Popen([*_MODULE, "hold", scenario], **options)
    wait_until(lambda: holder.poll() is not None or (scratch() / "ready").exists(), "the lab to start", 900)
    return None if holder.poll() is None else log.read_text()


def hold(scenario):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    (scratch() / "holder").write_text(str(os.getpid()))
    try:
        with Lab() as lab:
            import_module(f"extensions.molecule.{scenario}.lab").build(lab)
            # Only now, since a part of it asks Ironic.
            inventory = image.REPOSITORY / "extensions/molecule" / scenario / "inventory"
            shutil.copytree(inventory, scratch() / "inventory", dirs_exist_ok=True)
            (scratch() / "ready").touch()
            while True:
                signal.pause()
    finally:
        (scratch() / "holder").unlink()


def destroy():
    holder = scratch() / "holder"
    if holder.exists():
        os.kill(int(holder.read_text()), signal.SIGTERM)
        wait_until(lambda: not holder.exists(), "the lab to stop", 300)
