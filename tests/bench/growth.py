"""Every playbook, and each input that once cost more than it should, at a usual size and at ten times that."""

from tests.bench import growth_fleet, growth_inputs, growth_playbooks, growth_records
from tests.bench.growth_measure import row_for

CASES = (*growth_playbooks.CASES, *growth_records.CASES, *growth_inputs.CASES, *growth_fleet.CASES)


def compare(directory, runs):
    for case in CASES:
        yield row_for(case, directory, runs)
