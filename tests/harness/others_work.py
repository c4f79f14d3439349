"""What a run must do on a switch where someone else has work in progress."""

from tests.harness.fleet import access
from tests.harness.rack import Rack, errors, only


def run_beside_their_work(model, config, steps, reason):
    """Assert that a change is refused for this reason and nothing is saved. Return their session."""
    rack = Rack(model, config)
    theirs = rack.switch.open_session()
    for step in steps:
        theirs.send(step)
    is_final = "timer" not in reason
    assert rack.apply().outcome == ("unchanged" if is_final else "failed")
    rack.ironic.server("web-01", rack.model.port(1), access(100))
    assert rack.apply(check=True).outcome == ("planned" if is_final else "failed")
    result = rack.apply()
    assert result.outcome == "failed" and reason in only(errors(result))
    assert not rack.switch.saves and rack.port(1).description == ""
    return theirs
