from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.problems import Refusal
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import gather
from ..plugin_utils.controller.import_action import ImportAction
from ..plugin_utils.importing.draft import as_imported, draft_import
from ..plugin_utils.importing.reading import Reading
from ..plugin_utils.ironic.view import view_warnings


class ActionModule(ImportAction):
    ARGUMENTS: ClassVar = {
        "readings": {"type": "str", "required": True},
        "searched": {"type": "list", "elements": "str", "default": []},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        fabric = gather(self)
        self.require_writable(fabric.source)
        if fabric.scope.phase:
            message = "rackwire_phase is set, but only the settings of running servers are imported"
            raise Refusal(Code.INVALID_VARIABLE, message, "Leave it out.")
        readings, unread = self.found_by_switches(Reading, arguments["readings"])
        records = fabric.read()
        draft = draft_import(
            records,
            readings,
            fabric.directory,
            fabric.scope,
            fabric.design,
            fabric.source.inspected_links,
            arguments["searched"],
        )
        problems = (*self.notices, *view_warnings(fabric.source), *unread, *draft.problems)
        intent = fabric.intent(as_imported(records, draft.nodes))
        hosts = {host for node in draft.nodes for host in node.hosts}
        return {
            "draft": encode(replace(draft, problems=problems)),
            "intents": {host: encode(intent.switches[host]) for host in sorted(hosts)},
            "paired": [host for host in intent.surveyed(fabric.directory) if host in hosts],
            "source": encode(fabric.source),
            "sightings": encode(replace(intent.evidence, is_stale=fabric.source.is_stale())),
        }
