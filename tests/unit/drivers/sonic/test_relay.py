"""The DHCP relay reads its servers as it starts, for all VLANs at once."""

from contextlib import suppress
from itertools import count

import pytest

from tests.harness.gateways import api, leaf, subnet
from tests.harness.outcomes import error_codes
from tests.harness.rack import DirectTransport, errors, only
from tests.lab.models import MODELS
from tests.lab.sonic.text import set_row
from tests.promise.connections import Killed

SONIC = MODELS["sonic"]
RELAYING = api(dhcp_relay=["10.0.0.2"])
THEIRS = SONIC.gateway(50, "10.5.0.1/24") + SONIC.relay(50, "10.0.0.9")


def test_a_restart_that_interrupts_another_vlans_relay_needs_consent():
    rack = leaf(SONIC, RELAYING, config=THEIRS, max_resets=0)
    result = rack.apply()
    assert "the DHCP relay of Vlan50" in " ".join(errors(result)) and not rack.switch.relay.interruptions
    assert 20 not in rack.switch.gateways()
    rack.settle(allow_loss=True)
    assert rack.switch.gateways()[20].relay == ("10.0.0.2",) and rack.switch.relay.interruptions == [{50}]


def test_no_consent_is_needed_while_no_other_vlan_relays_however_often_it_restarts():
    rack = leaf(SONIC, max_resets=0)
    for server in (f"10.0.0.{number}" for number in range(1, 6)):
        rack.settle(networks=[api(dhcp_relay=[server])])
        assert rack.switch.gateways()[20].relay == (server,)


def test_nothing_restarts_for_a_gateway_without_relay_or_one_that_goes():
    plain = {"name": "storage", "subnets": [subnet(1, "172.20.1.0/24", 21)]}
    rack = leaf(SONIC, RELAYING, config=THEIRS)
    rack.settle()
    rack.switch.relay.interruptions.clear()
    for networks in ([RELAYING, plain], [RELAYING | {"name": "renamed", "mtu": 9000}], []):
        rack.settle(networks=networks)
    assert not rack.switch.relay.interruptions
    rack.settle(networks=[api()])
    assert not rack.switch.gateways()[20].relay


def test_a_gateway_without_relay_needs_the_restart_if_a_relays_server_is_in_its_subnet():
    rack = leaf(SONIC, {"name": "services", "subnets": [subnet(1, "10.0.0.0/24", 21)]}, config=THEIRS, max_resets=0)
    assert "the DHCP relay of Vlan50" in " ".join(errors(rack.apply())) and 21 not in rack.switch.gateways()
    rack.settle(allow_loss=True)
    assert rack.switch.gateways()[50].relay == ("10.0.0.9",) and rack.switch.relay.interruptions == [{50}]


def test_the_newer_relay_needs_no_restart():
    newer = set_row("DEVICE_METADATA|localhost", has_sonic_dhcpv4_relay="True")
    rack = leaf(SONIC, RELAYING, config=newer)
    rack.settle()
    assert rack.switch.gateways()[20].relay == ("10.0.0.2",) and not rack.switch.relay.interruptions


def test_a_disabled_relay_is_named():
    rack = leaf(SONIC, RELAYING, config=set_row("FEATURE|dhcp_relay", state="disabled"))
    assert "config feature state dhcp_relay enabled" in only(errors(rack.apply()))


def test_a_restart_or_a_save_that_a_killed_run_owes_fails_verify_and_is_made_by_the_next():
    run, owed = DirectTransport.run, 0
    for last in count():
        rack, sent = leaf(SONIC, RELAYING, max_resets=0), count()

        def run_until_killed(transport, arguments, stdin="", sent=sent, last=last):
            if next(sent) > last:
                raise Killed
            return run(transport, arguments, stdin)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(DirectTransport, "run", run_until_killed)
            rack.apply()
            break
        gateway = rack.switch.gateways().get(20)
        owed += bool(gateway and gateway.addresses and not gateway.relay)
        if not (gateway and gateway.relay and rack.switch.saves):
            assert "drift" in error_codes(rack.verify()), last
        rack.settle()
        assert rack.switch.gateways()[20].relay == ("10.0.0.2",), last
        assert rack.switch.saved_config() == rack.switch.running_config(), last
    assert owed


def test_a_vlan_gets_its_own_description_and_mtu_back():
    rack = leaf(SONIC, api(), config=set_row("VLAN|Vlan20", vlanid=20, description="Row 4", mtu=9000))
    before = rack.switch.running_config()
    rack.settle()
    rack.settle(networks=[])
    assert rack.switch.running_config() == before
