"""How NX-OS leaves share a gateway, and what they need for one."""

import pytest

from tests.harness.gateways import api, leaf
from tests.harness.rack import errors, only
from tests.lab.models import MODELS

NXOS = MODELS["nxos"]


def shared(config=""):
    return leaf(NXOS, api(dhcp_relay=["10.0.0.2"]), config=config, gateway_addresses="172.19.1.2")


def test_by_hsrp():
    rack = shared()
    rack.settle()
    gateway = rack.switch.gateways()[20]
    assert (gateway.addresses, gateway.virtual_addresses) == (("172.19.1.2/24",), ("172.19.1.1",))
    assert "hsrp version 2" in rack.switch.running_config()


def test_by_anycast_where_the_vlan_has_a_vni():
    rack = shared(NXOS.vxlan_leaf(20))
    rack.settle()
    assert rack.switch.gateways()[20].addresses == ("172.19.1.1/24",)
    svi = rack.switch.running_config().partition("interface Vlan20")[2]
    assert "fabric forwarding mode anycast-gateway" in svi and "hsrp" not in svi


@pytest.mark.parametrize(
    ("config", "missing"),
    [
        ("no feature hsrp\n", "`feature hsrp`"),
        ("no feature interface-vlan\n", "`feature interface-vlan`"),
        ("no feature dhcp\n", "`feature dhcp`"),
        ("no ip dhcp relay\n", "`ip dhcp relay`"),
        (NXOS.vxlan_leaf(20).replace("fabric forwarding anycast-gateway-mac", "!"), "anycast-gateway-mac`"),
    ],
    ids=["hsrp", "svi", "dhcp", "relay", "anycast"],
)
def test_what_is_missing_is_named_and_never_enabled(config, missing):
    rack = shared(config)
    result = rack.apply()
    assert missing in only(errors(result)) and not result.commands
