"""The table of variables, against all else that names one."""

import re

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.values import as_text
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variable_table import Shape
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES, Variables, row_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.phase import Phase
from tests.generate import ROOT
from tests.generate.variables import ROWS, as_written
from tests.release.surface import documented_defaults

DEFAULTS = {row.full_name: as_written(row.default) for row in ROWS if row.default is not None}


def test_each_name_has_one_row():
    assert len(ROWS) == len(NAMES)


def test_rows_name_only_entry_points_and_families_that_exist():
    entries = {
        f"{path.parents[1].name}/{name}"
        for path in ROOT.glob("roles/*/meta/argument_specs.yml")
        for name in yaml.safe_load(path.read_text())["argument_specs"]
    }
    assert {entry for row in ROWS for entry in (*row.roles, *row.required_by)} - entries == set()
    options = {(family.driver_name, name) for family in FAMILIES for name in family.options}
    assert {(row.family, row.name) for row in ROWS if row.family} == options


def test_rows_are_fit_to_print():
    assert [row.name for row in ROWS if not re.fullmatch(r"[A-Z].*[^.]", row.description)] == []
    assert [row.name for row in ROWS if row.default is not None and row.unset] == []
    assert [row.name for row in ROWS if (row.shape is Shape.NUMBER) != bool(row.bounds)] == []
    assert [row.name for row in ROWS if row.shape is Shape.CHOICE and not row.choices] == []


def test_the_choices_of_a_phase_are_the_phases():
    assert row_of("phase").choices == tuple(Phase)


def test_the_manual_gives_the_tables_defaults():
    documented = documented_defaults()
    # Its row has no default, since to set it, even to 0, also limits Ironic's driver.
    assert documented.pop("rackwire_max_resets") == "0"
    assert documented.items() - DEFAULTS.items() == set()


def test_playbooks_and_roles_fall_back_on_the_tables_defaults():
    texts = (path.read_text() for pattern in ("playbooks/*.yml", "roles/*/*/*.yml") for path in ROOT.glob(pattern))
    fallback = re.compile(r"\b(rackwire_\w+) \| default\('?([\w-]+)'?, true\)")
    found = {each for text in texts for each in fallback.findall(text) if each[1] != "omit"}
    assert ("rackwire_output_dir", "rackwire-output") in found and found - DEFAULTS.items() == set()


@pytest.mark.parametrize(
    "read", [lambda each: each.get("colour", as_text, None), lambda each: each.is_set("colour")], ids=["get", "is_set"]
)
def test_a_name_without_a_row_cannot_be_read(read):
    with pytest.raises(LookupError, match="rackwire_colour has no row"):
        read(Variables({"rackwire_colour": "red"}))


def test_a_reader_must_say_what_stands_for_unset_where_the_row_has_no_default():
    with pytest.raises(LookupError, match="rackwire_ticket has no default"):
        Variables({"rackwire_ticket": "INC-1"}).get("ticket", as_text)


@pytest.mark.parametrize(("value", "problems"), [(None, 0), ("", 0), ("never", 1), (3601, 1)])
def test_the_rows_default_stands_for_a_missing_blank_or_bad_value(value, problems):
    variables = Variables({"rackwire_lock_timeout": value})
    assert (variables.number("lock_timeout"), len(variables.problems)) == (120, problems)
