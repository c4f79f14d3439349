"""A blank extra variable, as from an unset shell variable or a survey, never loosens what is beneath it."""

import json

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID, Records, access
from tests.harness.variables import variables_seen
from tests.lab.models import MODELS

IOS = MODELS["ios-xe"]
GUARDS = """
    denied_vlans denied_ports uplinks nodes phase ironic_shards switch_id max_resets approved_plan manage_vlans
    portchannels_allowed portchannel_range node_serial node_confirm_timeout revert_minutes lock_dir journal_dir
    reserved_addresses networks cleaning_network switch_pairs port_lines ironic_ca_cert
"""
GUARDS = [f"rackwire_{name}" for name in GUARDS.split()]
ALLOW_LISTS = ["rackwire_allowed_vlans", "rackwire_tenant_vlans", "rackwire_allowed_ports"]
CONSENTS = ["rackwire_adopt", "rackwire_allow_loss", "rackwire_allow_restart", "rackwire_readdress_nodes"]


@pytest.fixture
def project(project):
    for host in ("tor-1", "tor-2"):
        project.switches[host] = dict.fromkeys([*GUARDS, *ALLOW_LISTS, *CONSENTS], f"{host}'s")
    return project


@pytest.mark.parametrize("blank", ["", " ", ",", None, "{{ nothing | default('') }}"], ids=repr)
def test_each_switch_keeps_its_own_guards(project, blank):
    for host, values in variables_seen(project, **dict.fromkeys(GUARDS, blank)).items():
        assert {name: values[name] for name in GUARDS} == dict.fromkeys(GUARDS, f"{host}'s")


def test_the_play_is_beneath_it_too_and_a_variable_built_from_it_sees_that(project):
    play = {"rackwire_uplinks": "Te1/1/1", "rackwire_denied_ports": "{{ rackwire_uplinks }},Gi1/0/48"}
    values = variables_seen(
        project, "-e", "rackwire_uplinks= rackwire_max_resets=3", play_variables=play, rackwire_denied_vlans=[]
    )
    for each in values.values():
        assert (each["rackwire_uplinks"], each["rackwire_denied_ports"]) == ("Te1/1/1", "Te1/1/1,Gi1/0/48")
        assert (each["rackwire_max_resets"], each["rackwire_denied_vlans"]) == ("3", [])


def test_a_blank_still_withdraws_a_consent_and_empties_an_allow_list_but_null_does_not_lift_one(project):
    strict = [*CONSENTS, *ALLOW_LISTS[1:]]
    del project.switches["tor-2"]["rackwire_approved_plan"]
    values = variables_seen(
        project, **dict.fromkeys(strict, ""), rackwire_allowed_vlans=None, rackwire_approved_plan=None
    )["tor-2"]
    assert {values[name] for name in [*strict, "rackwire_approved_plan"]} == {""}
    assert values["rackwire_allowed_vlans"] == "tor-2's"


def test_a_run_obeys_the_inventory_and_a_blank_cloud_still_makes_room_for_files(project):
    project.switches.clear()
    records = Records()
    for name, switch_id, vlan in (("web-01", SWITCH_ID, 100), ("web-02", OTHER_SWITCH_ID, 666)):
        records.port(records.node(name), IOS.port(1), access(vlan), switch_id)
    project.write("fleet.json", json.dumps(records))
    project.variables["rackwire_ironic_cloud"] = "elsewhere"
    unapproved = project.add_switch("tor-1", IOS, SWITCH_ID, rackwire_approved_plan=[])
    denying = project.add_switch("tor-2", IOS, OTHER_SWITCH_ID, rackwire_denied_vlans=666)
    blanks = "rackwire_ironic_cloud= rackwire_approved_plan= rackwire_denied_vlans="
    run = project.run("apply_switches", "-e", blanks, rackwire_ironic_files="fleet.json")
    errors = [line for line in run.summary if line.startswith("error: ")]
    assert any("tor-1" in line and "rackwire_approved_plan" in line for line in errors), run.output
    assert any("web-02" in line and "666" in line for line in errors), run.output
    assert [switch.ports()[IOS.port(1)].vlans for switch in (unapproved, denying)] == [{1}, {1}]
