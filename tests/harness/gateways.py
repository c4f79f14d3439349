"""Routed networks for the tests of gateways, and a switch that is the gateway of their first segment."""

import re

from tests.harness.rack import Rack


def subnet(leaf, cidr, vlan=20, **more):
    gateway = cidr.partition("/")[0].removesuffix("0") + "1"
    name = re.sub(r"\W", "_", cidr)
    return {"name": name, "segment": f"leaf{leaf}", "vlan": vlan, "cidr": cidr, "gateway_ip": gateway, **more}


def api(*more, **options):
    subnets = [subnet(1, "172.19.1.0/24"), subnet(2, "172.19.2.0/24"), *more]
    return {"name": "api", "subnets": subnets, **options}


def dual_stack(*more, **options):
    return api(subnet(1, "fd00:a:1::/64"), subnet(2, "fd00:a:2::/64"), *more, **options)


def leaf(model, *networks, config="", **variables):
    config = model.routing() + config
    return Rack(model, config, networks=list(networks), segment="leaf1", manage_gateways=True, **variables)


OTHER = {"name": "other", "dhcp_relay": ["172.19.1.53"], "subnets": [subnet(2, "10.9.0.0/24", 30)]}


def fullest(model):
    """Networks with all that the model's gateways can have."""
    return isolated() if model.can("gateway_filters") else [dual_stack(dhcp_relay=["10.0.0.2"]), OTHER]


def isolated(*more, **options):
    return [dual_stack(*more, isolated=True, dhcp_relay=["10.0.0.2"], **options), OTHER]
