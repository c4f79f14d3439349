"""Regular expressions that read text of any length take steps in proportion to it."""

import re

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node import providers
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios import output, status, vlans
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.nxos import status as nxos_status
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ini import sections
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import exports
from tests.harness.backtracking import StepCounter

# Each pattern, with a text as its start, a character that is repeated, and its end.
LONG_RUNS = {
    "first CSV heading": (exports._UUID_HEADING, "uuid", " ", "name"),
    "later CSV heading": (exports._UUID_HEADING, "name,uuid", " ", "x"),
    "INI comment": (sections._COMMENT, "a", " ", "b #c"),
    "INI key": (re.compile(f"^{sections._Parser.OPTCRE.pattern}"), "a", " ", "b = c"),
    "VLAN table": (output._VLAN_ROW, "10 a", " ", "b active"),
    "internal VLANs": (vlans._USAGE_ROW, "1006 a", " ", "b"),
    "bundled ports": (status._BUNDLED, "", "-", " Gi1/0/1(P)"),
    "IOS MAC table": (status._LEARNED, "5254.0000.0001 dynamic ", "-", " Gi1/0/1"),
    "NX-OS MAC table": (nxos_status._LEARNED, "5254.0000.0001 dynamic ", "-", " Eth1/1"),
    "ifcfg device": (providers._DEVICE, "", "\n", "x\nDEVICE=eth0"),
    "ifcfg owner": (providers._NOT_NETWORK_MANAGERS, "", "\n", "x\nNM_CONTROLLED=no"),
}


def growth(pattern, start, repeated, end):
    """How many times as many steps a run takes that is four times as long."""
    steps = []
    for length in (30, 120):
        text = start + repeated * length + end
        counter, found = StepCounter(pattern, text), pattern.search(text)
        assert counter.search() == (found.span() if found else None)
        steps.append(counter.steps)
    return steps[1] / steps[0]


@pytest.mark.parametrize("name", LONG_RUNS)
def test_steps_grow_as_the_text_does(name):
    assert growth(*LONG_RUNS[name]) <= 4.5


def test_backtracking_would_be_noticed():
    assert growth(re.compile('uuid *"? *,'), "uuid", " ", "name") > 10
