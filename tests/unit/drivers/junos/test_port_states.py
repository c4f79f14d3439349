"""The elements are from NAPALM's captures, and `Detected` from Juniper's guide to clearing a BPDU error."""

import re

import pytest

from tests.harness.port_states import finding
from tests.lab.models import MODELS

MODEL = MODELS["junos-els"]


@pytest.mark.parametrize(
    ("value", "said"),
    [("detected", "was shut by the switch (the switch says 'bpdu-error: detected')"), ("none", "has no link. Check")],
)
def test_a_port_with_a_bpdu_error_is_no_missing_cable(tmp_path, value, said):
    def rewrite(reply):
        port = rf"<physical-interface>\s*<name>\s*{MODEL.port(1)}\s*</name>"
        return re.sub(port, rf"\g<0><bpdu-error>{value}</bpdu-error>", reply) if "snmp-index" in reply else reply

    assert finding(MODEL, tmp_path, rewrite).startswith(said)


def test_a_member_has_the_state_of_its_lacp(tmp_path):
    assert "(the switch says 'Mux State: Detached')" in finding(MODEL, tmp_path, str, is_member=True)
