"""The Junos readers, on the output of real switches."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.bridge import Bridge
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.inheritance import Inheritance
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.product import Product
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.reader import read_interfaces
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.statements import parse_text
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.vlans import format_vlans


def carried(interface):
    switching = interface.switching
    return switching.mode, switching.untagged, format_vlans(switching.vlans)


def test_an_evpn_leaf(samples):
    written = parse_text((samples / "junos/qfx_leaf03.conf").read_text())
    bridge = Bridge(Product(els=True), written.statements)
    ports = read_interfaces(written, bridge, {"xe-0/0/0", "xe-0/0/12", "em0"}, Inheritance(written.statements))
    assert carried(ports["xe-0/0/12"]) == ("access", 105, "105")
    assert carried(ports["ae0"]) == ("trunk", None, "101-108")
    assert ports["ae0"].multihoming.system_id == "00:00:00:01:01:01"
    assert ports["et-0/0/52"].parent == "ae0"
    assert (ports["xe-0/0/0"].barred, ports["xe-0/0/0"].mtu) == ("a routed port", 9178)
    assert bridge.has_evpn and bridge.is_extended(105) and not bridge.is_extended(99)
