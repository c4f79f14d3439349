"""The parsers that we wrote: the right value for what people type, and for any text a value or a refusal."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.cli.sections import parse_sections
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios import output
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios.family import IOS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.ios.lldp import read_neighbours
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos import statements
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.bridge import Bridge
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.family import JUNOS
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.inheritance import Inheritance
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.product import Product
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.junos.reader import read_interfaces
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model import (
    marker,
    portnames,
    portsets,
    switchport,
    vlans,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.mac import parse_switch_id
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.errors import Unreadable

UUID = "9f88308c-da0e-46ef-9f78-9f38794fe4e5"
FREE_TEXT = portnames.PortNaming()
NAMINGS = {"free text": FREE_TEXT, "any family": portnames.ANY_FAMILY} | {each.name: each.naming for each in FAMILIES}


def texts(words):
    """Mostly the format's own words, so that the text gets past the first check."""
    return st.lists(st.sampled_from(words.split("|")) | st.text(max_size=3), max_size=14).map("".join)


@pytest.mark.parametrize(
    "value", ["10,20-22", " 10, 20 - 22 ", [10, "20-22"], ["10,20", 21, "22"], "[10, 20, 21, 22]", "10\n20\u201322,"]
)
def test_vlan_lists(value):
    assert vlans.parse_vlans(value) == {10, 20, 21, 22}


@pytest.mark.parametrize("value", [0, 4095, "1-99999999999", "22-20", "all", True, 1.5, [[1]], "1 2", "\u0661", "-1"])
def test_bad_vlan_lists(value):
    with pytest.raises(Refusal):
        vlans.parse_vlans(value)


def test_a_vlan_list_has_a_limit():
    assert len(vlans.parse_vlans(list(range(1, 4095)))) == 4094
    with pytest.raises(Refusal, match="more than 5000 entries"):
        vlans.parse_vlans("1-4094," * 100_000)


@given(st.frozensets(st.integers(1, 4094)))
def test_a_vlan_list_reads_back(numbers):
    assert vlans.parse_vlans(vlans.format_vlans(numbers)) == numbers


@pytest.mark.parametrize(
    "text",
    ["00:1B:54:AA:00:01", "001b.54aa.0001", "00-1b-54-aa-00-01", "001b54aa0001", "0:1b:54:aa:0:1", "001b54-aa0001"],
)
def test_any_spelling_of_a_chassis_id(text):
    assert parse_switch_id(text) == "00:1b:54:aa:00:01"


@pytest.mark.parametrize(
    ("value", "message"), [(7923433, "Put it in quotes"), ("abc", "not a MAC"), ("1:2", "not a MAC")]
)
def test_bad_chassis_ids(value, message):
    with pytest.raises(Refusal, match=message):
        parse_switch_id(value)


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("Gi1/0/1", "GigabitEthernet1/0/1", "GigabitEthernet1/0/10"),
        ("GigabitEthernet1/0/1-24", "Gi1/0/24", "GigabitEthernet1/0/25"),
        ("Gi1/0/1 - 24", "GigabitEthernet1/0/9", "TenGigabitEthernet1/0/9"),
        ("te1/1/*", "TenGigabitEthernet1/1/4", "TenGigabitEthernet1/0/4"),
        ("Te*", "TenGigabitEthernet1/1/4", "GigabitEthernet1/1/4"),
        ("Gi*/0/47-48", "GigabitEthernet2/0/48", "GigabitEthernet2/0/4"),
        ("xe-0/0/[0-3,12]", "xe-0/0/12", "xe-0/0/4"),
        ("xe-0/0/0-47", "xe-0/0/47", "et-0/0/47"),
        ("Po1,ae0", "Port-channel1", "Port-channel10"),
        ("et-*", "et-0/0/48", "xe-0/0/48"),
    ],
)
def test_port_patterns(pattern, inside, outside):
    for naming in (JUNOS.naming if "-0/" in inside else IOS.naming, portnames.ANY_FAMILY):
        ports = portsets.parse_ports(pattern, naming)
        assert inside in ports and outside not in ports


@pytest.mark.parametrize("naming", [FREE_TEXT, portnames.ANY_FAMILY], ids=["free text", "any family"])
@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("swp49s0", "swp49s0", "swp49s1"),
        ("swp49s0-3", "swp49s3", "swp49s4"),
        ("swp1-48", "swp48", "swp48s0"),
        ("swp49s*", "swp49s1", "swp49"),
        ("enp3s0f0", "enp3s0f0", "enp3s0f1"),
        ("peerlink", "peerlink", "peerlink.4094"),
        ("peer", "peer", "peerlink"),
        ("ovs-node-0i1,bond_1", "bond_1", "ovs-node-0i2"),
        ("eth0", "eth0", "Ethernet0"),
        ("Ethernet0-3", "Ethernet0", "eth0"),
    ],
)
def test_port_patterns_of_other_shapes(naming, pattern, inside, outside):
    ports = portsets.parse_ports(pattern, naming)
    assert inside in ports and outside not in ports


@pytest.mark.parametrize("naming", NAMINGS.values(), ids=NAMINGS)
def test_a_linux_name_is_no_abbreviation(naming):
    assert portnames.NameIndex(["Ethernet0"], naming).find("eth0") is None
    assert portnames.NameIndex(["Ethernet0", "eth0"], naming).find("eth0") == "eth0"
    assert "swp49s0" in portsets.parse_ports("swp49s0,enp3s0f0", naming)


@pytest.mark.parametrize("naming", NAMINGS.values(), ids=NAMINGS)
@pytest.mark.parametrize("pattern", ["swp1-swp4", "swp1 swp2", "swp1-4s0", "swp1 to 4", "Gi1/0/1 Gi1/0/2", "xe-0/0/1o"])
def test_a_range_in_a_form_that_we_do_not_read_is_refused_for_every_family(naming, pattern):
    with pytest.raises(Refusal):
        portsets.parse_ports(pattern, naming)


@pytest.mark.parametrize("pattern", ["Gi1/0/1-Gi1/0/8", "Gi1/0/1,2", "Gi1/0/8-1", "Gi1/0/1-99999999999", "uplink", 48])
@pytest.mark.parametrize("naming", [IOS.naming, JUNOS.naming], ids=["ios", "junos"])
def test_a_pattern_that_would_silently_match_nothing_is_refused(naming, pattern):
    with pytest.raises(Refusal):
        portsets.parse_ports(pattern, naming)


@pytest.mark.parametrize(
    "value",
    ["access/native_vlan=9", "access/vlan-id=9", " Access / Native_VLAN = 9", {"mode": "access", "native_vlan": "9"}],
)
def test_phase_networks(value):
    assert switchport.parse_phase_network(value) == switchport.Switchport(native_vlan=9)


@pytest.mark.parametrize("value", ["9", "access", "access/9", "access/vlan=9", "access/vlan-id=9/native_vlan=8", UUID])
def test_bad_phase_networks(value):
    with pytest.raises(Refusal):
        switchport.parse_phase_network(value)


@pytest.mark.parametrize(
    ("description", "fields"),
    [
        (f"web-01 [rackwire:1 prod port {UUID}]", {"kind": "port", "uuid": UUID, "label": "web-01"}),
        (f"db [rackwire:1 prod portgroup {UUID} found] old [text]", {"found": True, "remark": "old [text]"}),
        ("idle [rackwire:1 prod idle off]", {"kind": "idle", "uuid": None, "off": True}),
        ("[rackwire:1 prod manual static mtu=0]", {"aggregation": "static", "former_mtu": 0}),
        (f"web-01 [rackwire:1 prod hold port {UUID} mtu=9000]", {"held": True, "kind": "port", "former_mtu": 9000}),
        ("[rackwire:1 prod hold] printer", {"held": True, "kind": None, "remark": "printer"}),
        ("api [rackwire:1 prod gateway]", {"kind": "gateway", "label": "api"}),
    ],
)
def test_markers_of_format_1(description, fields):
    """These are on switches for good: every later release must read them."""
    read = marker.read_marker(description)
    assert {name: getattr(read, name) for name in fields} == fields
    assert read.description(200) == description


@pytest.mark.parametrize("words", [f"port {UUID} mtu=0 mlag=7 z=", f"mlag=7 port {UUID} z= mtu=0"])
def test_a_later_releases_words_are_kept_and_passed_over(words):
    read = marker.read_marker(f"web [rackwire:1 prod {words}] a=b")
    assert (read.kind, read.uuid, read.former_mtu, read.remark) == ("port", UUID, 0, "a=b")
    assert read.description(200) == f"web [rackwire:1 prod port {UUID} mtu=0 mlag=7 z=] a=b"
    assert read.description(79) == f"web [rackwire:1 prod port {UUID} mtu=0 mlag=7 z=]"


@pytest.mark.parametrize("words", ["port sideways", "port mtu=large", "off port", "port =7"])
def test_any_other_unknown_word_makes_a_marker_unreadable(words):
    assert marker.read_marker(f"web [rackwire:1 prod {words}]") is None


@pytest.mark.slow
@given(st.text(min_size=1), st.text(st.characters(codec="ascii", min_codepoint=32), max_size=300))
def test_no_name_or_remark_breaks_a_marker(name, remark):
    label = marker.label_for(name)
    fullest = marker.Marker("f" * 32, marker.Kind.PORTGROUP, UUID, label, remark, True, None, True, True, 9000)
    written = fullest.description(200)
    read = marker.read_marker(written)
    assert len(written) <= 200 and (read.label, read.uuid, read.former_mtu) == (label, UUID, 9000)


def read_ios(text):
    output.parse_interfaces(parse_sections("interface GigabitEthernet1/0/1\n " + text))
    with suppress(Unreadable):
        read_neighbours(lambda _: text)
    return output.parse_vlan_table(text), output.parse_system_mtu(text)


def read_junos(text):
    for prefix in ("", "interfaces { xe-0/0/1 {", "interfaces { interface-range r {", "apply-groups g; groups { g {"):
        written = statements.parse_text(prefix + text)
        read_interfaces(
            written, Bridge(Product(els=True), written.statements), {"xe-0/0/1"}, Inheritance(written.statements)
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parse", "words"),
    [
        (vlans.parse_vlans, "1|20|4095|,|-| |[|]|{|'|999999999999"),
        (lambda text: "Gi1/0/1" in portsets.parse_ports(text, IOS.naming), "Gi|xe-|1|/|0|-|*|?|[|]|,|:"),
        (switchport.parse_phase_network, "access|trunk|disabled|/|native_vlan|vlan-id|allowed_vlans|mtu|=|9|,|{|}"),
        (parse_switch_id, "00|1b|:|.|-|0x|001b54aa0001"),
        (marker.read_marker, f"[rackwire:1 prod| hold| port| {UUID}| off| mtu=|9|]| "),
        (
            read_ios,
            "switchport |trunk allowed vlan |add |access vlan |mode |9999|1-|,|\n |mtu |channel-group 0 mode on|^C",
        ),
        (read_junos, '{|}|;|[|]|"| |interfaces |xe-0/0/1 |unit 0 |vlans |mtu |member |<*> |inactive: |esi |vlan-id |9'),
    ],
    ids=["vlans", "ports", "networks", "chassis", "markers", "ios", "junos"],
)
def test_any_text_gives_a_value_or_a_refusal(parse, words):
    @settings(max_examples=300)
    @given(texts(words))
    def check(text):
        with suppress(Refusal):
            parse(text)

    check()
