"""The states are those of `oper-status` in openconfig-interfaces."""

import pytest

from tests.harness.port_states import finding
from tests.lab.models import MODELS

MODEL = next(model for model in MODELS.values() if model.family == "openconfig")


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("NOT_PRESENT", "has no link"),
        ("TESTING", "does not forward"),
        ("DORMANT", "does not forward"),
        ("UNKNOWN", "does not forward"),
    ],
)
def test_a_state_is_told_in_the_switchs_words_and_is_no_missing_cable(tmp_path, state, said):
    found = finding(MODEL, tmp_path, lambda reply: reply.replace("oper-status>DOWN<", f"oper-status>{state}<"))
    assert found.startswith(f"{said} (the switch says '{state}')") and "Check the cable" not in found
