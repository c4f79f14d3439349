"""The generated reference, against the tables that it comes from and the code that those describe."""

import re
from dataclasses import fields

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.modules import node_network
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base import result_table
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.code_table import FIELDS, TABLE
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Problem
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variable_table import FORMS, Shape
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal.entries import Author, Entry, InterfaceChange
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.states import State
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.switchport import parse_phase_network
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.metrics import METRICS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transaction import Outcome
from tests.generate import REFERENCE, ROOT, generated_files
from tests.generate.baselines import notation
from tests.harness.fleet import lacp, trunk
from tests.harness.links import anchors_of
from tests.harness.rails import add_gpu, with_rails

EXPLANATIONS = [row for rows in TABLE.values() for row in rows]
SAMPLES = {"N...": "10 100", "N": "10", "LEVEL": "1.5k", "DECIMAL": "0.5", "WORD": "a-1", "<0-7>": "7", "<1-3>": "3"}


def test_the_generated_files_are_fresh():
    files = generated_files()
    stale = [str(path) for path, text in files.items() if not path.exists() or path.read_text() != text]
    assert stale == [], "Run `make generate`."
    assert set(REFERENCE.iterdir()) - files.keys() == set()


@pytest.mark.parametrize(
    ("page", "names"),
    [("variables", NAMES), ("problems", set(Code)), ("metrics", {f"rackwire_{name}" for name in METRICS})],
)
def test_each_name_is_an_anchor(page, names):
    assert names - anchors_of(REFERENCE / f"{page}.md") == set()


def test_each_code_is_explained_once():
    assert sorted(row.code for row in EXPLANATIONS) == sorted(Code)
    assert [row.code for row in EXPLANATIONS if not (row.meaning.endswith(".") and row.remedy.endswith("."))] == []


def test_the_product_uses_each_code():
    paths = (path for folder in ("plugins", "extensions/ironic") for path in (ROOT / folder).rglob("*.py"))
    texts = (path.read_text() for path in paths if path.name != "code_table.py")
    assert {name for text in texts for name in re.findall(r"\bCode\.([A-Z_]+)", text)} == {each.name for each in Code}


def test_each_field_of_a_problem_is_explained():
    assert FIELDS.keys() == {each.name for each in fields(Problem)}


def test_each_outcome_is_explained():
    assert result_table.OUTCOMES.keys() == set(Outcome)
    assert result_table.NODE_PHASES.keys() == set(yaml.safe_load(node_network.RETURN)["phase"]["choices"])


def test_each_key_of_the_journal_is_explained():
    line = result_table.JOURNAL_LINE
    assert line.keys() == {each.name for each in fields(Entry)}
    assert result_table.STATE.keys() == {each.name for each in fields(State)}
    for key, kind in (("by", Author), ("interfaces", InterfaceChange)):
        assert [each.name for each in fields(kind) if f"`{each.name}`" not in line[key]] == []


def test_each_key_of_a_rendered_port_is_explained():
    fabric = with_rails()
    fabric.profiles[0]["match"] = "name == 'gpu'"
    add_gpu(fabric, "gpu")
    fabric.bonded("db", portchannel=lacp(trunk(100, vlan_translation={"30": 311})))
    document = fabric.render(port_classes=[{"name": "all", "match": "address"}])["switches/tor-1.json"]
    keys = {key for entries in document.values() for entry in entries.values() for key in entry}
    assert keys == result_table.RENDERED_PORT.keys()


def test_the_forms_of_a_phase_network_mean_what_the_reference_says():
    forms = [form for form in re.findall("`([^`]+)`", FORMS[Shape.PHASE_NETWORK]) if "/" in form]
    assert [set(parse_phase_network(form).vlans(1)) for form in forms] == [{9}, {9}, {11, 20, 21, 22}, {20}, {11}]


def lines_of(written):
    """Every line that a reader could make of the reference's notation."""
    if not (part := re.search(r"\[([^][{}]*)\]|\{([^][{}]*)\}", written)):
        yield " ".join(SAMPLES.get(word, word) for word in written.split())
        return
    for choice in (*part[1].split("|"), "") if part[1] else part[2].split("|"):
        yield from lines_of(written[: part.start()] + choice + written[part.end() :])


@pytest.mark.parametrize("family", [each for each in FAMILIES if each.line_rules], ids=lambda family: family.name)
def test_a_baseline_takes_each_line_that_the_reference_shows(family):
    rules = family.line_rules
    lines = [line for each in rules.commands for line in lines_of(notation(each.words + each.value))]
    assert len(lines) > len(rules.commands) and [line for line in lines if not rules.allows(line)] == []


def test_a_pattern_that_has_no_plain_form_is_not_shown_raw():
    with pytest.raises(ValueError, match="needs an entry"):
        notation(r"speed \d+")
