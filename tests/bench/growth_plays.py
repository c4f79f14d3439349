"""The playbooks in process: the real action plugins in the order of the roles' tasks, with the judge's stand-ins."""

import json
from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.action import (
    intent_files,
    ironic_cabling,
    ironic_import,
    ironic_import_draft,
    ironic_info,
    ironic_nodes,
    journal_info,
    node_intents,
    node_network,
    node_probes,
    report,
    switch_config,
    switch_import_info,
    switch_info,
)
from tests.bench.growth_lab import IndexedCloud, Lab
from tests.promise.product import SURVEYS, _operate, _Play, _stand_ins, _survey

_NODE = {"ansible_connection": "local", "ansible_host": "127.0.0.1", "ansible_port": None}
_RESULTS = ("ironic", "switch", "update", "intents", "node", "import", "cabling", "probes", "history", "render")
_RESULTS += ("__rackwire_switch", "__rackwire_switch_later")


class Plays(_Play):
    """One run of a playbook, on a fabric without pairs. Each node answers at once that its change is confirmed."""

    def __init__(self, lab: Lab) -> None:
        switches = lab.inventory()
        nodes = dict.fromkeys((node["name"] for node in lab.records["nodes"]), lab.variables | _NODE)
        connections = dict.fromkeys(nodes) | {leaf.name: leaf for leaf in lab.leaves}
        super().__init__(switches | nodes, connections, list(switches), check=False)
        self._inventory.get_hosts = lambda *_, **__: [SimpleNamespace(name=host) for host in switches]
        self.lab, self.switches, self.nodes = lab, list(switches), list(nodes)
        self._cloud = IndexedCloud(lab.records)

    def run(self, playbook: str, **report_options) -> dict:
        """Run the method of that name, and return the result of the summary's `report`."""
        with ExitStack() as stack:
            stack.enter_context(_stand_ins(self._cloud))
            stack.enter_context(patch.object(node_network.ActionModule, "_call", lambda *_: {"phase": "confirmed"}))
            getattr(self, playbook)()
            result = self.once(report, "report", registered=_RESULTS, verify=playbook == "verify", **report_options)
        assert not result.get("failed"), result
        return result

    def apply_switches(self) -> None:
        self._on_switches(switch_config, self.once(ironic_info, "ironic", for_switches=True))

    def undo(self) -> None:
        self._on_switches(switch_config, self.once(ironic_info, "ironic", for_undo=True))

    def verify(self) -> None:
        self._on_switches(switch_info, self.once(ironic_info, "ironic", for_switches=True))
        self.once(ironic_cabling, "cabling", registered="switch")
        self.hosts = self.nodes
        self.once(node_probes, "probes")
        self.hosts = self.switches + self.nodes

    def change_ports(self) -> None:
        _operate(self, self.lab.variables["rackwire_operations"])

    def import_switches(self) -> None:
        ironic = self.once(ironic_info, "before_import", for_switches=True)
        self.on(self.switches, switch_import_info, "reading", ironic=ironic)
        draft = self.once(ironic_import_draft, "draft", readings="reading")
        _survey(self, draft)
        self.on(draft["intents"], switch_import_info, "trial", ironic=draft, pair_info=SURVEYS, trial=True)
        self.once(ironic_import, "import", draft=draft, trials="trial")

    def update_ironic(self) -> None:
        self.once(ironic_nodes, "update")

    def apply_nodes(self) -> None:
        self.hosts = self.nodes
        for host, config in self.once(node_intents, "intents", switch_result="switch")["configs"].items():
            self.on([host], node_network, "node", config=json.loads(config), defer_failure=True)

    def site(self) -> None:
        self.update_ironic()
        self.apply_switches()
        self.apply_nodes()
        self.hosts = self.switches + self.nodes

    def history(self) -> None:
        self.once(journal_info, "history")

    def render(self) -> None:
        self.once(intent_files, "render", dest=str(self.lab.directory / "output"))

    def only_sum_up(self) -> None:
        """For results that were registered beforehand."""

    def result_of(self, host: str) -> dict:
        return self._variables[host]["switch"]

    def register_result(self, host: str, result: dict) -> None:
        self._variables[host]["switch"] = result

    def _on_switches(self, plugin, ironic: dict) -> None:
        assert not ironic.get("failed"), ironic
        _survey(self, ironic)
        self.on(self.switches, plugin, "switch", ironic=ironic, pair_info=",".join(SURVEYS), defer_failure=True)


def expecting(lab: Lab, playbook: str, words: str, times: int = 1):
    """The work of running a playbook, which must end without errors, and have these words so often in its summary."""
    plays = Plays(lab)

    def work() -> None:
        result = plays.run(playbook)
        summary = "\n".join(result["summary"])
        assert not result["errors"] and summary.count(words) == times, summary[:2000]

    return work
