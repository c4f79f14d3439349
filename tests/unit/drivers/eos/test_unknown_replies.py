"""Whatever a configuration line prints is a refusal, unless it is known to be harmless."""

import pytest

from tests.harness.replies import UNKNOWN_REPLIES, assert_is_a_refusal
from tests.lab.models import MODELS


@pytest.mark.parametrize("reply", UNKNOWN_REPLIES)
def test_an_unknown_reply_is_a_refusal(reply, monkeypatch):
    assert_is_a_refusal(MODELS["eos"], reply, monkeypatch)
