"""The change where we have less to gain on the tuned resource modules: a slow switch, and no ranges of ports."""

from tests.bench import ios
from tests.bench.change import TUNED, four_tenants, sides
from tests.bench.measure import faster, medians
from tests.harness.fleet import access
from tests.lab.ironic import running_ironic


def a_vlan_for_each_port(model):
    """48 access ports, no two of which can share a command."""
    return [(f"node-{n:02}", [model.port(number)], access(100 + n)) for n, number in enumerate(model.port_numbers[:48])]


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic:
        times = medians(runs, *sides(directory, ironic, ios, four_tenants(ios.MODEL), TUNED, latency=0.1))
        yield faster(f"{ios.LABEL}, 100 ms for each command, against the tuned resource modules", *times, 1)
        times = medians(runs, *sides(directory, ironic, ios, a_vlan_for_each_port(ios.MODEL), TUNED))
        yield faster(f"{ios.LABEL}, 48 different VLANs, against the tuned resource modules", *times, 1)
