"""Fabrics that grow, shrink and are reordered, judged by their documents alone."""

from ipaddress import ip_address, ip_interface
from random import Random

import pytest

from tests.harness.routed import Routed, profile, subnet, subnet6, switch_id

LEAVES = (1, 2, 3, 4)


def random_subnets(random, number, leaf):
    versions = random.choice([[subnet], [subnet6], [subnet, subnet6]])
    subnets = [make(number, leaf) for make in versions]
    if subnet in versions and random.random() < 0.5:
        pool = [f"10.{number}.{leaf + 100}.1-10.{number}.{leaf + 100}.3"]
        small = subnet(number, leaf + 100, segment=f"leaf{leaf}", vlan=number * 100 + leaf, allocation_pools=pool)
        subnets.insert(0, small | {"service_types": random.choice([[], ["compute:a"]])})
    return subnets


def random_profile(random, role, names):
    untagged, *tagged = random.sample(names, random.randint(1, len(names)))
    subports = [{"network": name, "device_owner": random.choice([None, "compute:a"])} for name in tagged]
    return profile(*subports, untagged=untagged, name=role, match=f"resource_class == '{role}'", default_route=untagged)


def add_node(random, fabric, number, leaf):
    node = fabric.ironic.node(f"{random.choice('abcdef')}{number}", resource_class=random.choice("xy"))
    if random.random() < 0.5:
        fabric.ironic.port(node, f"Gi1/0/{number}", switch_id=switch_id(leaf))
    else:
        members = [(switch_id(leaf), f"Gi{unit}/0/{number}") for unit in (1, 2)]
        fabric.ironic.bond(node, members, mode=random.choice(["802.3ad", "active-backup"]))


def check_node(files, node):
    document = files[f"nodes/{node['name']}/network_data.json"]
    defaults = []
    for entry in document["networks"]:
        own = ip_interface(f"{entry['ip_address']}/{int(ip_address(entry['netmask'])).bit_count()}")
        for route in entry["routes"]:
            assert ip_address(route["gateway"]) in own.network
            assert ip_address(route["gateway"]) != own.ip
            defaults += [own.version] * (int(ip_address(route["netmask"])) == 0)
    assert len(defaults) == len(set(defaults)) > 0
    if node["provision_state"] != "active":
        return
    ports = [port for path in files if path.startswith("switches/") for port in files[path]["ports"].values()]
    ports = [port for port in ports if port["node"] == node["name"]]
    assert len(ports) == sum(link["type"] == "phy" for link in document["links"])
    tags = {link["vlan_id"] for link in document["links"] if link["type"] == "vlan"}
    assert all(tags == set(port["allowed_vlans"]) - {port["native_vlan"]} for port in ports)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_a_changing_fabric_stays_sound(seed):
    random = Random(seed)
    names = [f"net{number}" for number in range(1, random.randint(2, 5))]
    networks = [
        {"name": name, "supernets": random.choice([[], [f"10.{number}.0.0/16", f"fd00:{number}::/32"]]), "subnets": []}
        for number, name in enumerate(names, 1)
    ]
    fabric = Routed(networks, [random_profile(random, role, names) for role in "xy"], LEAVES)
    numbers = iter(range(1, 100))
    for leaf in LEAVES:
        before = fabric.stored()
        for number, each in enumerate(networks, 1):
            each["subnets"] += random_subnets(random, number, leaf)
        for node in list(fabric.ironic["nodes"]):
            node["provision_state"] = random.choice(["active", "active", "available"])
            if random.random() < 0.2:
                fabric.ironic.delete(node)
        for _ in range(random.randint(1, 6)):
            add_node(random, fabric, next(numbers), random.randint(1, leaf))
        for records in fabric.ironic.values():
            random.shuffle(records)

        files = fabric.render()
        assert fabric.update() == []
        stored = fabric.stored()
        every = [address for addresses in stored.values() for address in addresses]
        assert len(every) == len(set(every))
        assert all(stored[name] == before[name] for name in stored.keys() & before.keys())
        for node in fabric.ironic["nodes"]:
            check_node(files, node)
            shown = files[f"nodes/{node['name']}/network_data.json"]["networks"]
            assert {entry["ip_address"] for entry in shown} == set(stored[node["name"]])
