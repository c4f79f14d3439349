"""The IOS readers, on the output of real switches."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.cli.sections import parse_sections
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.cli.settings import ALLOWED_VLANS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios import output
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios.lldp import read_neighbours
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios.platform import read_platform
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios.ports import parse_stanza
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.vlans import format_vlans
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.config import SwitchConfig


def ios_interfaces(path):
    return output.parse_interfaces(parse_sections(path.read_text()))


def carried(interface):
    switching = interface.switching
    return switching.mode, switching.untagged, format_vlans(switching.vlans)


def test_a_catalyst_9200(samples):
    ports = ios_interfaces(samples / "ios/run_c9200l.cfg")
    assert len(ports) == 8
    assert ports["GigabitEthernet0/0"].barred == "the management port"
    assert carried(ports["GigabitEthernet1/0/1"]) == ("access", 2, "2")
    assert ports["GigabitEthernet1/0/1"].syntax.others == ("no snmp trap link-status",)
    assert carried(ports["GigabitEthernet1/0/24"]) == ("trunk", None, "2-3")
    assert carried(ports["GigabitEthernet1/1/1"]) == ("access", 1, "1")


def test_switchport_modes(samples):
    assert [carried(port) for port in ios_interfaces(samples / "ios/run_switchport_modes.cfg").values()] == [
        *[("access", 1, "1")] * 3,
        ("trunk", 1, "1-4094"),
        ("trunk", 1, "1-2"),
        ("trunk", 1, "1,3-4"),
        ("trunk", 1, "1,5-6"),
    ]


def test_a_wrapped_allowed_list(samples):
    allowed = parse_stanza((samples / "ios/allowed_vlan_wrap.txt").read_text().splitlines())[ALLOWED_VLANS]
    assert format_vlans(allowed) == (
        "1025,1069-1072,1114,1173-1181,1501-1502,1504-1507,1509-1510,1514-1519,1533-1541,1545,1599,1912-1913"
    )


def test_vlan_tables(samples):
    full, brief = (
        output.parse_vlan_table((samples / f"ios/{n}.txt").read_text()) for n in ("show_vlan", "show_vlan_brief")
    )
    assert format_vlans(full) == "1,10,50,60,1002-1005" and full[10] == "Management"
    assert format_vlans(brief) == "1,710,736,748,760,762-763,795,1002-1005"


def test_vtp_status(samples):
    platform = read_platform(lambda _: (samples / "ios/show_vtp_status.txt").read_text(), SwitchConfig())
    assert (platform.vlans.vtp_mode, platform.vlans.vtp_version) == ("server", "1")


def test_lldp_neighbours(samples):
    neighbours = read_neighbours(lambda _: (samples / "ios/show_lldp_detail.txt").read_text())
    (juniper,), (hpe,) = neighbours["Gi1/0/2"], neighbours["Gi1/0/1"]
    assert (juniper.port_id, juniper.name, juniper.forwards) == ("502", "", True)
    assert hpe.name == "HpSwitch" and hpe.forwards and hpe.description.startswith("HPE OfficeConnect")


def test_the_vlans_of_a_vxlan_leaf_that_have_a_vni():
    mappings = (
        "vlan configuration 101\n member evpn-instance 101 vni 10101\n"
        "vlan configuration 102\n ip flow monitor m input\n"
        "vlan configuration 901\n member vni 50901\n"
    )
    assert output.parse_config(parse_sections(mappings), {}).vlans_with_vni is None
    assert output.parse_config(parse_sections(mappings + "interface nve1\n"), {}).vlans_with_vni == {101, 901}
