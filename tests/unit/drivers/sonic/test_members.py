"""A member's row must not have another MTU than its port-channel, and a member takes that one's native VLAN with it."""

from contextlib import suppress
from itertools import count

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.plan import plan
from tests.harness.fleet import access, lacp, trunk
from tests.harness.outcomes import error_codes
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.lab.models import MODELS
from tests.lab.sonic.swss import STUCK
from tests.lab.tests.sonic import write_and_wait
from tests.promise.connections import Killed

SONIC = MODELS["sonic"]
PORTS = FIRST, SECOND = [SONIC.port(1), SONIC.port(2)]
BOND = SONIC.lacp_channel(1, PORTS, 100)
SLOW_DAEMONS = pytest.mark.parametrize("lags", [{}, {"teammgrd": 60}, {"portmgrd": 60}], ids=str)


def bonded(settings, config="", **variables):
    rack = Rack(SONIC, config, **variables)
    return rack, rack.ironic.bond(rack.ironic.node("db-01"), PORTS, lacp(settings))


def unbond(rack, group, settings):
    group["extra"] = {}
    for port in rack.ironic["ports"]:
        port["extra"] = {"switchport": settings}


def mtus(rack):
    """In effect and in the rows, once the daemons have finished."""
    rack.switch.wait(60)
    assert not rack.switch.crashes
    ports, rows = rack.switch.ports(), rack.switch.config
    return {size for name in PORTS for size in (ports[name].mtu, int(rows[f"PORT|{name}"]["mtu"]))}


@SLOW_DAEMONS
def test_a_bonds_mtu_changes_and_its_members_come_and_go_without_a_crash(lags):
    rack, group = bonded(access(100, mtu=9216))
    rack.switch.lags = lags
    for settings in (access(100, mtu=9216), access(100, mtu=9200), access(200, mtu=9216)):
        group["extra"] = {"portchannel": lacp(settings)}
        assert rack.apply().outcome == "applied"
    assert mtus(rack) == {9216}
    unbond(rack, group, access(100, mtu=9200))
    rack.settle()
    assert mtus(rack) == {9200}


@SLOW_DAEMONS
def test_a_rollback_gives_a_bond_its_mtu_back(lags):
    rack, group = bonded(access(100))
    rack.settle()
    before, driver = rack.switch.running_config(), rack.driver()
    first = driver.read()
    group["extra"], rack.switch.lags = {"portchannel": lacp(access(100, mtu=9216))}, lags
    rack.settle()
    driver.push(plan(driver.read().config, first.config), provisional=False)
    assert mtus(rack) == {9100} and rack.switch.running_config() == before


def test_a_member_whose_row_has_another_mtu_is_adopted_without_a_loss():
    rack, _ = bonded(access(100), BOND + SONIC.mtu(FIRST, 9216))
    rack.settle(max_resets=0)
    assert mtus(rack) == {9100} and not rack.switch.flaps


@pytest.mark.parametrize("lags", [{}, {"teammgrd": STUCK}], ids=str)
def test_a_quarantine_shuts_members_whose_port_channel_was_given_another_mtu(lags):
    rack, _ = bonded(access(100))
    rack.settle()
    rack.switch.lags = lags
    write_and_wait(rack.switch, "HSET PORTCHANNEL|PortChannel1 mtu 9216")
    assert not errors(rack.operate({"operation": "disable_port", "node": "db-01"}))
    assert not (rack.switch.crashes or rack.port(1).enabled or rack.port(2).enabled)


def watch_vlans_while_up(rack):
    seen = set()
    rack.switch.watchers.append(lambda _: seen.update(rack.port(1).vlans if rack.port(1).enabled else ()))
    return seen


@SLOW_DAEMONS
@pytest.mark.parametrize("natives", [[100], [300, 100]], ids=["its last", "an earlier one"])
def test_a_former_member_does_not_keep_a_native_vlan_of_its_bond(lags, natives):
    rack, group = bonded(access(100))
    for native in natives:
        group["extra"] = {"portchannel": lacp(access(native))}
        rack.settle()
    unbond(rack, group, trunk("none", 200))
    seen, rack.switch.lags = watch_vlans_while_up(rack), lags
    rack.settle()
    assert (rack.port(1).enabled, rack.port(1).untagged, rack.port(1).tagged) == (True, None, {200})
    assert seen == {100, 200}


@pytest.mark.parametrize("first", [100, 300], ids=["its last", "an earlier one"])
def test_nor_does_one_that_is_left_on_no_vlan_wherever_the_run_is_killed(first):
    run = DirectTransport.run
    for last in count():
        (rack, group), writes = bonded(access(first), idle_network=None), count()
        rack.settle()
        group["extra"] = {"portchannel": lacp(access(100))}
        rack.settle()
        seen = watch_vlans_while_up(rack)
        only(rack.ironic["nodes"])["provision_state"] = "available"

        def run_until_killed(transport, arguments, stdin="", writes=writes, last=last):
            if '"commands"' in arguments[-1] and next(writes) == last:
                raise Killed
            return run(transport, arguments, stdin)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(DirectTransport, "run", run_until_killed)
            rack.apply()
        rack.settle()
        assert (rack.port(1).enabled, rack.port(1).channel, rack.port(1).vlans) == (True, None, set()), last
        assert seen <= {100}, last
        if next(writes) <= last:
            return


def test_a_server_that_runs_with_such_a_native_vlan_is_held_back_until_the_hint_is_followed():
    rack = Rack(SONIC, BOND + SONIC.vlans(200))
    write_and_wait(rack.switch, f"DEL PORTCHANNEL_MEMBER|PortChannel1|{FIRST}")
    write_and_wait(rack.switch, f"HSET VLAN_MEMBER|Vlan200|{FIRST} tagging_mode tagged")
    rack.ironic.server("web-01", FIRST, trunk("none", 200))
    result = rack.apply()
    assert error_codes(result) == ["conflicting-config"] and not result.commands
    assert "web-01" in only(errors(result)) and "native VLAN of a port-channel" in only(errors(result))
    for native in (200, "none"):
        only(rack.ironic["ports"])["extra"] = {"switchport": trunk(native, 200)}
        rack.settle(adopt="web-01")
    assert (rack.port(1).untagged, rack.port(1).tagged) == (None, {200})


def test_a_rollback_brings_up_a_former_member_that_the_run_itself_has_shut():
    run = DirectTransport.run
    for refused in count():
        (rack, group), writes = bonded(access(300), idle_network=None), count()
        rack.settle()
        group["extra"] = {"portchannel": lacp(access(100))}
        rack.settle()
        only(rack.ironic["nodes"])["provision_state"] = "available"

        def fail_once(transport, arguments, stdin="", writes=writes, refused=refused):
            is_refused = '"commands"' in arguments[-1] and next(writes) == refused
            return run(transport, ["false"] if is_refused else arguments, stdin)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(DirectTransport, "run", fail_once)
            outcome = rack.apply().outcome
        assert rack.port(1).enabled, refused
        if outcome == "applied":
            break
        assert outcome == "restored"
    assert refused > 1
