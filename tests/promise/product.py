"""Runs the collection's playbooks in process. This is the only file of the judge that imports the collection.

Each is its function in `jobs`. What stands in is the inventory, the SSH connection below the drivers, and clouds.yaml.
"""

import re
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from types import SimpleNamespace
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid, Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal import entries
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.errors import SessionLost
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transport import Finished
from tests.harness.inventory import MemoryInventory
from tests.harness.playbooks import PLAYBOOKS, as_only_cloud
from tests.lab.switch import Hangup

_CODE = re.compile(rf" \[({'|'.join(Code)})\]")


@dataclass(frozen=True)
class Problem:
    severity: str
    text: str


@dataclass(frozen=True)
class Summary:
    """All that an operator learns from a run."""

    status: int
    lines: tuple[str, ...]
    problems: tuple[Problem, ...]


def run_playbook(playbook, inventory, connections, cloud, *, limit=(), check=False, extra=None):
    """Run the playbook of that name, and return its Summary.

    `inventory` has each host's variables, `connections` each host's Connection, and `cloud` stands for clouds.yaml.
    `extra` has the variables of `-e`.
    """
    transports = {host: _Transport(connection) for host, connection in connections.items()}
    hosts = MemoryInventory({"switches": inventory}, transports, extra or {}, tuple(limit), check)
    try:
        with as_only_cloud(cloud):
            result = PLAYBOOKS[playbook](hosts)
            if playbook == "answer_calls" and result.unread:
                # As Ironic's driver does.
                called, wider = {"rackwire_called_switch": limit[0]}, (*limit, *result.unread)
                result = PLAYBOOKS[playbook](MemoryInventory({"switches": inventory}, transports, called, wider, check))
    except (Refusal, Invalid) as failure:
        return _ended_by(failure)
    if playbook == "answer_calls":
        return _of_answers(result.answers)
    return Summary(2 if result.failed_hosts else 0, result.lines, _problems_in(result.lines))


def _of_answers(answers):
    """In place of a summary there is the error that Ironic is given, and the warnings that its service logs."""
    errors = [f"error: {error}" for error in dict.fromkeys(error for answer in answers for error in answer.errors)]
    problems = (problem for answer in answers for problem in answer.problems)
    lines = (*errors, *(f"warning: {each.node}: {each.message}" for each in problems if not each.is_error))
    return Summary(2 if errors else 0, lines, _problems_in(lines))


def _problems_in(lines):
    """Problems are read from the summary's text. Their fields would tell more than an operator is told.

    The code is taken out, so that a word in it cannot pass for one that the message should have.
    """
    parts = (_CODE.sub("", line).partition(": ") for line in lines)
    return tuple(Problem(severity, text) for severity, _, text in parts if severity in ("error", "warning"))


def _ended_by(failure):
    """A `run_once` task that fails ends the playbook, and its message is all that the operator sees."""
    lines = tuple(str(failure).splitlines())
    return Summary(2, lines, tuple(Problem("error", line) for line in lines))


@contextmanager
def at_site(clock, cloud):
    """Give the collection a site's clock. Runs that overlap must be inside this, as they end in any order.

    The lab keeps the real one, since its switches reckon the time of day from that and the monotonic clock together.
    """

    class SiteTime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(clock.read(), tz)

    site_time = SimpleNamespace(**vars(time) | {"time": clock.read})
    with as_only_cloud(cloud), patch.object(entries, "datetime", SiteTime), ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if name.startswith("ansible_collections.rackwire.") and vars(module).get("time") is time:
                patches.enter_context(patch.object(module, "time", site_time))
        yield


class _Transport:
    """What a driver speaks through, over one of the judge's connections."""

    def __init__(self, connection):
        self._connection = connection

    @property
    def prompt(self):
        return self._connection.prompt

    def send(self, request, *, is_slow=False):
        return self._ask(self._connection.send, request)

    def capabilities(self):
        return self._ask(self._connection.capabilities)

    def run(self, arguments, stdin=""):
        return Finished(*self._ask(self._connection.run, arguments))

    def _ask(self, method, *arguments):
        try:
            return method(*arguments)
        except Hangup:
            raise SessionLost("the session was lost") from None

    def reconnect(self):
        self._connection.close()
