"""The change, against the resource modules at their default buffer timeout, where most of their time is sleep."""

from tests.bench.change import four_tenants, measured_families, sides
from tests.bench.measure import faster, medians
from tests.lab.ironic import running_ironic


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic:
        for family in measured_families():
            if target := getattr(family, "TIMES_FASTER_THAN_UNTUNED", None):
                times = medians(runs, *sides(directory, ironic, family, four_tenants(family.MODEL), {}))
                yield faster(f"The change, {family.LABEL}, against the untuned resource modules", *times, target)
