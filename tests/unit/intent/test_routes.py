import pytest

from ansible_collections.rackwire.fabric.plugins.filter.segment_routes import segment_routes
from tests.harness.routed import Routed, network, profile, subnet, subnet6


def routes(*subnets, **keys):
    found = segment_routes([{"name": "net", "subnets": list(subnets), **keys}])["net"]
    return [[f"{route['destination']} via {route['nexthop']}" for route in each] for each in found.values()]


def node_routes(fabric):
    document = fabric.render()["nodes/web/network_data.json"]
    return [(route["network"], route["gateway"]) for each in document["networks"] for route in each["routes"]]


def test_two_segments_route_to_each_other():
    assert routes(subnet(1, 1), subnet(1, 2)) == [["10.1.2.0/24 via 10.1.1.1"], ["10.1.1.0/24 via 10.1.2.1"]]


@pytest.mark.parametrize("other", [subnet(1, 2, segment="leaf1", vlan=101), subnet6(1, 2)], ids=["segment", "version"])
def test_no_routes_within_a_segment_or_across_ip_versions(other):
    assert routes(subnet(1, 1), other) == [[], []]


def test_a_supernet_replaces_the_routes_that_it_covers():
    found = routes(subnet(1, 1), subnet(1, 2), subnet(9, 3), supernets=["10.1.0.0/16", "fd00::/16"])
    assert found[0] == ["10.1.0.0/16 via 10.1.1.1", "10.9.3.0/24 via 10.1.1.1"]


def test_a_host_route_replaces_the_route_that_it_covers():
    own = [{"destination": "10.1.2.0/23", "nexthop": "10.1.1.9"}]
    assert routes(subnet(1, 1, host_routes=own), subnet(1, 2))[0] == ["10.1.2.0/23 via 10.1.1.9"]


def test_the_next_hop_follows_the_gateway_and_a_route_goes_with_its_subnet():
    assert routes(subnet(1, 1, gateway_ip="10.1.1.254"), subnet(1, 2))[0] == ["10.1.2.0/24 via 10.1.1.254"]
    assert routes(subnet(1, 1)) == [[]]


def test_without_a_gateway_there_is_a_warning_instead():
    fabric = Routed([{"name": "ctl", "subnets": [subnet(1, 1, gateway_ip=None), subnet(1, 2)]}])
    fabric.server("web")
    assert node_routes(fabric) == []
    (problem,) = fabric.problems()
    assert problem.startswith("warning: None: subnet s1_1 has no gateway")


def test_there_is_one_default_route_for_each_ip_version():
    rival = [{"destination": "0.0.0.0/0"}]
    ctl = {"name": "ctl", "subnets": [subnet(1, 1, host_routes=rival), subnet6(1, 1)]}
    fabric = Routed([ctl, network("api", 2, [1])], [profile("api", default_route=["api", "ctl"])])
    fabric.server("web")
    assert node_routes(fabric) == [("::", "fd00:1:1::1"), ("0.0.0.0", "10.2.1.1")]
    (problem,) = fabric.problems()
    assert "networks api and ctl both route 0.0.0.0/0" in problem


def test_a_default_route_needs_a_gateway():
    fabric = Routed([{"name": "ctl", "subnets": [subnet(1, 1, gateway_ip=None)]}], [profile(default_route="ctl")])
    fabric.server("web")
    (problem,) = fabric.update()
    assert "whose subnet s1_1 has no gateway" in problem
    assert fabric.stored() == {}


def test_a_new_leaf_changes_only_routes_and_nothing_under_a_supernet():
    fabric = Routed([network("ctl", 1, [1]), network("api", 2, [1], supernets=["10.2.0.0/16"])])
    fabric.server("web")
    before = fabric.render()
    for number, each in enumerate(fabric.networks, 1):
        each["subnets"].append(subnet(number, 2))
    after = fabric.render()
    assert after["nodes/web/os-net-config.yaml"]["network_config"][0].pop("routes") == [
        {"ip_netmask": "10.1.2.0/24", "next_hop": "10.1.1.1"}
    ]
    assert after["nodes/web/network_data.json"]["networks"][0]["routes"].pop()["network"] == "10.1.2.0"
    assert after == before
