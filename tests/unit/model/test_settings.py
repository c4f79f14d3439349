import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import misspelt
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import read_settings


def test_every_bad_setting_is_named_at_once():
    values = {
        "rackwire_switch_id": 8021594335,
        "rackwire_idle_network": "vlan 9",
        "rackwire_allowed_vlans": "1-5000",
        "rackwire_portchannels_allowed": "maybe",
        "rackwire_switch_pairs": ["a", "b"],
        "rackwire_approved_plan": "yes",
        "rackwire_phase": "idle",
    }
    with pytest.raises(Invalid) as invalid:
        read_settings("tor-1", values)
    named = [problem.message.split()[0].rstrip(":") for problem in invalid.value.problems]
    assert sorted(named) == sorted([*values, "rackwire_fabric"])


def test_a_blank_approval_approves_nothing():
    assert (
        read_settings("tor-1", {"rackwire_fabric": "prod", "rackwire_approved_plan": ""}).safety.approved_plans == set()
    )


def test_survey_strings():
    blank = dict.fromkeys(("rackwire_nodes", "rackwire_phase", "rackwire_max_resets", "rackwire_allow_loss"), "")
    defaults = read_settings("tor-1", {"rackwire_fabric": "prod"})
    assert read_settings("tor-1", {"rackwire_fabric": "prod", "rackwire_adopt": "false", **blank}) == defaults
    answers = {
        "rackwire_nodes": "a, b\nc",
        "rackwire_phase": "Idle",
        "rackwire_max_resets": "0",
        "rackwire_adopt": "yes",
    }
    settings = read_settings("tor-1", {"rackwire_fabric": "prod", **answers})
    assert (settings.scope.nodes, settings.scope.phase) == ({"a", "b", "c"}, "idle")
    assert (settings.safety.max_resets, settings.safety.adopt) == (0, True)


@pytest.mark.parametrize("form", ["{}", "tor-1={}", '{{"tor-1": "{}"}}'])
def test_forms_of_an_approval(form):
    values = {"rackwire_fabric": "prod", "rackwire_approved_plan": form.format("plan-0123456789abcdef")}
    assert read_settings("tor-1", values).safety.approved_plans == {"plan-0123456789abcdef"}


@pytest.mark.parametrize(
    ("name", "meant", "severity"),
    [
        ("rackwire_denied_vlan", "rackwire_denied_vlans", "error"),
        ("rakwire_max_resets", "rackwire_max_resets", "error"),
        ("Rackwire_Nodes", "rackwire_nodes", "error"),
        ("rackwire_uplinks_a", "rackwire_uplinks", "warning"),
        ("rackwire_report_fle", "rackwire_report_file", "warning"),
    ],
)
def test_a_misspelt_variable_is_an_error_if_it_is_a_guard(name, meant, severity):
    others = ["rackwire_denied_vlans", "rackwire_fleet", "other", "__rackwire_nodes", "my_rackwire_denied_vlans"]
    ((found, problem),) = misspelt([name, *others])
    assert (found, problem.severity, problem.hint) == (meant, severity, f"Did you mean {meant}?")
