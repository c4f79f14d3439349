"""For families on which whatever a configuration line prints is a refusal, unless it is known to be harmless."""

from tests.harness.fleet import access
from tests.harness.rack import DirectTransport, Rack, errors, only

UNKNOWN_REPLIES = ["port not compatible", "VLAN 100 is already mapped to VNI 5", "Warning: no TCAM"]


def assert_is_a_refusal(model, reply, monkeypatch):
    send = DirectTransport.send

    def send_with_a_remark(transport, request, **options):
        return send(transport, request, **options) + reply * request.endswith("access vlan 100")

    monkeypatch.setattr(DirectTransport, "send", send_with_a_remark)
    rack = Rack(model)
    rack.ironic.server("web-01", model.port(1), access(100))
    before, result = rack.switch.ports(), rack.apply()
    assert result.outcome == "restored" and reply in only(errors(result)) and rack.switch.ports() == before
