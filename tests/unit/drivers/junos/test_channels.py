"""Aggregates on Junos."""

from tests.harness.bonds import bonded
from tests.harness.rack import Rack
from tests.lab.models import MODELS


def test_junos_device_count_is_only_ever_raised():
    rack = Rack(MODELS["junos-els"], "set chassis aggregated-devices ethernet device-count 20")
    bonded(rack)
    rack.settle()
    assert "device-count 20" in rack.switch.running_config()


def test_junos_link_settings_move_to_the_aggregate_and_back():
    config = "set forwarding-options storm-control-profiles tight all\n" + "".join(
        f"set interfaces xe-0/0/{n} unit 0 family ethernet-switching storm-control tight\n"
        f"set protocols rstp interface xe-0/0/{n} no-root-port\n"
        for n in (1, 2)
    )
    rack = Rack(MODELS["junos-els"], config)
    node, _ = bonded(rack)
    rack.settle()
    assert "set interfaces ae1 unit 0 family ethernet-switching storm-control tight" in rack.switch.running_config()
    assert "set protocols rstp interface ae1 no-root-port" in rack.switch.running_config()
    node["provision_state"] = "available"
    rack.settle()
    assert set(config.splitlines()) <= set(rack.switch.running_config().splitlines())
