"""Success is final: it is saved, and no timer undoes it."""

import time
from types import SimpleNamespace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch import transaction
from tests.harness.fleet import access, lacp
from tests.harness.rack import Rack, errors, only


class Killed(BaseException):
    pass


def killed_before_the_save(rack, run):
    def die(_):
        raise Killed

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(type(rack.driver()), "confirm", die)
        run()


def disown(rack):
    rack.ironic.delete(rack.ironic["nodes"][0])
    return lambda: rack.operate({"operation": "disown_port", "node": "db-01"})


def mend_the_uplink(rack):
    rack.switch.configure(rack.model.remove_vlan(rack.model.uplink, 100))
    rack.driver().confirm()
    return rack.apply


@pytest.mark.needs("line_by_line")
@pytest.mark.parametrize("prepare", [disown, mend_the_uplink])
def test_work_that_leaves_no_marker_is_saved_by_the_next_run(model, prepare):
    native = 1 if model.can("default_vlan") else None
    rack = Rack(
        model, model.lldp() + model.vlans(50) + model.trunk_port(model.uplink, native, 50), uplinks=model.uplink
    )
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(1), model.port(2)], lacp(access(100)))
    rack.settle()
    killed_before_the_save(rack, prepare(rack))
    assert "has not saved" in " ".join(errors(rack.verify()))
    assert [problem.code for problem in rack.settle().problems] == ["unsaved"]
    assert model.comparable(rack.switch.saved_config()) == model.comparable(rack.switch.running_config())


@pytest.mark.needs("timer")
def test_a_timer_that_runs_out_just_before_the_confirmation_is_no_success(model, monkeypatch):
    rack = Rack(model, model.timer_setup())
    rack.ironic.server("web-01", model.port(1), access(100))
    driver = type(rack.driver())
    confirm = driver.confirm

    def confirm_after_a_long_sleep(self):
        monkeypatch.setattr(transaction, "time", SimpleNamespace(time=lambda: time.time() + 600))
        rack.switch.wait(600)
        confirm(self)

    monkeypatch.setattr(driver, "confirm", confirm_after_a_long_sleep)
    result = rack.apply()
    assert "is back as it was" in only(errors(result)) and result.outcome == "restored"
    assert rack.port(1).untagged != 100
