"""Port-channels on IOS."""

import pytest

from tests.harness.bonds import bonded
from tests.harness.fleet import access, lacp
from tests.harness.fragments import fragment_of, keeping_fragments
from tests.harness.rack import Rack, errors, only
from tests.harness.site import Site
from tests.lab.models import MODELS


def test_numbers_stop_at_what_the_switch_supports():
    rack = Rack(MODELS["ios-15"], portchannel_range="49-60")
    bonded(rack)
    assert "no port-channel number" in only(errors(rack.apply()))


@pytest.mark.parametrize(("ports", "works"), [("1-2", True), ("1", False)])
def test_ios_members_must_agree_on_nonegotiate(ports, works):
    rack = Rack(MODELS["ios-xe"], f"interface range Gi1/0/{ports}\n switchport mode access\n switchport nonegotiate")
    bonded(rack)
    result = rack.apply()
    assert (rack.port(2).channel is not None and not rack.port(2).suspended) == works
    assert works or "nonegotiate" in only(errors(result))


def test_a_fragment_makes_a_port_channel_a_switched_one_before_its_vlans(tmp_path):
    site = keeping_fragments(Site(MODELS["ios-xe"], tmp_path), tmp_path)
    leaf = site.add_switch()
    site.bond(site.ironic.node("db-01"), [(leaf, 1), (leaf, 2)], lacp(access(100)))
    site.settle()
    lines = fragment_of(site, leaf).partition("interface Port-channel1\n")[2].partition("!")[0].splitlines()
    assert next(line for line in lines if "switchport" in line) == " switchport"
