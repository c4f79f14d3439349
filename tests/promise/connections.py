"""A run's connection to a switch, and the trouble that can strike it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from tests.lab.switch import Fault, Hangup


class Killed(BaseException):
    """The run was killed. Like SIGKILL, it gives the run no chance to unlock or roll back."""


@dataclass(frozen=True)
class Trouble:
    """Something that strikes one switch in the middle of a run.

    | Kind     | What happens                                                        |
    | kill     | The run is killed                                                   |
    | cut      | The switch goes out of reach for the rest of the run                |
    | forbid   | AAA refuses this kind of command, for the whole run                 |
    | reject, ignore, drop | The lab's Fault of that kind                            |
    """

    kind: str
    switch: str
    command: str | None  # the kind of command to wait for; None waits for the first change to the switch
    delay: int  # how many requests, or steps of a Fault, pass after that

    def __str__(self):
        if self.kind == "forbid":
            return f"{self.switch} refuses `{self.command}`"
        start = f"`{self.command}`" if self.command else "change"
        return f"{self.kind} on {self.switch}, {self.delay} after the first {start}"


def kind_of_command(request):
    """An RPC's name, or a command's first two words up to any name or number, as `Switch.unauthorized` takes them."""
    if rpc := re.match(r"\s*<([\w-]+)", request):
        return rpc[1]
    words = request.strip().removeprefix("do ").split()[:2]
    return " ".join(takewhile(re.compile("[a-z][a-z-]*").fullmatch, words))


class Connection:
    def __init__(self, leaf, *, is_reachable=True, trouble=None, turns=None):
        self.leaf = leaf
        self.was_used = False
        self.was_struck = False
        self._is_reachable = is_reachable
        self._trouble = trouble
        self._turns = turns
        self._countdown = None
        self._session = None
        self._commands = []
        self._first_change = None  # how many commands had been sent by then
        leaf.switch.watchers.append(self._note_change)
        if trouble and trouble.kind == "forbid" and trouble.command:
            leaf.switch.unauthorized = {trouble.command}

    def _note_change(self, _switch):
        if self._first_change is None:
            self._first_change = len(self._commands)

    @property
    def prompt(self):
        return self._session.prompt if self._session and not self._session.closed else ""

    def send(self, request):
        return self._session_for(kind_of_command(request)).send(request)

    def capabilities(self):
        return self._session_for("hello").capabilities

    def run(self, arguments):
        return self._session_for(arguments[0]).run(arguments)

    def _session_for(self, command):
        if self._turns:
            self._turns.perhaps_give_way()
        self._commands.append(command)
        if self._trouble and self._is_reachable:
            self._approach_trouble(command)
        if self.was_struck and self._trouble.kind == "kill":
            raise Killed
        if not self._is_reachable or (self.was_struck and self._trouble.kind == "cut"):
            self.close()
            raise Hangup
        self._session = self._session or self.leaf.switch.open_session()
        self.was_used = True
        return self._session

    def _approach_trouble(self, command):
        trouble = self._trouble
        if trouble.kind == "forbid":
            self.was_struck |= f"{command} ".startswith(f"{trouble.command} ")
        elif self._countdown is not None:
            self._countdown -= 1
        elif command == trouble.command or (trouble.command is None and self._first_change is not None):
            self._countdown = trouble.delay
            if trouble.kind in ("reject", "ignore", "drop"):
                self.leaf.switch.fault = Fault(trouble.kind, trouble.delay)
        if self._countdown == 0 and trouble.kind in ("kill", "cut"):
            self.was_struck = True

    def close(self):
        if self._session:
            self._session.close()
        self._session = None

    def end_run(self):
        """The switch sees the session end, however the run did."""
        self.close()
        self.leaf.switch.unauthorized = set()
        fault = self.leaf.switch.fault
        if self._trouble and fault:
            self.was_struck = fault.struck is not None
            self.leaf.switch.fault = None
        self.leaf.switch.watchers.remove(self._note_change)
        if self._first_change is not None and not self.was_struck:
            self.leaf.usual_commands = list(dict.fromkeys(self._commands))
            self.leaf.usual_commands_after_change = self._commands[self._first_change :]
