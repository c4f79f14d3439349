"""The playbooks in process, on a lab of any size."""

import json

from tests.bench.growth_lab import IndexedCloud, Lab
from tests.harness.inventory import MemoryInventory
from tests.harness.playbooks import PLAYBOOKS, as_only_cloud


class WillingNode:
    """It answers at once that its change is confirmed, and that every probe got through."""

    address = ""

    def configure(self, request, address):
        return {"phase": "confirmed"}

    def probe(self, probes):
        return {"answers": [{"small": True, "full": True}] * len(json.loads(probes)["probes"])}


class Plays:
    """One run of a playbook."""

    def __init__(self, lab: Lab) -> None:
        nodes = dict.fromkeys((node["name"] for node in lab.records["nodes"]), lab.variables)
        connections = dict.fromkeys(nodes, WillingNode()) | {leaf.name: leaf for leaf in lab.leaves}
        self.inventory = MemoryInventory({"switches": lab.inventory(), "nodes": nodes}, connections)
        self._cloud = IndexedCloud(lab.records)

    def run(self, playbook: str):
        """Returns its Report."""
        return self.call(PLAYBOOKS[playbook], "nodes" if playbook == "apply_nodes" else "switches")

    def call(self, job, group: str = "switches"):
        with as_only_cloud(self._cloud):
            return job(self.inventory.play_on(group))


def expecting(lab: Lab, playbook: str, words: str, times: int = 1):
    """The work of running a playbook, which must end without errors, and have these words so often in its summary."""
    plays = Plays(lab)

    def work() -> None:
        report = plays.run(playbook)
        summary = "\n".join(report.lines)
        assert not report.errors and summary.count(words) == times, summary[:2000]

    return work
