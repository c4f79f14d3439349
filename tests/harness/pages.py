"""Follows a page of the manual as its reader does: types its commands, and compares the output that it shows."""

import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from tests.lab.project import Run

DOCS = Path(__file__).parents[2] / "docs"
_FENCED = re.compile(r"^( *)```(\w+)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# What differs from one run to the next.
_VARYING = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # a UUID
    r"|plan-[0-9a-f]{16}"  # a plan's digest
    r"|deploy=[0-9a-f]{8}/[0-9a-f]+"  # a marker's deployment
    r"|\b[0-9a-f]{12}\b"  # a change's ID
    r"|[\d-]{10} [\d:]{8}"  # a time
    r"|(?<=, by )\S+(?=: )"  # the user's name
)


@dataclass(frozen=True)
class Block:
    language: str
    text: str


def blocks_of(text):
    return [Block(language, textwrap.dedent(body)) for _, language, body in _FENCED.findall(text)]


def assert_shows(shown, printed):
    """The lines that the page shows were printed, whole and together."""
    assert _comparable(shown) in _comparable(printed), f"The page shows:\n{shown}\nbut this was printed:\n{printed}"


def _comparable(text):
    # A busy machine may make any task slow enough to show its progress.
    lines = (line for line in text.splitlines() if not line.startswith("progress: "))
    return "\n" + "".join(_VARYING.sub("…", line).rstrip() + "\n" for line in lines)


class Terminal:
    """One bash, so that a block has the folder and the variables that the one before it left."""

    def __init__(self, directory, environment, scratch):
        self._script, self._output = scratch / "typed.sh", scratch / "printed.txt"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self._bash = subprocess.Popen(["bash", "--norc"], cwd=directory, env=environment, **pipes)

    def type(self, commands):
        """The Run's code is that of the last command that failed, so no failure hides behind a later success."""
        self._script.write_text(f"trap '__code=$?' ERR\n{commands}\ntrap - ERR\n")
        self._bash.stdin.write(f"__code=0; . '{self._script}' </dev/null >'{self._output}' 2>&1; echo $__code\n")
        return Run(int(self._bash.stdout.readline()), self._output.read_text())

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self._bash.communicate(timeout=60)
