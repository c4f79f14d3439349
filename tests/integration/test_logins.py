"""Each way of logging in to a command line, and of failing to, with each SSH library. A host is a case."""

import asyncio
import json
import re
import socket
import sys

import asyncssh
import pytest

from tests.harness.vendor_modules import gathered, gathering_play
from tests.lab.models import MODELS, one_of_each_family
from tests.lab.ssh import serving

MODEL = MODELS["eos"]
SECRET = "s3cret-word"
BECOME = {"ansible_become": True, "ansible_become_method": "enable"}
# What `ssh -W` does on a jump host.
RELAY = """
import os, select, socket, sys

with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as switch:
    ends = {0: switch.fileno(), switch.fileno(): 1}
    while data := os.read(source := select.select(list(ends), [], [])[0][0], 4096):
        os.write(ends[source], data)
"""
# Says what a real action's transport meets, without the cost of a whole job.
ACTION = """
import os
from functools import partial

from ansible_collections.ansible.netcommon.plugins.connection import libssh
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.switch_action import SwitchAction
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.transports import AnsibleTerminal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.errors import SessionLost

# libssh finds the home folder in the user database, and not by HOME.
libssh.Session = partial(libssh.Session, knownhosts=os.path.expanduser("~/.ssh/known_hosts"))


class ActionModule(SwitchAction):
    def act(self, arguments):
        terminal, met = AnsibleTerminal(self), []
        for line in self.task_vars.get("lines", ["show running-config"]):
            try:
                terminal.send(line)
                met.append(terminal.prompt)
            except SessionLost as loss:
                met.append(str(loss))
        terminal.release()
        with open(f"{self.task_vars['playbook_dir']}/{self.host}.met", "a") as file:
            print(*met, sep="\\n", file=file)
        return {}
"""


def new_key():
    return asyncssh.generate_private_key("ecdsa-sha2-nistp256")


class Cases:
    def __init__(self, project, library):
        self.project = project
        self.switches = {}
        project.variables["ansible_network_cli_ssh_type"] = library
        project.environment["ANSIBLE_LOG_PATH"] = str(project.directory / "ansible.log")
        project.write("action_plugins/converse.py", ACTION)

    def add(self, name, variables=None, server=None, serve=None, **options):
        switch = self.switches[name] = MODEL.switch(hostname=name, **options)
        switch.serve = serve or switch.serve
        port = self.project.enter_context(serving(switch, **server or {}))
        self.project.switches[name] = MODEL.host_variables(port) | (variables or {})
        return port

    def run(self, *more_tasks):
        """For each host, the prompt or the failure after each line."""
        play = {"hosts": "switches", "gather_facts": False, "tasks": [{"converse": {}}, *more_tasks]}
        run = self.project.run([play], "--forks", "20", "-vvvv")
        assert run.code == 0 and "Traceback" not in run.output, run.output
        assert "local domain socket" not in run.output, "a helper process was started"
        met = {path.stem: path.read_text().splitlines() for path in self.project.directory.glob("*.met")}
        log = (self.project.directory / "ansible.log").read_text()
        assert SECRET not in run.output + json.dumps(met) + log
        assert set(re.findall(r" p=\d+ u=\S+ n=(\S+)", log)) == {"ansible"}, "a library wrote to the log from a fork"
        return met


@pytest.fixture(params=["libssh", "paramiko"])
def cases(project, request):
    return Cases(project, request.param)


def test_each_way_in(cases, project):
    key = new_key()
    # paramiko cannot read every key in OpenSSH's own format.
    project.write("key", key.export_private_key("pkcs1-pem").decode()).chmod(0o600)
    authorized = {"authorized_client_keys": asyncssh.import_authorized_keys(key.export_public_key().decode())}
    cases.add("password")
    cases.add("key", {"ansible_password": None, "ansible_private_key_file": "key"}, authorized)
    cases.add("plain-user", {"lines": ["show version"]}, privileged=False)
    cases.add("enable", BECOME, privileged=False)
    cases.add("secret", BECOME | {"ansible_become_password": SECRET}, privileged=False, enable_password=SECRET)
    cases.add("modular", supervisor="s1")
    cases.add("long", config="".join(f"vlan {number}\n   name vlan-{number}\n" for number in range(2, 2000)))

    # Only the jump host knows where these are: nothing listens on their own port.
    closed = project.enter_context(socket.socket())
    closed.bind(("127.0.0.1", 0))
    relay = f"{sys.executable} -I {project.write('relay.py', RELAY)}"
    ways = {"jump": ("ansible_paramiko_proxy_command", "{}")}
    if project.variables["ansible_network_cli_ssh_type"] == "libssh":
        ways["jump-libssh"] = ("ansible_libssh_proxy_command", "{}")
        ways["jump-args"] = ("ansible_ssh_common_args", '-o ProxyCommand="{}"')
    for name, (variable, form) in ways.items():
        command = form.format(f"{relay} {cases.add(name)}")
        project.switches[name] |= {"ansible_port": closed.getsockname()[1], variable: command}

    # These have one address and one user, by which Ansible would take one's session for the other's.
    others = ["key", "secret"]
    delegated = {
        "converse": {},
        "loop": others,
        "delegate_to": "{{ item }}",
        "when": "inventory_hostname == 'password'",
    }
    assert cases.run(delegated) == {name: [f"{name}#"] for name in cases.switches} | {
        "password": ["password#", "key#", "secret#"],
        "plain-user": ["plain-user>"],
        "modular": ["modular(s1)#"],
    }
    for name, switch in cases.switches.items():
        assert switch.logins == 1 + (name in others) and "terminal length 0" in switch.log, name


def test_each_way_to_be_kept_out_or_cut_off(cases, project):
    async def say_nothing(process):
        await process.stdin.read()

    async def leave_at_a_command(process):
        process.stdout.write(b"leaving#")
        while not (line := await process.stdin.readuntil(b"\r")).startswith(b"bye"):
            process.stdout.write(line + b"\nleaving#")
        process.exit(0)

    async def answer_late(process):
        process.stdout.write(b"late#")
        while line := await process.stdin.read(1000):
            await asyncio.sleep(timeout + 1 if line.startswith(b"slow") else 0)
            process.stdout.write(line + b"\nlate#")

    timeout = 8
    brief = {"ansible_command_timeout": timeout}
    cases.add("password", {"ansible_password": SECRET})
    cases.add("enable", BECOME | {"ansible_become_password": SECRET}, privileged=False, enable_password="another")
    cases.add("no-secret", BECOME | brief, privileged=False, enable_password="another")
    cases.add("no-prompt", brief, serve=say_nothing)
    cases.add("leaving", {"lines": ["first", "bye", "next"]}, serve=leave_at_a_command)
    cases.add("late", brief | {"lines": ["first", "slow", "next"]}, serve=answer_late)
    silent = project.enter_context(socket.create_server(("127.0.0.1", 0)))
    project.switches["silent"] = MODEL.host_variables(silent.getsockname()[1]) | brief

    met = cases.run()
    assert met.pop("leaving") == ["leaving#", *["the session was lost: the switch closed the connection"] * 2]
    assert met.pop("late") == ["late#", *[f"the session was lost: it did not answer within {timeout} s"] * 2]
    assert cases.switches["leaving"].logins == cases.switches["late"].logins == 1
    for name, cause in (
        ("password", "authenticat"),
        ("enable", "enable mode; check ansible_become_password"),
        ("no-secret", "set ansible_become_password"),
        ("no-prompt", "within"),
        ("silent", ""),
    ):
        (message,) = met[name]
        assert message.startswith("cannot log in: ") and cause in message.lower(), met


def test_host_keys_are_checked(cases, project):
    key = new_key()
    listed = {
        cases.add("known", server={"server_host_keys": [key]}): key,
        cases.add("changed"): key,
    }
    cases.add("unknown")
    cases.add("unchecked", {"ansible_host_key_checking": False})
    lines = "".join(f"[127.0.0.1]:{port} {each.export_public_key().decode()}" for port, each in listed.items())
    known_hosts = project.write(".ssh/known_hosts", lines)
    project.environment["ANSIBLE_HOST_KEY_CHECKING"] = "true"

    met = cases.run()
    assert (met["known"], met["unchecked"]) == (["known#"], ["unchecked#"])
    assert met["changed"][0].startswith("cannot log in: ") and met["unknown"][0].endswith("add that to known_hosts")
    assert cases.switches["changed"].logins == cases.switches["unknown"].logins == 0
    assert known_hosts.read_text() == lines


def test_the_vendors_modules_may_come_before_and_after_ours(project):
    models = [model for model in one_of_each_family() if model.can("resource_modules")]
    operations = []
    for number, model in enumerate(models):
        project.add_switch(model.name, model, f"00:1b:54:aa:01:{number:02}")
        port = {"switch_id": model.name, "port_name": model.port(1), "mode": "access", "native_vlan": 100}
        operations.append({"operation": "update_port", **port})
    before = [
        {"hosts": model.name, "gather_facts": False, "tasks": gathering_play(model, model.name)["tasks"][:1]}
        for model in models
    ]
    after = [gathering_play(model, model.name) for model in models]
    ours = {"ansible.builtin.import_playbook": "rackwire.fabric.change_ports"}
    run = project.run([*before, ours, *after], rackwire_operations=operations, ansible_buffer_read_timeout=0)
    assert run.code == 0, run.output
    for model in models:
        assert gathered(model, run, model.name)[model.port(1)][0] == 100, model
