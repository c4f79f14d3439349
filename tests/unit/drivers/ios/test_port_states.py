"""The states and flags are from captures in ntc-templates and genieparser."""

import pytest

from tests.harness.port_states import finding
from tests.lab.models import MODELS

MODEL = next(model for model in MODELS.values() if model.family == "ios")


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("err-disabled", "was shut by the switch"),
        ("inactive", "is inactive"),
        ("monitoring", "is where a monitor session sends its copies"),
        ("suspended", "does not forward"),
        ("sfpAbsent", "has no link"),
    ],
)
def test_a_state_is_told_in_the_switchs_words_and_is_no_missing_cable(tmp_path, state, said):
    found = finding(MODEL, tmp_path, lambda reply: reply.replace("notconnect", state))
    assert found.startswith(f"{said} (the switch says '{state}')") and "Check the cable" not in found


@pytest.mark.parametrize(
    ("flag", "said"), [("I", "individual"), ("w", "waiting to be aggregated"), ("m", "minimum links not met")]
)
def test_a_members_flag_says_why_it_is_not_bundled(tmp_path, flag, said):
    def rewrite(reply):
        return (
            reply.replace("suspended ", "connected ")
            .replace('"suspended"', '"connected"')
            .replace("/1(s)", f"/1({flag})")
        )

    found = finding(MODEL, tmp_path, rewrite, is_member=True)
    assert found.startswith(f"has a link, but is not bundled in {MODEL.channel(1)} (the switch says '{said}')")
