"""The states are from captures in ntc-templates and genieparser (issue 945), cut short as there, and in full."""

import pytest

from tests.harness.fleet import lacp, trunk
from tests.harness.port_states import finding
from tests.harness.site import Site
from tests.lab.models import MODELS

MODEL = MODELS["nxos"]


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("vpcCmpFai", "is held down by its pair"),
        ("suspndByV", "is held down by its pair"),
        ("suspndByVpc", "is held down by its pair"),
        ("err-disabled", "was shut by the switch"),
        ("linkFlapE", "was shut by the switch"),
        ("xcvrAbsen", "has no link"),
        ("sfpAbsent", "has no link"),
        ("xcvrSpeed", "has no link"),
        ("channelDo", "is down with its port-channel"),
        ("inactive", "is inactive"),
        ("suspended", "does not forward"),
        ("somethingNew", "does not forward"),
    ],
)
def test_a_state_is_told_in_the_switchs_words_and_is_no_missing_cable(tmp_path, state, said):
    found = finding(MODEL, tmp_path, lambda reply: reply.replace("notconnect", state))
    assert found.startswith(f"{said} (the switch says '{state}')") and "Check the cable" not in found


@pytest.mark.parametrize(("flag", "said"), [("I", "individual"), ("s", "suspended"), ("b", "waiting for BFD")])
def test_a_members_flag_says_why_it_is_not_bundled(tmp_path, flag, said):
    def rewrite(reply):
        return (
            reply.replace("suspended ", "connected ")
            .replace('"suspended"', '"connected"')
            .replace("Eth1/1(s)", f"Eth1/1({flag})")
        )

    found = finding(MODEL, tmp_path, rewrite, is_member=True)
    assert found.startswith(f"has a link, but is not bundled in {MODEL.channel(1)} (the switch says '{said}')")


def test_an_inconsistent_pair_says_in_what(tmp_path):
    site = Site(MODEL, tmp_path)
    pair = site.add_pair(100, 200)
    site.bond(site.ironic.node("web-01"), [(leaf, 1) for leaf in pair], lacp(trunk(100, 200)))
    site.settle()
    pair[1].switch.configure("spanning-tree mode mst\n")
    assert site.verify().errors("tor-1 reports of its pair", "inconsistent", "stp mode")
