"""Locks, candidates and timers, with someone else at work on the device."""

import re

import pytest

from tests.harness.fleet import SWITCH_ID, access
from tests.harness.rack import Rack, errors, only
from tests.lab.models import MODELS
from tests.lab.openconfig.client import Client
from tests.lab.switch import Fault

MODEL = MODELS["openconfig"]


def rack_of(**device):
    rack = Rack(MODEL, switch=MODEL.switch(chassis_id=SWITCH_ID, **device))
    rack.ironic.server("web-01", MODEL.port(1), access(100))
    return rack


def writes(rack):
    names = (re.match(r"<([\w-]+)(><confirmed)?", entry) for entry in rack.switch.log if not MODEL.only_reads(entry))
    return [found[1] + " confirmed" * bool(found[2]) for found in names]


@pytest.mark.parametrize(
    ("device", "expected"),
    [
        ({}, "lock, lock, edit-config, unlock, commit confirmed, commit, unlock"),
        (
            {"confirmed_commit": None, "validate": None, "startup": True},
            "lock, lock, edit-config, commit, copy-config, unlock, unlock",
        ),
        (
            {"candidate": False, "writable_running": True, "rollback_on_error": True, "startup": True},
            "lock, edit-config, copy-config, unlock",
        ),
    ],
)
def test_it_uses_what_the_device_offers(device, expected):
    rack = rack_of(**device)
    rack.settle()
    assert ", ".join(writes(rack)) == expected


def test_someones_candidate_is_neither_discarded_nor_committed():
    rack = rack_of()
    theirs = Client(rack.switch)
    theirs.edit(MODEL.vlans(77))
    result = rack.apply()
    assert result.outcome == "failed" and "uncommitted changes" in only(errors(result))
    assert 77 not in rack.switch.vlans()
    theirs.rpc("commit")
    assert 77 in rack.switch.vlans() and rack.settle().changed


def test_someones_timer_is_not_confirmed():
    rack = rack_of()
    theirs = Client(rack.switch)
    theirs.edit(MODEL.vlans(77))
    theirs.rpc("commit", "<confirmed/><persist>theirs</persist>")
    theirs.session.close()
    assert "confirmed commit is pending" in only(errors(rack.apply()))
    rack.switch.wait(3600)
    assert 77 not in rack.switch.vlans() and not rack.switch.datastores.locks


def test_what_another_run_has_yet_to_confirm_is_not_read_as_final():
    rack, results = rack_of(), []

    def run_again_once_it_is_live(_):
        if rack.port(1).untagged == 100 and rack.switch.watchers:
            rack.switch.watchers.clear()
            results.extend([rack.apply(), rack.verify()])

    rack.switch.watchers.append(run_again_once_it_is_live)
    rack.settle()
    assert ["may not be final" in only(errors(result)) for result in results] == [True, True]


@pytest.mark.parametrize("version", ["1.1", "1.0", None])
def test_a_change_that_does_not_read_back_is_undone(version):
    rack = rack_of(confirmed_commit=version)
    before = rack.switch.running_config()

    def spoil_the_read_back(_):
        rack.switch.fault = rack.switch.fault or Fault("drop", 0)

    rack.switch.watchers.append(spoil_the_read_back)
    assert rack.apply().outcome == "restored" and rack.switch.running_config() == before


@pytest.mark.parametrize("version", ["1.1", "1.0"])
def test_a_confirmation_that_is_refused_is_no_success(version):
    rack = rack_of(confirmed_commit=version)
    before = rack.switch.running_config()
    rack.switch.watchers.append(lambda switch: switch.unauthorized.add("commit"))
    assert rack.apply().outcome == "restored" and rack.switch.running_config() == before


def test_an_uncommitted_edit_is_an_error_only_if_it_would_undo_our_settings():
    rack = rack_of(config=MODEL.lldp())
    rack.settle()
    theirs = Client(rack.switch)
    theirs.edit(MODEL.vlans(77))
    assert rack.settle().outcome == "unchanged"
    theirs.edit(MODEL.access_port(MODEL.port(1), 77))
    for result in (rack.apply(), rack.verify()):
        assert "pending edit of the candidate would undo" in only(errors(result))
