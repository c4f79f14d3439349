"""Runs programs on the switch, with the log, refusals and planted faults of any lab switch."""

import shlex
import threading

from tests.lab.sonic import calls, shell
from tests.lab.sonic.programs import PROGRAMS, Call
from tests.lab.sonic.redis_server import to_bytes
from tests.lab.switch import Hangup

# One for all switches, since they share a Redis and read each other's state. Tests and SSH servers are threads.
LOCK = threading.RLock()
INPUT_MARK = "<<<"  # in a log's entry, before the program's input


class Session:
    """A step, for a Fault, is one call that may write to a database. To ignore it is to answer as if it had."""

    def __init__(self, switch):
        self.switch = switch
        self.closed = False

    def run(self, arguments, stdin=""):
        """The exit code, the output and the error output of one program."""
        # Ansible quotes the line once more, for `sh -c`.
        if len(to_bytes(f"/bin/sh -c {shlex.quote(shlex.join(arguments))} && sleep 0")) >= shell.MAX_ARG_STRLEN:
            return calls.failure("/bin/bash: Argument list too long")
        results = []
        code = shell.run_command(self, list(arguments), lambda: stdin, results.append)
        return calls.Result(code, "".join(each.output for each in results), "".join(each.errors for each in results))

    def call(self, arguments, stdin, *, is_root):
        with LOCK:
            switch = self.switch
            if self.closed or not switch.reachable:
                self._hang_up()
            words, has_sudo = calls.without_sudo(arguments)
            entry = shlex.join([*arguments, INPUT_MARK, stdin] if stdin else arguments)
            switch.record(entry)
            switch.swss.tick()
            if any(each[: len(no.split())] == no.split() for no in switch.unauthorized for each in (arguments, words)):
                return calls.failure(
                    f"/usr/bin/{words[0]} authorize failed by TACACS+ with given arguments, not executing"
                )
            fault = switch.fault_at(entry, configures=calls.configures(words, stdin))
            is_root = is_root or has_sudo or switch.logs_in_as_root
            result = _run(Call(switch, words, stdin, is_root, None if fault == "drop" else fault))
            if fault == "drop":
                self._hang_up()
            return result

    def close(self):
        """A second passes before anyone can look again."""
        if not self.closed:
            self.closed = True
            self.switch.wait(1)

    def _hang_up(self):
        self.close()
        raise Hangup


def _run(call):
    name = call.words[0]
    if name not in PROGRAMS:
        return calls.failure(f"/bin/sh: 1: {name}: command not found", 127)
    try:
        return PROGRAMS[name](call)
    except OSError as failure:
        return calls.failure(f"{name}: {failure}")
