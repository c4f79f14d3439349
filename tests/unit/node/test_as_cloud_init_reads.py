"""The loose forms of a network_data.json, each with the result that the real cloud-init gives it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.filter.os_net_config import os_net_config
from tests.harness.os_net_config import schema_errors

CLOUD_INIT = Path(__file__).parents[3] / ".venv/cloud-init/usr/lib/python3/dist-packages"
MAC = "52:54:00:00:00:01"
# Prints, for the last link of each document, what `ours` gives.
READER = """
import json, sys
from unittest.mock import patch
from cloudinit.net.network_state import parse_net_config_data
from cloudinit.sources.helpers.openstack import convert_net_json

def read(document):
    with patch("cloudinit.net.get_ib_hwaddrs_by_interface", dict):
        config = convert_net_json(document, {sys.argv[1]: "eth0"})
    link = list(parse_net_config_data(config, skip_broken=False).iter_interfaces())[-1]
    found = [f"mtu {link['mtu']}"] if link.get("mtu") else []
    for subnet in link["subnets"]:
        kind = {"dhcp": "dhcp4", "manual": None}.get(subnet["type"], subnet["type"])
        found += [f"{subnet['address']}/{subnet['prefix']}"] if "address" in subnet else [kind] if kind else []
        found += [f"{r['network']}/{r['prefix']} via {r.get('gateway', '0.0.0.0')}" for r in subnet["routes"]]
    return found

print(json.dumps([read(document) for document in json.load(sys.stdin)]))
"""


def document(network, *links, **keys):
    links = [{"id": "a", "type": "phy", "ethernet_mac_address": MAC, **keys}, *links]
    return {"links": links, "networks": [{"id": "n", "link": links[-1]["id"], **network}], "services": []}


def v4(**keys):
    return {"type": "ipv4", "ip_address": "10.0.0.5", **keys}


def v6(**keys):
    return {"type": "ipv6", "ip_address": "2001:db8::5", **keys}


FORMS = {
    "an empty IPv6 netmask": (document(v6(netmask="")), ["2001:db8::5/64"]),
    "a null one": (document(v6(netmask=None)), ["2001:db8::5/64"]),
    "none": (document(v6()), ["2001:db8::5/64"]),
    "the number 0": (document(v6(netmask=0)), ["2001:db8::5/64"]),
    "a length": (document(v6(netmask="48")), ["2001:db8::5/48"]),
    "an empty IPv4 netmask": (document(v4(netmask="")), ["10.0.0.5/24"]),
    "a length as a number": (document(v4(netmask=16)), ["10.0.0.5/16"]),
    "an IPv4 host mask": (document(v4(netmask="0.0.15.255")), ["10.0.0.5/20"]),
    "a mask after the address": (document(v4(ip_address="10.0.0.5/255.255.0.0")), ["10.0.0.5/16"]),
    "a length that overrides the netmask": (document(v4(ip_address="10.0.0.5/8", netmask="24")), ["10.0.0.5/8"]),
    "IPv6 under the type ipv4": (document(v6(type="ipv4")), ["2001:db8::5/64"]),
    "a route without a netmask": (
        document(v4(routes=[{"network": "10.9.0.0", "gateway": "10.0.0.1"}])),
        ["10.0.0.5/24", "10.9.0.0/24 via 10.0.0.1"],
    ),
    "an IPv6 route with an empty one": (
        document(v6(routes=[{"network": "2001:db8:9::", "netmask": "", "gateway": "fe80::1"}])),
        ["2001:db8::5/64", "2001:db8:9::/64 via fe80::1"],
    ),
    "a route without a gateway": (
        document(v4(routes=[{"network": "10.9.0.0/16", "gateway": ""}])),
        ["10.0.0.5/24", "10.9.0.0/16 via 0.0.0.0"],
    ),
    "the type dhcp": (document({"type": "dhcp"}), ["dhcp4"]),
    "the type dhcp4": (document({"type": "dhcp4"}), ["dhcp4"]),
    "the type dhcp6": (document({"type": "dhcp6"}), ["dhcp6"]),
    "the type manual": (document({"type": "manual"}), []),
    "an MTU of 0": (document(v4(), mtu=0), ["10.0.0.5/24"]),
    "an MTU as text": (document(v4(), mtu="9000"), ["mtu 9000", "10.0.0.5/24"]),
    "a NIC with only a name": (document(v4(), ethernet_mac_address=None, name="eno1"), ["10.0.0.5/24"]),
    "a bond without a mode": (document(v4(), {"id": "b", "type": "bond", "bond_links": ["a"]}), ["10.0.0.5/24"]),
}


def ours(source):
    config = os_net_config(source)["network_config"]
    assert schema_errors(config) == []
    (link,) = config
    return [
        *([f"mtu {link['mtu']}"] if "mtu" in link else []),
        *(kind for kind, key in (("dhcp4", "use_dhcp"), ("dhcp6", "use_dhcpv6")) if link.get(key)),
        *(each["ip_netmask"] for each in link.get("addresses", ())),
        *(f"{each['ip_netmask']} via {each['next_hop']}" for each in link.get("routes", ())),
    ]


@pytest.mark.parametrize(("source", "expected"), FORMS.values(), ids=FORMS)
def test_a_loose_form_is_read(source, expected):
    assert ours(source) == expected


def test_cloud_init_reads_each_the_same():
    if not CLOUD_INIT.exists():
        pytest.skip("cloud-init is not unpacked: run .ci/cloud-init")
    sources, expected = zip(*FORMS.values(), strict=True)
    answer = subprocess.check_output(
        [sys.executable, "-c", READER, MAC], input=json.dumps(sources), env={"PYTHONPATH": str(CLOUD_INIT)}, text=True
    )
    assert dict(zip(FORMS, json.loads(answer), strict=True)) == dict(zip(FORMS, expected, strict=True))


def test_a_nic_with_only_a_name_keeps_it_and_a_bond_without_a_mode_has_the_kernels():
    named = os_net_config(FORMS["a NIC with only a name"][0])
    assert (named["network_config"][0]["name"], named["interface_mapping"]) == ("eno1", {})
    (bond,) = os_net_config(FORMS["a bond without a mode"][0])["network_config"]
    assert bond["bonding_options"] == "mode=balance-rr"
