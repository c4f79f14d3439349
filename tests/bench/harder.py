"""The change where we have less to gain on the tuned resource modules: a slow switch, and no ranges of ports."""

from tests.bench.change import TUNED, four_tenants, measured_families, sides
from tests.bench.measure import faster, medians
from tests.harness.fleet import access
from tests.lab.ironic import running_ironic


def a_vlan_for_each_port(model):
    """48 access ports, no two of which can share a command."""
    return [(f"node-{n:02}", [model.port(number)], access(100 + n)) for n, number in enumerate(model.port_numbers[:48])]


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic:
        for family in measured_families():
            if target := getattr(family, "TIMES_FASTER_WHEN_HARDER", None):
                for work, nodes, latency in (
                    ("100 ms for each command", four_tenants(family.MODEL), 0.1),
                    ("48 different VLANs", a_vlan_for_each_port(family.MODEL), 0.0),
                ):
                    times = medians(runs, *sides(directory, ironic, family, nodes, TUNED, latency))
                    yield faster(f"{family.LABEL}, {work}, against the tuned resource modules", *times, target)
