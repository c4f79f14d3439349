"""Runs SONiC's programs."""

import json
import shlex
from typing import Any

from ...switch.errors import Rejected, Unreadable
from ...switch.transport import Shell

AS_ROOT = ("sudo", "-n")


class Host:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def run(self, *arguments: str) -> str:
        """A program's output. Raises Rejected."""
        finished = self._shell.run(arguments)
        if finished.exit_code:
            # With a terminal, as under `become`, errors come with the output.
            said = (finished.stderr.strip() or finished.stdout.strip()).rpartition("\n")[2][:200]
            raise Rejected(_named(arguments), said or f"it ended with {finished.exit_code}")
        return finished.stdout

    def output_or_reason(self, *arguments: str) -> str:
        """For a program whose refusal reads as an answer that is not the expected one."""
        try:
            return self.run(*arguments)
        except Rejected as rejected:
            return rejected.reason

    def ask(self, *arguments: str) -> dict[str, Any]:
        """A program's output, which is a JSON object."""
        output = self.run(*arguments)
        try:
            answer = json.loads(output[max(output.find("{"), 0) :])
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            # It may hold secrets, so only what comes before any JSON is quoted.
            raise Unreadable(_named(arguments), output.partition("{")[0])
        return answer

    def evaluate(self, database: str, script: str, *arguments: str) -> dict[str, Any]:
        return self.ask("sonic-db-cli", database, "EVAL", script, "0", *arguments)

    def sleep(self, seconds: float) -> None:
        self.run("sleep", f"{seconds:.1f}")


def spelt(data: object) -> str:
    """JSON without an apostrophe, which each shell on the way would quote at five times its length."""
    return json.dumps(data, separators=(",", ":")).replace("'", r"\u0027")


def _named(arguments: tuple[str, ...]) -> str:
    return f"`{shlex.join(arguments[:3] if 'EVAL' in arguments else arguments)}`"
