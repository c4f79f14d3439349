import json

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import read_settings
from tests.harness.routed import Routed, network, profile, subnet, subnet6

TRIPLEO = [
    {
        "name": "BackEnd",
        "name_lower": "back_end",
        "vip": True,
        "vlan": "30",
        "ip_subnet": "10.3.0.0/24",
        "ipv6_subnet": "fd00:3::/64",
        "gateway_ipv6": "fd00:3::1",
        "routes": [{"destination": "192.0.2.0/24", "nexthop": "10.3.0.9"}],
        "subnets": {"far": {"vlan": 31, "ip_subnet": "10.3.1.0/24", "ipv6_subnet": "fd00:3:1::/64"}},
    },
    {"name": "Unused", "enabled": False},
]


def networks(**variables):
    values = {f"rackwire_{name}": value for name, value in variables.items()}
    return read_settings("tor-1", {"rackwire_fabric": "prod", **values}).networks_by_name


def refusal(**variables):
    with pytest.raises(Invalid) as caught:
        networks(**variables)
    (problem,) = caught.value.problems
    assert problem.hint
    return str(problem)


@pytest.fixture
def file(tmp_path):
    def write(document, name="networks.yaml"):
        (tmp_path / name).write_text(yaml.safe_dump(document))
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cidr": "10.1.1.5/24"}, "has host bits set. Write 10.1.1.0/24"),
        ({"cidr": "10.1.1.0"}, "is not a prefix"),
        ({"cidr": None}, "cidr is missing"),
        ({"gateway_ip": "10.1.2.1"}, "gateway_ip: 10.1.2.1 is outside 10.1.1.0/24"),
        ({"gateway_ip": "10.1.1.255"}, "not a host's address"),
        ({"gateway_ip": "fd00::1"}, "is outside"),
        ({"allocation_pools": [{"start": "10.1.1.9", "end": "10.1.2.9"}]}, "10.1.1.9-10.1.2.9 is outside"),
        ({"allocation_pools": ["10.1.1.9-10.1.1.2"]}, "is not a range"),
        ({"exclude_addresses": ["10.1.1.9-"]}, "Give its last address too"),
        ({"exclude_addresses": ["10.9.9.9"]}, "exclude_addresses: 10.9.9.9 is outside"),
        ({"vlan": 4095}, "is not a VLAN ID"),
        ({"service_types": ["foo"]}, "'foo' is not a service type"),
        ({"host_routes": [{"destination": "192.0.2.0/24", "nexthop": "10.9.9.9"}]}, "10.9.9.9 is outside"),
        ({"host_routes": [{"destination": "fd00::/8"}]}, "is not IPv4"),
        ({"ipv6_address_mode": "slaac"}, "Use enable_dhcp"),
        ({"gateway": "10.1.1.1"}, "Did you mean gateway_ip?"),
    ],
)
def test_a_bad_subnet_is_named(keys, message):
    text = refusal(networks=[{"name": "ctl", "subnets": [subnet(1, 1, **keys)]}])
    assert message in text
    assert "s1_1" in text


@pytest.mark.parametrize("kind", ["network:x", "compute:", "neutron:x", "baremetal:x"])
def test_valid_service_types(kind):
    (found,) = networks(networks=[{"name": "a", "subnets": [subnet(1, 1, service_type=kind)]}])["a"].subnets
    assert found.service_types == {kind}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"name": "x", "cidr": "10.1.0.0/16"}, "subnets b/x (10.1.0.0/16) and a/s1_1 (10.1.1.0/24) overlap"),
        (subnet(2, 1, vlan=101), "networks a and b both use VLAN 101 on segment leaf1"),
        (subnet(2, 1, vlan=101, segment=None), "networks a and b both use VLAN 101"),
    ],
)
def test_a_conflict_names_both_networks(second, message):
    assert message in refusal(networks=[network("a", 1, [1]), {"name": "b", "subnets": [second]}])


def test_a_vlan_may_come_again_on_another_leaf():
    found = networks(networks=[network("a", 1, [1]), {"name": "b", "subnets": [subnet(2, 2, vlan=101)]}])
    assert [each.subnets[0].vlan for each in found.values()] == [101, 101]


def test_a_network_has_one_vlan_on_a_segment():
    assert "several VLANs" in refusal(networks=[{"name": "a", "subnets": [subnet(1, 1), subnet6(1, 1, vlan=7)]}])


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (profile({"network": "api", "segmentation_id": 0}), "0 is not a VLAN ID"),
        (profile({"network": "api", "segmentation_id": 4095}), "4095 is not a VLAN ID"),
        (profile({"network": "api", "segmentation_id": "x"}), "'x' is not a VLAN ID"),
        (profile({"network": "api", "segmentation_type": "vxlan"}), "unknown type 'vxlan'"),
        (
            profile(*({"network": n, "segmentation_id": 5} for n in ("api", "big"))),
            "two subports have segmentation_id 5",
        ),
        (profile({"network": "api", "subports": ["big"]}), "a subport has subports"),
        (profile("big", link_keys={"mtu": 1500}), "MTU 9000, above the link's 1500"),
        (profile("apii"), "Did you mean api?"),
        (profile("ctl"), "network ctl twice"),
        (profile({"network": "api", "subnet": "s1_1"}), "network api has no subnet s1_1"),
        (profile(default_route="api"), "'api' is not one of its networks"),
        (profile(match="resource_class = 'x'"), "is not a JMESPath expression"),
        (profile(match="startswith(name, 'x')"), "no function startswith"),
        (profile(link_keys={"ovs_bridge": "br;reboot"}), "cannot name a bridge"),
        ({"name": "compute"}, "it has no links"),
    ],
)
def test_a_bad_profile_is_named(bad, message):
    text = refusal(networks=[network("ctl", 1), network("api", 2), network("big", 3, mtu=9000)], profiles=[bad])
    assert message in text
    assert "profile compute" in text


def test_tripleo_v1(file):
    ((name, found),) = networks(networks_file=file(TRIPLEO), segment="rack", subnets="far").items()
    assert name == "back_end"
    assert [(each.name, str(each.cidr), each.vlan, each.segment) for each in found.subnets] == [
        ("back_end_subnet", "10.3.0.0/24", 30, None),
        ("far", "10.3.1.0/24", 31, "rack"),
    ]
    assert str(found.subnets[0].host_routes[0].nexthop) == "10.3.0.9"
    assert [each.name for each in found.on("rack")] == ["far"]
    assert found.on("elsewhere") == ()


def test_tripleo_ipv6_flag_selects_the_other_fields(file):
    first = networks(networks_file=file([TRIPLEO[0] | {"ipv6": True}]))["back_end"].subnets[0]
    assert (str(first.cidr), str(first.gateway_ip), first.host_routes) == ("fd00:3::/64", "fd00:3::1", ())


def test_netconfig(file):
    entry = {
        "name": "subnet1",
        "cidr": "10.4.0.0/24",
        "vlan": 40,
        "gateway": "10.4.0.1",
        "allocationRanges": [{"start": "10.4.0.20", "end": "10.4.0.30"}],
        "excludeAddresses": ["10.4.0.20"],
        "routes": [{"destination": "10.5.0.0/24", "nexthop": "10.4.0.2"}],
    }
    path = file({"kind": "NetConfig", "spec": {"networks": [{"name": "ctl", "mtu": 9000, "subnets": [entry]}]}})
    fabric = Routed([{"name": "ctl"}], networks_file=path)
    fabric.server("web")
    (interface,) = fabric.render()["nodes/web/os-net-config.yaml"]["network_config"]
    assert interface["mtu"] == 9000
    assert interface["addresses"] == [{"ip_netmask": "10.4.0.21/24"}]
    assert interface["routes"] == [{"ip_netmask": "10.5.0.0/24", "next_hop": "10.4.0.2"}]


def test_the_variable_overlays_the_file_by_name(file):
    overlay = [{"name": "back_end", "mtu": 9000, "subnets": [{"name": "far", "segment": "r2"}, subnet(3, 7)]}]
    found = networks(networks_file=file(TRIPLEO), networks=json.dumps([*overlay, network("ctl", 1)]))
    assert list(found) == ["back_end", "ctl"]
    assert found["back_end"].mtu == 9000
    assert [(each.vlan, each.segment) for each in found["back_end"].subnets] == [(30, None), (31, "r2"), (307, "leaf7")]


@pytest.mark.parametrize("document", [None, [], {"parameter_defaults": {}}, ["text"]])
def test_another_kind_of_file_is_refused(file, document):
    assert "neither TripleO's network_data nor a NetConfig" in refusal(networks_file=file(document))


def test_rackwire_subnets_is_checked(file):
    assert "without rackwire_segment" in refusal(networks_file=file(TRIPLEO), subnets="far")
    assert "Did you mean far?" in refusal(networks_file=file(TRIPLEO), segment="a", subnets="farr")


def test_two_segments_cannot_claim_one_subnet(file):
    fabric = Routed(networks_file=file(TRIPLEO), subnets=["back_end/far"])
    with pytest.raises(Invalid, match="far is put on segment leaf1 by tor-1, and on leaf2 by tor-2"):
        fabric.render()


@pytest.mark.parametrize(
    ("name", "count", "key", "cidr", "vlan"),
    [
        ("tripleo-v1-routed", 6, "internal_api", "172.17.1.0/24", 11),
        ("tripleo-v2-routed", 5, "storage", "172.16.17.0/24", 30),
        ("tripleo-v2-flat", 5, "tenant", "172.16.0.0/24", 50),
        ("netconfig", 6, "ctlplane", "192.168.122.0/24", None),
    ],
)
def test_published_files_are_read_as_they_stand(samples, name, count, key, cidr, vlan):
    found = networks(networks_file=str(samples / f"networks/{name}.yaml"))
    last = found[key].subnets[-1]
    assert (len(found), str(last.cidr), last.vlan) == (count, cidr, vlan)
