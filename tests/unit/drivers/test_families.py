"""The seams that a new switch family plugs into."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES, family_for
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch import proposal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.driver import Capability
from tests.harness.fleet import access, lacp, trunk
from tests.harness.rack import errors, only
from tests.lab.models import MODELS

PLUGINS = Path(__file__).parents[3] / "plugins"
LAB_NAMES = {
    Capability.GATEWAYS: "gateways",
    Capability.PORT_MTU: "port_mtu",
    Capability.TRANSLATION: "translation",
    Capability.ROUTED_TRANSLATION: "routed_translation",
    Capability.TIMED_COMMIT: "timed_commit",
    Capability.EVPN_PAIR: "esi_lag",
    Capability.PEER_LINK_PAIR: "peer_link",
    Capability.CHASSIS_ID_PER_PORT: "chassis_id_per_port",
    Capability.DATAPATH_ID: "datapath_id",
    Capability.ROUTED_PORTS: "routed_ports",
}


def without(rack, capability):
    rack.family = replace(rack.family, capabilities=rack.family.capabilities - {capability})


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_a_record_claims_what_the_labs_models_can_do(family):
    models = [model for model in MODELS.values() if family_for(model.variables).name == family.name]
    able = {each for each, name in LAB_NAMES.items() if any(model.can(name) for model in models)}
    if any(model.can("peer_link") and not model.can("free_pair_ids") for model in models):
        able.add(Capability.PAIRS_BY_NAME)
    if any(model.timer_setup() for model in models):
        able.add(Capability.TIMED_COMMIT)
    assert models and family.capabilities == able
    assert {model.connection for model in models} <= set(family.transport.value)


def test_the_planner_asks_the_switch_nothing(rack, monkeypatch):
    asked, resolve = [], proposal.resolve

    def watched(*arguments):
        before = len(rack.switch.log)
        resolution = resolve(*arguments)
        asked.append(rack.switch.log[before:])
        return resolution

    monkeypatch.setattr(proposal, "resolve", watched)
    rack.ironic.bond(rack.ironic.node("db"), [rack.model.port(1), rack.model.port(2)], lacp(trunk(100, 200, mtu=1400)))
    assert rack.apply().outcome == "applied"
    assert asked and not any(asked)


def test_a_family_without_port_mtu_takes_only_what_fits(rack):
    without(rack, Capability.PORT_MTU)
    rack.ironic.server("small", rack.model.port(1), access(100, mtu=1400))
    default_mtu = rack.port(1).mtu
    rack.ironic.server("large", rack.model.port(2), access(100, mtu=default_mtu + 2))
    assert "large: " in only(errors(rack.apply())) and "no MTU is set on" in only(errors(rack.apply()))
    assert (rack.port(1).untagged, rack.port(1).mtu) == (100, default_mtu) and rack.port(2).untagged != 100


def test_a_family_without_gateways_says_so_and_still_configures_ports(rack):
    without(rack, Capability.GATEWAYS)
    rack.ironic.server("web", rack.model.port(1), access(100))
    result = rack.apply(manage_gateways=True, segment="leaf")
    assert "switches cannot have" in only(errors(result)) and rack.port(1).untagged == 100


def test_a_remark_is_cut_to_the_familys_limit(rack):
    rack.family = replace(rack.family, longest_description=80)
    rack.switch.configure(rack.model.described(rack.model.port(1), "x" * 100))
    rack.ironic.server("web", rack.model.port(1), access(100))
    rack.settle()
    assert len(rack.port(1).description) == 80 and "] xxx" in rack.port(1).description


def test_a_later_releases_marker_words_lock_nobody_out(rack):
    node = rack.ironic.server("web", rack.model.port(1), access(100))
    rack.settle()
    later = rack.port(1).description.replace(" port ", " row=3 port ").replace("]", " mlag=7]")
    rack.switch.configure(rack.model.described(rack.model.port(1), later))
    assert rack.settle().outcome == "unchanged"
    node["provision_state"] = "available"
    rack.settle()
    assert rack.port(1).untagged == 9 and rack.port(1).description.endswith(" row=3 mlag=7]")


def test_a_problem_says_its_code_switch_and_port(rack):
    rack.ironic.server("web", rack.model.short(rack.model.port(1)), access(100))
    (problem,) = rack.apply(denied_vlans=100).problems
    assert (problem.code, problem.node, problem.switch) == ("vlan-denied", "web", "tor-1")
    assert problem.port == rack.model.port(1)


def test_no_logic_names_a_vendor_outside_its_folder():
    """Docstrings, comments and messages may give examples; identifiers and the strings that logic compares may not."""
    folders = {"cli", *(model.family for model in MODELS.values())}
    vendor = re.compile("|".join(sorted({model.vendor_words for model in MODELS.values()})), re.IGNORECASE)
    found = []
    for path in PLUGINS.rglob("*.py"):
        if not folders & set(path.parts) and path.name not in ("families.py", "variable_table.py"):
            found += [f"{path.name}: {word}" for word in _words_of_logic(path) if vendor.search(word)]
    assert not found


def _words_of_logic(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value:
            yield node.value
        yield from (word for key in ("id", "attr", "name", "module") if isinstance(word := getattr(node, key, 0), str))
