"""The states are from captures in ntc-templates, and the reason for a member from ANTA's tests."""

import pytest

from tests.harness.fleet import lacp, trunk
from tests.harness.port_states import finding
from tests.harness.site import Site
from tests.lab.models import MODELS

MODEL = MODELS["eos"]


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("errdisabled", "was shut by the switch"),
        ("inactive", "is inactive"),
        ("somethingNew", "does not forward"),
    ],
)
def test_a_state_is_told_in_the_switchs_words_and_is_no_missing_cable(tmp_path, state, said):
    found = finding(MODEL, tmp_path, lambda reply: reply.replace("notconnect", state))
    assert found.startswith(f"{said} (the switch says '{state}')") and "Check the cable" not in found


def test_a_member_has_the_switchs_reason_for_not_being_bundled(tmp_path):
    assert "(the switch says 'waiting for LACP response')" in finding(MODEL, tmp_path, str, is_member=True)


def test_an_inconsistent_pair_says_in_what(tmp_path):
    site = Site(MODEL, tmp_path)
    pair = site.add_pair(100, 200)
    site.bond(site.ironic.node("web-01"), [(leaf, 1) for leaf in pair], lacp(trunk(100, 200)))
    site.settle()
    pair[1].switch.configure(MODEL.vlans(77) + MODEL.native_vlan(MODEL.channel(1), 200))
    assert site.verify().errors(
        "tor-1 reports of its pair",
        "inconsistent",
        "vlan 77 is '-' here and 'active' on the peer",
        "'100' here and '200'",
    )
