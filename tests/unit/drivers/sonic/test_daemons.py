"""An atomic write is not an atomic change. What the lab's daemons have made of the rows is the judge."""

from contextlib import suppress
from itertools import count

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.plan import plan
from tests.harness.fleet import IDLE, SWITCH_ID, access, lacp, trunk
from tests.harness.outcomes import error_codes
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.harness.site import Site
from tests.harness.watching import watching_vlans
from tests.lab.models import MODELS
from tests.lab.sonic.swss import STUCK
from tests.lab.tests.sonic import write
from tests.promise.connections import Connection, Killed, Trouble

SONIC = MODELS["sonic"]
SLOW_DAEMONS = [{}, *({name: 60} for name in ("vlanmgrd", "teammgrd", "intfmgrd", "portmgrd"))]


def passing(switch, number):
    port = switch.ports()[SONIC.port(number)]
    return port.enabled and not (port.blocked or port.suspended or port.routed) and (port.untagged, set(port.tagged))


def by_hand(rack, *commands):
    write(rack.switch, *commands)
    rack.switch.wait(60)


def test_a_run_with_nothing_to_do_does_not_wait_for_the_daemons():
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    rack.settle()
    rack.switch.log.clear()
    assert rack.apply().outcome == "unchanged"
    assert rack.switch.log and not [entry for entry in rack.switch.log if entry.startswith("sleep")]


@pytest.mark.parametrize("lags", SLOW_DAEMONS, ids=str)
def test_every_change_of_a_port_holds_whichever_daemon_is_slow(lags):
    rack = Rack(SONIC)
    rack.switch.lags = lags
    group = rack.ironic.bond(rack.ironic.node("db-01"), [SONIC.port(1), SONIC.port(2)])
    for settings, is_bond, expected in (
        (trunk(100, 200), True, (100, {200})),
        (trunk(200, 100), True, (200, {100})),
        (access(300), False, (300, set())),
        (access(100), False, (100, set())),
        (trunk("none", 100), False, (None, {100})),
        (access(200), True, (200, set())),
    ):
        group["extra"] = {"portchannel": lacp(settings)} if is_bond else {}
        for port in rack.ironic["ports"]:
            port["extra"] = {} if is_bond else {"switchport": settings}
        with watching_vlans(rack.switch) as strays:
            assert not errors(rack.apply())
            assert passing(rack.switch, 1) == passing(rack.switch, 2) == expected
            rack.switch.wait(60)
        assert passing(rack.switch, 1) == expected and bool(rack.port(1).channel) == is_bond and not strays
    assert not rack.switch.crashes


@pytest.mark.parametrize("is_bond", [False, True], ids=["port", "bond"])
def test_one_tagged_vlan_comes_and_goes_without_interrupting_the_others(is_bond):
    rack, seen = Rack(SONIC), []
    node = rack.ironic.node("db-01")
    record = (
        rack.ironic.bond(node, [SONIC.port(1), SONIC.port(2)]) if is_bond else rack.ironic.port(node, SONIC.port(1))
    )
    for tagged in ([200], [200, 201], [200]):
        record["extra"] = {"portchannel": lacp(trunk(100, *tagged))} if is_bond else {"switchport": trunk(100, *tagged)}
        rack.settle()
        if not rack.switch.watchers:
            rack.switch.flaps.clear()
            rack.switch.watchers.append(lambda switch: seen.append(passing(switch, 1)))
    assert seen and all(each in ((100, {200}), (100, {200, 201})) for each in seen) and not rack.switch.flaps


def test_a_member_that_teammgrd_has_dropped_is_found_and_mended():
    rack = Rack(SONIC)
    rack.ironic.bond(rack.ironic.node("db-01"), [SONIC.port(1), SONIC.port(2)], lacp(access(100)))
    rack.settle()
    member, in_vlan = "PORTCHANNEL_MEMBER|PortChannel1|Ethernet2", "VLAN_MEMBER|Vlan100|Ethernet2"
    by_hand(rack, f"DEL {member}")
    by_hand(rack, f"HSET {in_vlan} tagging_mode untagged")
    by_hand(rack, f"DEL {in_vlan}", f"HSET {member} NULL NULL")
    assert rack.port(2).channel is None
    assert "drift" in error_codes(rack.verify())
    rack.settle(max_resets=0)
    assert rack.port(2).channel == "PortChannel1" and passing(rack.switch, 2) == (100, set())


def test_a_native_vlan_that_the_chip_has_lost_is_found_and_mended():
    rack = Rack(SONIC, SONIC.vlans(100, 200) + SONIC.access_port(SONIC.port(1), 100))
    by_hand(rack, "DEL VLAN_MEMBER|Vlan100|Ethernet1", "HSET VLAN_MEMBER|Vlan200|Ethernet1 tagging_mode untagged")
    rack.ironic.server("web-01", SONIC.port(1), access(200))
    assert rack.port(1).untagged is None
    rack.settle(max_resets=0)
    assert passing(rack.switch, 1) == (200, set())


def test_a_tagging_that_was_edited_in_place_is_read_as_the_daemon_has_it():
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), trunk("none", 100, 200))
    rack.settle()
    by_hand(rack, "HSET VLAN_MEMBER|Vlan100|Ethernet1 tagging_mode untagged")
    rack.ironic["ports"][0]["extra"]["switchport"] = trunk(100, 200)
    assert error_codes(rack.apply(max_resets=0)) == ["too-many-resets"]
    rack.settle()
    assert passing(rack.switch, 1) == (100, {200})


def test_a_deleted_field_that_is_still_in_force_is_written_again():
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), access(100, mtu=9216))
    rack.settle()
    by_hand(rack, "HDEL PORT|Ethernet1 mtu admin_status")
    assert "drift" in error_codes(rack.verify())
    rack.settle(max_resets=0)
    rack.switch.reboot()
    assert (rack.port(1).enabled, rack.port(1).mtu) == (True, 9216)


def test_a_rollback_shuts_a_port_that_had_no_admin_status():
    rack = Rack(SONIC, switch=SONIC.switch(preset="bare", chassis_id=SWITCH_ID))
    rack.ironic.server("web-01", SONIC.port(1), access(100, mtu=9216))
    before, driver = (rack.switch.running_config(), rack.port(1)), rack.driver()
    first = driver.read()
    rack.settle()
    driver.push(plan(driver.read().config, first.config), provisional=False)
    assert (rack.switch.running_config(), rack.port(1)) == before


def test_a_stuck_daemon_fails_the_change_and_nothing_is_saved_but_a_quarantine_works():
    rack = Rack(SONIC)
    node = rack.ironic.server("web-01", SONIC.port(1), access(100))
    rack.settle()
    rack.switch.lags, before = {"vlanmgrd": STUCK}, rack.switch.saved_config()
    node["provision_state"] = "available"
    result = rack.apply()
    assert not result.succeeded and "its daemons have not applied VLAN|Vlan9" in only(errors(result))
    assert rack.switch.saved_config() == rack.switch.running_config() == before
    assert not errors(rack.operate({"operation": "disable_port", "node": "web-01"})) and not rack.port(1).enabled


def test_an_uplink_that_lacks_a_vlan_in_effect_is_an_error_and_is_not_touched():
    rack = Rack(SONIC, SONIC.vlans(100) + SONIC.trunk_port(SONIC.uplink, None, 50), uplinks=SONIC.uplink)
    rack.switch.lags = {"vlanmgrd": STUCK}
    by_hand(rack, f"HSET VLAN_MEMBER|Vlan100|{SONIC.uplink} tagging_mode tagged")
    result = rack.apply()
    assert f"has not put VLAN_MEMBER|Vlan100|{SONIC.uplink} into effect" in only(errors(result)) and not result.commands


def overtaking(rack, monkeypatch, write_number, config):
    """Someone configures this just before that write of the run's."""
    run, writes = DirectTransport.run, count()

    def run_after_them(transport, arguments, stdin=""):
        if '"commands"' in arguments[-1] and next(writes) == write_number:
            rack.switch.configure(config)
        return run(transport, arguments, stdin)

    monkeypatch.setattr(DirectTransport, "run", run_after_them)


@pytest.mark.parametrize(
    "theirs",
    [SONIC.access_port("Ethernet1", 50), SONIC.routed_port("Ethernet1"), SONIC.vlans(100)],
    ids=["a VLAN", "an address", "the VLAN to be made"],
)
def test_a_write_changes_nothing_if_what_was_read_has_changed(monkeypatch, theirs):
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    overtaking(rack, monkeypatch, 0, theirs)
    result = rack.apply()
    assert (result.outcome, error_codes(result)) == ("failed", ["switch-busy"])
    assert rack.switch.running_config() == SONIC.switch(config=theirs, chassis_id=SWITCH_ID).running_config()


def test_someones_work_on_another_port_of_the_vlan_does_not_stop_a_run(monkeypatch):
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    overtaking(rack, monkeypatch, 1, SONIC.access_port(SONIC.port(9), 100))
    assert rack.apply().outcome == "applied" and passing(rack.switch, 1) == passing(rack.switch, 9) == (100, set())


def test_a_server_gets_its_vlan_back_if_someone_edits_its_port_in_mid_change(monkeypatch):
    rack = Rack(SONIC)
    node = rack.ironic.server("web-01", SONIC.port(1), access(100))
    rack.settle()
    rack.ironic.ports_of(node)[0]["extra"]["switchport"] = access(200)
    overtaking(rack, monkeypatch, 1, SONIC.unmodelled_setting(SONIC.port(1)))
    assert rack.apply().outcome == "restored" and passing(rack.switch, 1) == (100, set())
    assert "pfc_asym" in rack.switch.running_config()


@pytest.mark.slow
@pytest.mark.parametrize("lags", [{}, {"vlanmgrd": 25}], ids=str)
def test_a_run_that_is_killed_after_any_command_is_finished_by_the_next(tmp_path, lags):
    for delay in count():
        site = Site(SONIC, tmp_path)
        tor = site.add_switch()
        leaving, arriving = site.ironic.node("leaving"), site.ironic.node("arriving", "deploying")
        site.bond(leaving, [(tor, 1), (tor, 2)], lacp(trunk(100, 200)))
        site.bond(arriving, [(tor, 3), (tor, 4)], lacp(trunk(101, 200)))
        site.settle()
        leaving["provision_state"], arriving["provision_state"], tor.switch.lags = "available", "active", lags
        connection = Connection(tor, trouble=Trouble("kill", tor.name, "sonic-db-cli", delay))
        with watching_vlans(tor.switch) as strays:
            with suppress(Killed):
                site.apply(connect=lambda *_, connection=connection, **__: connection)
            assert site.apply().status == 0, delay
        assert [passing(tor.switch, n) for n in (1, 2, 3, 4)] == [(IDLE, set())] * 2 + [(101, {200})] * 2, delay
        assert site.is_saved(tor) and site.port(tor, 3).channel and not strays and not tor.switch.crashes, delay
        if not connection.was_struck:
            assert delay > 10
            return
