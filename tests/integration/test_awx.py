"""docs/examples/awx, without AWX: its definitions against awx.awx's argument specs, its jobs under ansible-runner.

What AWX does is taken from the source of release 24.6.1. tests/packaging takes the image as far as its build context.
"""

import importlib
import json
import shutil
import threading
from base64 import b64encode
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import ansible_runner
import jinja2
import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES, Variables, row_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.from_operations import parse_operations
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import read_settings
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.fabric import Fabric
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal.undo import planned_undo
from ansible_collections.rackwire.fabric.plugins.plugin_utils.node.rollout.settings import read_rollout
from tests.harness.fleet import OTHER_SWITCH_ID, SETTINGS, SWITCH_ID, Records, access
from tests.harness.front import answering
from tests.harness.netbox import Tables
from tests.harness.variables import variables_seen
from tests.lab.models import MODELS
from tests.lab.project import Project
from tests.lab.ssh import PASSWORD, USER

EXAMPLE = Path(__file__).parents[2] / "docs/examples/awx"
IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]
WORKFLOW = "Fabric - plan, approve, apply"
SITE = {"fabric_slices": 2, "switch_login": {"username": USER, "password": PASSWORD, "become_password": PASSWORD}}
# Stands in for each awx.awx module, which would call the API even in check mode.
RECORDER = """
import json
from ansible.plugins.action import ActionBase

class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        with open(task_vars["record"], "a") as record:
            print(json.dumps([self._task.action.rpartition(".")[2], self._task.args]), file=record)
        return {}
"""


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    """Each call that configure.yml makes, as (module, arguments)."""
    project = Project(tmp_path_factory.mktemp("configure"))
    for task in yaml.load((EXAMPLE / "configure.yml").read_text(), yaml.BaseLoader)[0]["tasks"]:
        module = next(key for key in task if key.startswith("awx.awx.")).rpartition(".")[2]
        project.write(f"stubs/ansible_collections/awx/awx/plugins/action/{module}.py", RECORDER)
    project.environment["ANSIBLE_COLLECTIONS_PATH"] = str(project.directory / "stubs")
    record = project.directory / "record"
    run = project.run(EXAMPLE / "configure.yml", "-e", f"@{EXAMPLE}/site.example.yml", record=str(record), **SITE)
    assert run.code == 0 and "change-me" not in run.output, run.output
    return [json.loads(line) for line in record.read_text().splitlines()]


def named(definitions, module):
    return {each.get("name") or each["identifier"]: each for kind, each in definitions if kind == module}


def validator_of(name, monkeypatch):
    module = importlib.import_module(f"ansible_collections.awx.awx.plugins.modules.{name}")

    class Captured(Exception):
        pass

    def capture(argument_spec, supports_check_mode=False, **rules):
        raise Captured(ArgumentSpecValidator(argument_spec, **rules))

    with monkeypatch.context() as patch, pytest.raises(Captured) as captured:
        patch.setattr(module, "ControllerAPIModule", capture)
        module.main()
    return captured.value.args[0]


def test_the_definitions_suit_the_argument_specs(definitions, monkeypatch):
    for module, arguments in definitions:
        validator = validator_of(module, monkeypatch)
        assert validator.validate(arguments).error_messages == [], (module, arguments)
        assert validator.validate({**arguments, "misspelt": 1}).error_messages


def test_what_a_definition_names_is_defined_before_it(definitions):
    kinds = {
        "credential": "credential credentials",
        "execution_environment": "execution_environment default_environment",
        "project": "project source_project unified_job_template",
        "inventory": "inventory",
        "inventory_source": "unified_job_template",
        "job_template": "unified_job_template",
        "workflow_job_template": "workflow_job_template",
        "workflow_job_template_node": "success_nodes always_nodes",
        "credential_type": "credential_type",
    }
    known = {option: set() for options in kinds.values() for option in options.split()}
    known["credential_type"].add("Machine")
    for module, arguments in definitions:
        for option in known.keys() & arguments.keys():
            names = arguments[option] if isinstance(arguments[option], list) else [arguments[option]]
            assert set(names) <= known[option], (module, option)
        for option in kinds.get(module, "").split():
            known[option].add(arguments.get("name") or arguments["identifier"])


def test_templates_and_surveys(definitions):
    templates, credentials = named(definitions, "job_template"), named(definitions, "credential")
    assert {EXAMPLE / each["playbook"] for each in templates.values()} == set(EXAMPLE.glob("playbooks/*"))
    for template in templates.values():
        types = [credentials[name]["credential_type"] for name in template["credentials"]]
        assert len(types) == len(set(types))
    for _, arguments in definitions:
        questions = arguments.get("survey_spec", {}).get("spec", [])
        assert bool(questions) == arguments.get("survey_enabled", False)
        for question in questions:
            assert question["variable"] in {*NAMES, "quarantine_node"} and question["question_name"]
            assert question["type"] in ("text", "textarea", "multiplechoice") and question["required"] in (True, False)
        variables = {question["variable"] for question in questions}
        assert "rackwire_allow_loss" in variables or "rackwire_max_resets" not in variables
    without_ironic = {name for name, each in templates.items() if "Fabric Ironic" not in each["credentials"]}
    assert without_ironic == {"Fabric - check switches", "Fabric - history"}
    assert {name for name, each in templates.items() if int(each["job_slice_count"]) > 1} == {
        "Fabric - apply",
        "Fabric - apply approved plan",
        "Fabric - apply these plans",
    }


def surveys(definitions):
    """The questions of each template and workflow, by its name and then by their variables."""
    specs = {each["name"]: each["survey_spec"]["spec"] for _, each in definitions if "survey_spec" in each}
    return {name: {question["variable"]: question for question in spec} for name, spec in specs.items()}


def test_every_playbook_has_a_template_but_those_that_awx_cannot_run():
    playbooks = {path.stem for path in (EXAMPLE.parents[2] / "playbooks").glob("*.yml")}
    # Ironic's driver runs the first, the files of the second would not last, and the third needs two logins.
    assert playbooks - {path.stem for path in EXAMPLE.glob("playbooks/*")} == {"answer_calls", "render", "site"}


@pytest.mark.parametrize(
    ("name", "entry_point"),
    [
        ("plan, approve, apply", "switches/main"),
        ("apply", "switches/main"),
        ("apply these plans", "switches/main"),
        ("change ports", "switches/operations"),
        ("quarantine", "switches/quarantine"),
        ("lift quarantine", "switches/lift_quarantine"),
        ("undo", "switches/undo"),
        ("update Ironic", "ironic/update"),
        ("update NetBox", "netbox/main"),
        ("configure nodes", "nodes/main"),
    ],
)
def test_a_survey_asks_for_each_consent_that_its_role_takes_and_for_a_ticket(definitions, name, entry_point):
    rows = map(row_of, ("adopt", "allow_loss", "max_resets", "allow_restart", "readdress_nodes", "ticket"))
    taken = {row.full_name for row in rows if entry_point in row.roles}
    assert taken and taken <= surveys(definitions)[f"Fabric - {name}"].keys()


def settings(values):
    return read_settings("tor-1", values)


def records_to_undo(values):
    """Without records it would go on to the journal, and raise a Refusal."""
    return planned_undo(Variables(values), settings(values), SimpleNamespace(switches={}))


def nodes_to_readdress(values):
    return Fabric(values, None, [settings(values)]).allocating_scope.readdress


REFUSED = "refused"
WEB = frozenset({"web-01"})
# For each variable: how the product reads it, a value for the inventory, and what a blank answer must come to where
# the inventory has none, and where it has that. A consent is withdrawn, and a limit stays.
BLANKS = {
    "rackwire_nodes": (lambda values: settings(values).scope.nodes, "web-01", None, WEB),
    "rackwire_phase": (lambda values: settings(values).scope.phase, "idle", None, "idle"),
    "rackwire_adopt": (lambda values: settings(values).safety.may_adopt("web-01"), True, False, False),
    "rackwire_allow_loss": (lambda values: settings(values).safety.allows_loss("web-01"), True, False, False),
    "rackwire_max_resets": (lambda values: settings(values).safety.max_resets, 0, None, 0),
    "rackwire_approved_plan": (lambda values: settings(values).safety.approved_plans, [], set(), set()),
    "rackwire_allow_restart": (lambda values: read_rollout(values).allow_restart, True, False, False),
    "rackwire_readdress_nodes": (nodes_to_readdress, "web-01", set(), set()),
    "rackwire_changes": (records_to_undo, None, REFUSED, REFUSED),
    "rackwire_operations": (
        lambda values: parse_operations(values["rackwire_operations"], settings(values)),
        [{"operation": "enable_port", "node": "web-01"}],
        REFUSED,
        REFUSED,
    ),
}
# The first two guard nothing, and the third is no variable of the collection: `test_a_blank_node…` runs its jobs.
NO_GUARDS = {"rackwire_ticket", "rackwire_since", "quarantine_node"}


@pytest.mark.parametrize(("blank", "has_nulls"), [("", False), (" \r\n", False), ("", True)], ids=repr)
def test_no_blank_answer_loosens_a_guard(definitions, project, blank, has_nulls):
    asked = {variable for questions in surveys(definitions).values() for variable in questions}
    assert asked == BLANKS.keys() | NO_GUARDS, "say in BLANKS what a blank answer to a new question must mean"
    project.switches["tor-1"] = dict.fromkeys(BLANKS) if has_nulls else {}
    project.switches["tor-2"] = {name: row[1] for name, row in BLANKS.items()}
    answers = project.write("answers.yml", yaml.dump(dict.fromkeys(asked, blank), Dumper=Literal))
    seen = variables_seen(project, "-e", f"@{answers}", rackwire_undo="last")

    def meaning(name, host):
        try:
            return BLANKS[name][0](seen[host])
        except Invalid as invalid:
            return REFUSED if name in str(invalid) else invalid

    found = {name: (meaning(name, "tor-1"), meaning(name, "tor-2")) for name in BLANKS}
    assert found == {name: row[2:] for name, row in BLANKS.items()}


def test_no_default_answer_gives_a_consent_or_hides_a_templates_own_variable(definitions):
    asked = surveys(definitions)
    for question in (each for questions in asked.values() for each in questions.values() if "default" in each):
        read, _, unanswered, _ = BLANKS[question["variable"]]
        assert read(SETTINGS | {question["variable"]: question["default"]}) == unanswered
    for name, template in named(definitions, "job_template").items():
        assert template["extra_vars"].keys().isdisjoint({**asked.get(name, {}), **asked[WORKFLOW]})


class Api(BaseHTTPRequestHandler):
    """As much of Ironic as these jobs use. It starts at once, and wants the login of site.example.yml."""

    def do_GET(self):
        self._send(*self._answer())

    def do_PATCH(self):
        steps = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, record = self._answer()
        for step in steps if status == 200 else ():
            key = step["path"].removeprefix("/extra/")
            if step["op"] == "remove":
                del record["extra"][key]
            else:
                record["extra"][key] = step["value"]
        self._send(status, record)

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("X-OpenStack-Ironic-API-Maximum-Version", "1.96")
        self.end_headers()
        self.wfile.write(json.dumps(body if status == 200 else {"error_message": ""}).encode())

    def _answer(self):
        if self.headers["Authorization"] != f"Basic {b64encode(b'netops:change-me').decode()}" or not self.server.is_up:
            return 401, None
        url = urlsplit(self.path)
        kind, _, uuid = url.path.removeprefix("/v1/").partition("/")
        records = self.server.records.get(kind, [])
        if uuid:
            return next(((200, each) for each in records if uuid in (each["uuid"], each.get("name"))), (404, None))
        nodes = parse_qs(url.query).get("node")
        return 200, {kind: [record for record in records if not nodes or record["node_uuid"] in nodes]}

    def log_message(self, *_):
        pass


class Literal(yaml.SafeDumper):
    """AWX tags what a survey or an artifact gives, so that Ansible never takes it for a template."""


Literal.add_representer(str, lambda dumper, text: dumper.represent_scalar("!unsafe", text))


@dataclass(frozen=True)
class Job:
    succeeded: bool
    output: str
    artifacts: dict


class Awx:
    """Starts jobs as AWX does: from a stored inventory, with credentials at prompts and in the environment."""

    def __init__(self, definitions, project, ironic):
        self.definitions, self.project, self.ironic = definitions, project, ironic
        self.inventory = None
        self._numbers = count()

    def _injected(self, name="Fabric Ironic"):
        credential = named(self.definitions, "credential")[name]
        injectors = named(self.definitions, "credential_type")[credential["credential_type"]]["injectors"]
        inputs = credential["inputs"] | {"url": f"http://127.0.0.1:{self.ironic.server_port}"}
        return {name: jinja2.Template(text).render(inputs) for name, text in injectors["env"].items()}

    def sync(self):
        source = named(self.definitions, "inventory_source")["Fabric inventory"]
        self.project.environment = self._injected()
        run = self.project.command("ansible-inventory", "--export", "--list", "-i", source["source_path"], "--output=s")
        self.project.environment = {}
        if run.code == 0:
            self.inventory = json.loads((self.project.directory / "s").read_text())
        return run

    def _slice(self, number, slices):
        """Every n-th host by name, nodes and switches alike."""
        hosts = sorted(self.inventory["_meta"]["hostvars"])[number::slices]
        groups = {
            name: {**group, "hosts": [host for host in group.get("hosts", []) if host in hosts]}
            for name, group in self.inventory.items()
        }
        return groups | {"_meta": {"hostvars": {host: self.inventory["_meta"]["hostvars"][host] for host in hosts}}}

    def launch(self, name, slices=None, **answers):
        template = named(self.definitions, "job_template")[name]
        slices = slices or int(template["job_slice_count"])
        survey = template.get("survey_spec", {}).get("spec", [])
        variables = template["extra_vars"] | {each["variable"]: each.get("default", "") for each in survey} | answers
        jobs = [self._run(template, self._slice(number, slices), variables) for number in range(slices)]
        # Key by key, and the last slice wins.
        artifacts = {key: value for job in jobs for key, value in job.artifacts.items()}
        return Job(all(job.succeeded for job in jobs), "".join(job.output for job in jobs), artifacts)

    def _run(self, template, inventory, variables):
        private = f"jobs/{next(self._numbers)}"
        script = self.project.write(f"{private}/hosts", f"#!/bin/sh\ncat <<'END'\n{json.dumps(inventory)}\nEND\n")
        script.chmod(0o700)
        self.project.write(f"{private}/env/extravars", yaml.dump(variables, Dumper=Literal))
        options, passwords = ["--diff", *["--check"] * (template["job_type"] == "check")], {}
        environment = self.project.prepare()
        for credential in map(named(self.definitions, "credential").get, template["credentials"]):
            login = credential["inputs"]
            if credential["credential_type"] == "Machine":
                options += [
                    "-u",
                    login["username"],
                    "--ask-pass",
                    *["--ask-become-pass"] * ("become_password" in login),
                ]
                passwords[r"SSH password:\s*?$"] = login["password"]
                passwords[r"BECOME password.*:\s*?$"] = login.get("become_password", "")
            else:
                environment |= self._injected(credential["name"])
        runner = ansible_runner.run(
            private_data_dir=str(self.project.directory / private),
            project_dir=str(self.project.directory),
            playbook=template["playbook"],
            inventory=str(script),
            limit=template["limit"],
            cmdline=" ".join(options),
            passwords=passwords,
            envvars=environment | {"ANSIBLE_NOCOLOR": "1"},
            settings={"pexpect_timeout": 0.2},
            # By default it takes over the signals of the process that runs the tests.
            cancel_callback=lambda: False,
            timeout=900,
            quiet=True,
        )
        stats = [event["event_data"] for event in runner.events if event["event"] == "playbook_on_stats"]
        with runner.stdout as output:
            return Job(runner.status == "successful", output.read(), stats[0]["artifact_data"] if stats else {})


@pytest.fixture
def awx(definitions, tmp_path):
    records = Records()
    records.server("web-01", IOS.port(1), access(100))
    # A name that YAML or Python would read as a number.
    records.port(records.node("1e3"), JUNOS.port(1), access(200), OTHER_SWITCH_ID)
    shutil.copytree(EXAMPLE, tmp_path / "project")
    with Project(tmp_path / "project") as project, ThreadingHTTPServer(("127.0.0.1", 0), Api) as ironic:
        ironic.records, ironic.is_up = records, True
        threading.Thread(target=ironic.serve_forever, daemon=True).start()
        awx = Awx(definitions, project, ironic)
        awx.ios = project.add_switch("tor-1", IOS, SWITCH_ID)
        awx.junos = project.add_switch("tor-2", JUNOS, OTHER_SWITCH_ID)
        for name, variables in project.switches.items():
            address = {key: variables[key] for key in ("ansible_host", "ansible_port")}
            project.write(f"inventory/host_vars/{name}.yml", address)
        synced = awx.sync()
        assert synced.code == 0, synced.output
        yield awx
        ironic.shutdown()


def ports(awx):
    return awx.ios.ports()[IOS.port(1)], awx.junos.ports()[JUNOS.port(1)]


def test_the_jobs_that_ask_netbox_have_its_token(awx):
    tables = Tables()
    tables.vlans(100, 200)
    devices = (("tor-1", IOS), ("tor-2", JUNOS))
    interfaces = [tables.interface(tables.device(host), model.port(1)) for host, model in devices]
    assert awx.launch("Fabric - apply", slices=1).succeeded
    with answering(tables) as netbox:
        job = awx.launch("Fabric - update NetBox", rackwire_netbox_url=netbox.url, rackwire_ticket="{{ CHG-1 }}")
    assert job.succeeded and [each["changelog_message"] for each in interfaces] == ["{{ CHG-1 }}"] * 2, job.output
    assert {each.headers["authorization"] for each in netbox.asked} == {"Token change-me"}
    templates = named(awx.definitions, "job_template")
    with_token = {name for name, each in templates.items() if "Fabric NetBox" in each["credentials"]}
    assert with_token == {"Fabric - update NetBox", "Fabric - update Ironic", "Fabric - verify"}


def test_the_workflow_then_quarantine(awx):
    steps = named(awx.definitions, "workflow_job_template_node")
    assert (steps["plan"]["always_nodes"], steps["approve"]["success_nodes"]) == (["approve"], ["apply"])
    assert not steps["approve"]["always_nodes"] and not steps["plan"]["success_nodes"]
    survey = named(awx.definitions, "workflow_job_template")[WORKFLOW]["survey_spec"]["spec"]
    answers = {question["variable"]: "" for question in survey}

    plan = awx.launch(steps["plan"]["unified_job_template"], **answers)
    assert plan.succeeded and "switchport access vlan 100" in plan.output, plan.output
    assert plan.artifacts["rackwire_approved_plan"].keys() == {"tor-1", "tor-2"}
    assert not awx.ios.saves and not awx.junos.saves

    applied = awx.launch(steps["apply"]["unified_job_template"], **plan.artifacts | answers)
    assert applied.succeeded and applied.output.count("PLAY RECAP") == 2, applied.output
    assert [port.vlans for port in ports(awx)] == [{100}, {200}]
    assert "is not a variable" not in applied.output

    awx.ironic.is_up = False
    synced = awx.sync()
    assert synced.code != 0 and "answered 401" in synced.output, synced.output
    shut = awx.launch("Fabric - quarantine", quarantine_node="1e3")
    assert shut.succeeded and [port.enabled for port in ports(awx)] == [True, False], shut.output
    text = '{{ 6 * 7 }}"}, {"operation": "disable_port", "node": "web-01'
    refused = awx.launch("Fabric - quarantine", quarantine_node=text)
    assert not refused.succeeded and [port.enabled for port in ports(awx)] == [True, False]
    problems = {(problem["severity"], problem["node"]) for problem in refused.artifacts["rackwire_problems"]}
    assert problems == {("error", text), ("warning", text)}  # the warnings are that Ironic could not be asked
    lifted = awx.launch("Fabric - lift quarantine", quarantine_node="1e3")
    assert not lifted.succeeded and "Lift it again once Ironic can be asked" in lifted.output, lifted.output
    assert [port.enabled for port in ports(awx)] == [True, True]

    awx.ironic.is_up = True
    extra = awx.ironic.records["nodes"][0]["extra"]
    shut = awx.launch("Fabric - quarantine", quarantine_node="web-01")
    assert shut.succeeded and "rackwire_quarantine" in extra and not ports(awx)[0].enabled, shut.output
    lifted = awx.launch("Fabric - lift quarantine", quarantine_node="web-01")
    assert lifted.succeeded and "rackwire_quarantine" not in extra and ports(awx)[0].enabled, lifted.output


def test_a_blank_node_is_neither_quarantined_nor_lifted_whatever_the_inventory_names(awx):
    awx.inventory["all"].setdefault("vars", {})["rackwire_nodes"] = "web-01"
    for name, blank in (("Fabric - quarantine", ""), ("Fabric - lift quarantine", " ")):
        job = awx.launch(name, quarantine_node=blank)
        assert not job.succeeded and "it names no node [invalid-variable]" in job.output, job.output
    assert not awx.ios.log and not awx.junos.log


def test_what_was_not_approved_is_not_applied(awx):
    # As after a plan that failed before it had any artifact.
    unplanned = awx.launch("Fabric - apply approved plan", slices=1)
    assert not unplanned.succeeded and unplanned.output.count("refused, and not changed") == 2, unplanned.output
    unpasted = awx.launch("Fabric - apply these plans", slices=1)
    assert not unpasted.succeeded and unpasted.output.count("refused, and not changed") == 2, unpasted.output
    assert not awx.ios.saves and not awx.junos.saves

    sliced = awx.launch("Fabric - plan", slices=2)
    assert sliced.artifacts["rackwire_approved_plan"].keys() == {"tor-1"}, sliced.output
    applied = awx.launch("Fabric - apply approved plan", slices=1, **sliced.artifacts)
    assert not applied.succeeded and "tor-2: refused, and not changed" in applied.output, applied.output
    assert ports(awx)[0].vlans == {100} and not awx.junos.saves


def test_a_job_is_undone_from_its_artifact_and_an_import_finds_what_it_restored(awx):
    awx.ios.configure(IOS.access_port(IOS.port(1), 120))
    consent = {"rackwire_allow_loss": "web-01"}
    applied = awx.launch("Fabric - apply", slices=1, rackwire_nodes="web-01", rackwire_adopt="web-01", **consent)
    assert applied.succeeded and ports(awx)[0].vlans == {100}, applied.output
    shutil.rmtree(awx.project.directory / ".ansible/rackwire/journal")
    record = json.dumps(applied.artifacts["rackwire_changes"], indent=2)
    unanswered = awx.launch("Fabric - undo", rackwire_changes=record)
    assert not unanswered.succeeded and ports(awx)[0].vlans == {100}, unanswered.output
    undone = awx.launch("Fabric - undo", rackwire_changes=record, rackwire_ticket="CHG-8", **consent)
    assert undone.succeeded and ports(awx)[0].vlans == {120}, undone.output
    assert [each["ticket"] for each in undone.artifacts["rackwire_changes"]] == ["CHG-8"]

    imported = awx.launch("Fabric - import switches", rackwire_nodes="web-01")
    assert imported.succeeded and "web-01" in str(imported.artifacts["rackwire_problems"]), imported.output


def test_the_other_templates(awx):
    applied = awx.launch("Fabric - apply", slices=1, rackwire_nodes="web-01, 1e3", rackwire_phase="provisioning")
    assert applied.succeeded and [port.vlans for port in ports(awx)] == [{10}, {10}], applied.output

    (schedule,) = (each for name, each in named(awx.definitions, "schedule").items() if name.endswith("verify"))
    verified = awx.launch(schedule["unified_job_template"])
    errors = {problem["node"] for problem in verified.artifacts["rackwire_problems"] if problem["severity"] == "error"}
    assert not verified.succeeded and {"web-01", "1e3"} <= errors, verified.output

    question, *_ = named(awx.definitions, "job_template")["Fabric - change ports"]["survey_spec"]["spec"]
    example = question["question_description"].partition(": ")[2]
    changed = awx.launch("Fabric - change ports", rackwire_operations=example, rackwire_allow_loss="web-01")
    assert changed.succeeded and [port.vlans for port in ports(awx)] == [{9}, {10}], changed.output

    # No node has a profile, so these have nothing to do.
    for name in ("Fabric - update Ironic", "Fabric - configure nodes", "Fabric - verify from nodes"):
        job = awx.launch(name)
        assert job.succeeded and "rackwire_problems" in job.artifacts, job.output
    assert "web-01: VLAN 1 → 10" in awx.launch("Fabric - history", rackwire_nodes="web-01").output
    assert "tor-2: ready" in awx.launch("Fabric - check switches").output
