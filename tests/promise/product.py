"""Runs the collection's playbooks in process. This is the only file of the judge that imports the collection.

The action plugins are the real ones, called in the order of the roles' tasks. What stands in is Ansible around them,
the SSH connection below the drivers, and clouds.yaml.
"""

import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import attrgetter
from types import SimpleNamespace
from unittest.mock import patch
from uuid import uuid4

from ansible.utils.display import Display

from ansible_collections.rackwire.fabric.plugins.action import (
    ironic_cabling,
    ironic_import,
    ironic_import_draft,
    ironic_info,
    ironic_quarantine,
    journal_info,
    report,
    switch_calls,
    switch_choice,
    switch_config,
    switch_import_info,
    switch_info,
    switch_node_info,
    switch_pair_info,
    switch_ports,
    switch_surveys,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller import internals
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.transports import TRANSPORTS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import session as ironic_session
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal import entries
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.errors import SessionLost
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transport import Finished
from tests.lab.switch import Hangup

REGISTERED = ["__rackwire_ironic", "__rackwire_switch", "__rackwire_cabling", "__rackwire_history"]
REGISTERED += ["__rackwire_switch_later", "__rackwire_quarantine", "__rackwire_import", "__rackwire_choice"]
SURVEYS = ["__rackwire_gathered", "__rackwire_outside", "__rackwire_gathered_again", "__rackwire_pair"]
QUARANTINES = {"quarantine": "disable_port", "lift_quarantine": "enable_port"}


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
    play = _Play(inventory, connections, [host for host in inventory if not limit or host in limit], check, extra)
    variables = play.get_vars(play.hosts[0])
    with _stand_ins(cloud):
        if playbook == "change_ports":
            _operate(play, variables.get("rackwire_operations", []))
        elif playbook in QUARANTINES:
            nodes = variables.get("rackwire_nodes", "")
            _operate(play, [{"operation": QUARANTINES[playbook], "nodes": nodes}])
        elif playbook == "answer_calls":
            return _answer_calls(play, variables["rackwire_calls"])
        elif playbook == "import_switches":
            if (imported := _import_switches(play)).get("failed"):
                return _ended_by(imported)
        elif playbook == "history":
            if (history := play.once(journal_info, "__rackwire_history")).get("failed"):
                return _ended_by(history)
        else:
            ironic = play.once(ironic_info, "__rackwire_ironic", for_switches=True, for_undo=playbook == "undo")
            if ironic.get("failed"):
                return _ended_by(ironic)
            hosts = _choose(play, ironic, "verify" if playbook == "verify" else "apply")["hosts"]
            _survey(play, ironic, hosts)
            module = switch_info if playbook == "verify" else switch_config
            play.on(hosts, module, "__rackwire_switch", ironic=ironic, pair_info=",".join(SURVEYS), defer_failure=True)
        if playbook == "verify":
            play.once(ironic_cabling, "__rackwire_cabling", registered="__rackwire_switch")
        result = play.once(report, "__rackwire_report", registered=REGISTERED, verify=playbook == "verify")
    if result.get("failed"):
        return _ended_by(result)
    has_failed = any(host in result["failed_hosts"] for host in play.hosts)
    return Summary(2 if has_failed else 0, tuple(result["summary"]), _problems_in(result["summary"]))


def _choose(play, ironic, purpose):
    """The `hosts` that the run goes on with, and those that it has only `searched`."""
    if "search" not in ironic:
        return {"hosts": play.hosts, "searched": []}
    asked, own, others = {"ironic": ironic, "purpose": purpose}, "__rackwire_own_traces", "__rackwire_other_traces"
    play.on(ironic["own_switches"], switch_node_info, own, **asked)
    doubt = play.once(switch_choice, "__rackwire_doubt", **asked, own=own)
    play.on(doubt["to_search"], switch_node_info, others, **asked)
    choice = play.once(switch_choice, "__rackwire_choice", **asked, own=own, others=others)
    return choice | {"hosts": [host for host in play.hosts if host not in choice["spared"]]}


def _survey(play, ironic, hosts):
    if not ironic["paired"]:
        return
    play.on([host for host in ironic["paired"] if host in hosts], switch_pair_info, "__rackwire_pair", ironic=ironic)
    gathered = _read_outside(play, ironic, "__rackwire_pair")
    if gathered["wanted"]:
        again = play.wanting("__rackwire_pair") if len(ironic["paired"]) > 1 else []
        play.on(again, switch_pair_info, "__rackwire_again", ironic=ironic, pair_info=",".join(SURVEYS[:2]))
        play.once(switch_surveys, "__rackwire_gathered_again", registered="__rackwire_again")


def _read_outside(play, ironic, asking):
    gathered = play.once(switch_surveys, "__rackwire_gathered", registered=asking)
    play.delegated(gathered["outside"], switch_pair_info, "__rackwire_outside", ironic=ironic)
    return gathered


def _operate(play, operations):
    cables = play.once(ironic_info, "__rackwire_cables", for_operations=operations)
    arguments = {"operations": operations, "ironic": cables, "defer_failure": True}
    play.on(play.hosts, switch_ports, "__rackwire_switch", **arguments, ask_first=True)
    if waiting := play.wanting("__rackwire_switch"):
        _read_outside(play, cables, "__rackwire_switch")
        play.on(waiting, switch_ports, "__rackwire_switch_later", **arguments, pair_info="__rackwire_outside")
    if "quarantines" in cables:
        registered = ["__rackwire_switch", "__rackwire_switch_later"]
        play.once(ironic_quarantine, "__rackwire_quarantine", ironic=cables, registered=registered)


def _import_switches(play):
    """The result of the last task that was run."""
    if (ironic := play.once(ironic_info, "__rackwire_before_import", for_switches=True)).get("failed"):
        return ironic
    choice = _choose(play, ironic, "cables")
    play.on(choice["hosts"], switch_import_info, "__rackwire_reading", ironic=ironic)
    draft = play.once(
        ironic_import_draft, "__rackwire_draft", readings="__rackwire_reading", searched=choice["searched"]
    )
    if draft.get("failed"):
        return draft
    _survey(play, draft, play.hosts)
    hosts = [host for host in play.hosts if host in draft["intents"]]
    play.on(hosts, switch_import_info, "__rackwire_trial", ironic=draft, pair_info=SURVEYS, trial=True)
    return play.once(ironic_import, "__rackwire_import", draft=draft, trials="__rackwire_trial")


def _answer_calls(play, calls):
    """In place of a summary there is the error that Ironic is given, and the warnings that its service logs."""
    result = play.once(switch_calls, "__rackwire_calls", calls=calls, ask_first=True)
    if "wants" in result:
        play.delegated(result["wants"], switch_pair_info, "__rackwire_outside", ironic=result)
        result = play.once(switch_calls, "__rackwire_answers", calls=calls, pair_info=["__rackwire_outside"])
    problems = (problem for answer in result.get("answers", ()) for problem in answer["problems"])
    lines = [f"error: {line}" for line in result.get("msg", "").splitlines()]
    lines += [f"warning: {each.get('node')}: {each['message']}" for each in problems if each["severity"] == "warning"]
    return Summary(2 if result.get("failed") else 0, tuple(lines), _problems_in(lines))


def _problems_in(lines):
    """Problems are read from the summary's text. Their codes and fields would tell more than an operator is told."""
    parts = (line.partition(": ") for line in lines)
    return tuple(Problem(severity, text) for severity, _, text in parts if severity in ("error", "warning"))


def _ended_by(result):
    """A `run_once` task that fails ends the playbook, and its message is all that the operator sees."""
    lines = tuple(result["msg"].splitlines())
    return Summary(2, lines, tuple(Problem("error", line) for line in lines))


@contextmanager
def _stand_ins(cloud):
    with (
        patch.dict(TRANSPORTS, dict.fromkeys(TRANSPORTS, _Transport)),
        patch.object(ironic_session, "OpenStackConfig", lambda: SimpleNamespace(get_one=lambda *_, **__: cloud)),
        patch.object(internals, "load_extra_vars", attrgetter("extra")),
        patch.object(Display, "warning", lambda *_, **__: None),
    ):
        yield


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
    with _stand_ins(cloud), patch.object(entries, "datetime", SiteTime), ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if name.startswith("ansible_collections.rackwire.") and vars(module).get("time") is time:
                patches.enter_context(patch.object(module, "time", site_time))
        yield


class _Transport:
    """What a driver speaks through, over one of the judge's connections."""

    def __init__(self, action):
        self._connection = action._connection.lab_connection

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

    def release(self):
        """The session stays open until the playbook ends, as a persistent connection does."""


@cache
def _without_argument_checks(action_class):
    """Ansible's validation would copy the whole result of ironic_info for each switch."""

    class Unchecked(action_class):
        def validate_argument_spec(self, specification):
            return None, {name: self._task.args.get(name, each.get("default")) for name, each in specification.items()}

    return Unchecked


class _Play:
    """As much of Ansible as the action plugins use: a play, its variable manager, inventory, loader and templar."""

    def __init__(self, inventory, connections, hosts, check, extra=None):
        self.hosts = hosts
        self.extra = self._extra_vars = extra or {}
        self._variables = {host: dict(variables) for host, variables in inventory.items()}
        self._connections = connections
        self._check = check
        self._id = uuid4()
        self._inventory = SimpleNamespace(
            get_host=lambda host: host,
            get_hosts=lambda *_, **__: [SimpleNamespace(name=host) for host in inventory],
        )

    def once(self, plugin, register, **arguments):
        result = self._run(plugin, self.hosts[0], arguments)
        for host in self.hosts:
            self._variables[host][register] = result
        return result

    def on(self, hosts, plugin, register, **arguments):
        for host in hosts:
            self._variables[host][register] = self._run(plugin, host, arguments)

    def delegated(self, hosts, plugin, register, **arguments):
        """Run once, in a loop that is delegated to each of these switches in turn."""
        results = [self._run(plugin, self.hosts[0], arguments | {"switch": host}, host) for host in hosts]
        for host in self.hosts:
            self._variables[host][register] = {"results": results}

    def wanting(self, registered):
        return [host for host in self.hosts if self._variables[host].get(registered, {}).get("wants")]

    def get_vars(self, host, **_):
        return (
            self._variables[host]
            | self._extra_vars
            | {
                "inventory_hostname": host,
                "ansible_play_batch": self.hosts,
                "ansible_play_hosts_all": self.hosts,
                "hostvars": SimpleNamespace(raw_get=self._variables.get),
            }
        )

    def _run(self, plugin, host, arguments, delegate=None):
        variables = self.get_vars(delegate or host)
        task = SimpleNamespace(
            args=arguments,
            async_val=0,
            check_mode=self._check,
            diff=False,
            _uuid=self._id,
            _role=None,
            get_play=lambda: self,
            get_variable_manager=lambda: self,
        )
        connection = SimpleNamespace(
            transport=variables["ansible_connection"],
            lab_connection=self._connections[delegate or host],
            _shell=SimpleNamespace(tmpdir="unused"),
        )
        context = SimpleNamespace(
            network_os=variables.get("ansible_network_os"),
            remote_addr=variables["ansible_host"],
            port=variables["ansible_port"],
        )
        templar = SimpleNamespace(template=lambda value: value)
        templar.copy_with_new_env = lambda **_: templar
        action = _without_argument_checks(plugin.ActionModule)(task, connection, context, self, templar)
        return action.run(task_vars=self.get_vars(host))
