"""docs/tutorial.md from top to bottom, as typed. Only the lab's TCP ports are replaced, by free ones."""

import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import pytest

from tests.harness.pages import DOCS, Terminal, assert_shows, blocks_of
from tests.lab.ironic import free_port, wait_until
from tests.lab.tutorial import CABLES, Server

ROOT = DOCS.parent
LAB_PORTS = ("6385", "2201", "2202")


@contextmanager
def first_terminal(command, environment, log):
    """Start the lab and wait until it is ready. It must stop cleanly afterwards."""
    with log.open("w") as output:
        lab = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=output)
    try:
        wait_until(lambda: "lab: ready" in log.read_text() or lab.poll() is not None, "the lab to start", 240)
        yield
    finally:
        lab.terminate()
        lab.wait(timeout=60)
    assert lab.returncode == 0, log.read_text()


def vlans_of(server, log):
    """Each VLAN that its simulated switch has put the server's frames on, in turn."""
    return [int(vlan) for vlan in re.findall(rf"{server} is now on VLAN (\d+)", log.read_text())]


@pytest.mark.slow
def test_from_an_empty_folder_to_a_managed_rack(tmp_path):
    ports = {usual: str(free_port()) for usual in LAB_PORTS}
    page = re.sub(rf"\b({'|'.join(ports)})\b", lambda found: ports[found[0]], (DOCS / "tutorial.md").read_text())
    start, *blocks = blocks_of(page)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "OS_"))}
    environment |= {"HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
    # A socket's path has a short limit, which one under a scratch directory would pass.
    environment["ANSIBLE_PERSISTENT_CONTROL_PATH_DIR"] = str(Path.home() / ".ansible/pc")
    log = tmp_path / "lab.log"

    with (
        first_terminal([*shlex.split(start.text), "--ports", *ports.values()], environment, log),
        Terminal(ROOT, environment, tmp_path) as terminal,
    ):
        for number, block in enumerate(blocks):
            if block.language == "sh":
                before = vlans_of("web-01", log)
                run = terminal.type(block.text)
                shown = takewhile(lambda each: each.language != "sh", blocks[number + 1 :])
                assert run.code == (2 if any("error: " in each.text for each in shown) else 0), block.text + run.output
                if "--check" in block.text:
                    assert vlans_of("web-01", log) == before
            elif block.language in ("yaml", "ini"):
                name = block.text.splitlines()[0].removeprefix("# ")
                (tmp_path / "rack" / name).write_text(block.text)
            elif block.text.startswith("lab: "):
                # The switches change at the same time, so their lines come in any order.
                for line in block.text.splitlines():
                    assert_shows(line, log.read_text())
            else:
                assert_shows(block.text, run.output)
                if block.language == "text":
                    assert block.text.count("warning: ") == run.output.count("warning: "), run.output

    assert vlans_of("web-01", log) == [9, 10, 100, 120, 9]
    assert vlans_of("web-02", log) == [9]
    assert "cannot boot" not in log.read_text()


def test_a_server_that_cannot_reach_ironic_says_so_once(capsys):
    server = Server(CABLES[0])
    for _ in range(2):
        server.boot_for_inspection(ironic=None, node=None)
    assert capsys.readouterr().out == "lab: web-01 cannot boot: it is on VLAN 1, and Ironic is on VLAN 9\n"


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "tests.lab", "rack", "--ports", "0", "0", port]
        finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert finished.returncode == 1
    assert finished.stderr == f"Cannot start tor-2 on port {port}: it is in use. Choose another with --ports.\n"
