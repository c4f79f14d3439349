"""import_switches on Racks that share one Ironic: its steps in the role's order, without Ansible."""

import json
from copy import deepcopy
from dataclasses import replace
from types import SimpleNamespace

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codec import decode, encode
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.draft import as_imported, draft_import
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.finish import finish_import
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.reading import read_switch
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.trial import try_plan
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.from_fleet import from_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet, fingerprint
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.recheck import IronicRecheck
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.packed_evidence import PackedEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.surveys import Surveys
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.converge import converge
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.rehearsal import read_outside
from tests.harness.rack import MemoryApi


class WritableApi(MemoryApi):
    """`before_write` is called with each write's method and path. It may raise, or return a reason to refuse it."""

    def __init__(self, rack, before_write=lambda method, path: None):
        super().__init__(rack)
        self.session, self.headers, self.before_write = self, {}, before_write

    def request(self, method, path, **arguments):
        if reason := self.before_write(method, path):
            content = json.dumps({"error_message": {"faultstring": reason}}).encode()
            return SimpleNamespace(ok=False, status_code=409, content=content)
        kind, _, uuid = path.partition("/")
        records, body = self.rack.ironic[kind], arguments["json"]
        record = next((each for each in records if each["uuid"] == uuid), None)
        if method == "POST":
            records.append(body)
        elif method == "DELETE":
            records.remove(record)
        else:
            for step in body:
                holder = record["extra"] if step["path"].startswith("/extra/") else record
                key = step["path"].rpartition("/")[2]
                holder.pop(key, None)
                holder.update({key: step["value"]} if step["op"] == "add" else {})
        return SimpleNamespace(ok=True)


def import_switches(*racks, check=False, api=None, meanwhile=lambda: None, inspected=None, **variables):
    """`meanwhile` is called between the trial and the writes. `inspected` has links by node UUID and MAC."""
    settings = {rack.host: rack.settings(**variables) for rack in racks}
    first = settings[racks[0].host]
    directory, records = racks[0].directory(first), records_from(deepcopy(racks[0].ironic))

    def examined(as_of, look):
        fabric = from_fleet(build_fleet(as_of), directory, first.scope, settings.values(), fingerprint)
        ironic_now = IronicRecheck(
            SimpleNamespace(files=(), api=MemoryApi(racks[0])), PackedEvidence.of(fabric.evidence).unpacked()
        )
        surveys = Surveys({r.host: read_outside(r.driver(), settings[r.host], fabric.evidence) for r in racks})
        found = {}

        def examine(driver, proposal, result):
            found[result.host] = _passed_on(look(driver, proposal, result))
            return result

        for rack in racks:
            intent = replace(fabric.switches[rack.host], surveys=surveys)
            options = {"inventory": lambda: directory, "check": True, "examine": examine}
            converge(rack.driver(), intent, settings[rack.host], ironic_now, **options)
        return found

    readings = examined(records, read_switch)
    draft = _passed_on(draft_import(records, readings, directory, first.scope, first.design, lambda _: inspected or {}))
    trials = examined(as_imported(records, draft.nodes), lambda _, proposal, __: try_plan(proposal))
    meanwhile()
    return finish_import(draft, trials, None if check else api or WritableApi(racks[0]))


def _passed_on(value):
    return decode(type(value), encode(value))
