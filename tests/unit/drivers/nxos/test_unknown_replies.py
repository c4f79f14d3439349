"""Whatever a configuration line prints is a refusal, unless it is known to be harmless."""

import pytest

from tests.harness.fleet import access
from tests.harness.rack import DirectTransport, Rack
from tests.harness.replies import UNKNOWN_REPLIES, assert_is_a_refusal
from tests.lab.models import MODELS


@pytest.mark.parametrize("reply", UNKNOWN_REPLIES)
def test_an_unknown_reply_is_a_refusal(reply, monkeypatch):
    assert_is_a_refusal(MODELS["nxos"], reply, monkeypatch)


def test_the_notice_about_edge_ports_may_be_worded_as_for_a_range(monkeypatch):
    notice = (
        "\nEdge Port Type (Portfast) will be configured in 2 interfaces due to the range command"
        "\n but will only have effect when the interfaces are in a non-trunking mode."
    )
    send = DirectTransport.send
    monkeypatch.setattr(
        DirectTransport, "send", lambda it, line, **k: send(it, line, **k) + notice * line.endswith("port type edge")
    )
    rack = Rack(MODELS["nxos"])
    rack.ironic.server("web-01", rack.model.port(1), access(100))
    assert rack.settle().outcome == "applied"
