from contextlib import suppress
from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.paths import parse_path
from ..plugin_utils.base.problems import Invalid, Refusal, about
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import gather
from ..plugin_utils.ironic.view import view_warnings
from ..plugin_utils.report.files import synchronise
from ..plugin_utils.report.rendering import problems_file


class ActionModule(Action):
    ARGUMENTS: ClassVar = {"dest": {"type": "path", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        with about("rackwire_output_dir", Code.INVALID_VARIABLE):
            directory, write = parse_path(arguments["dest"]).absolute(), not self._task.check_mode
        try:
            fabric = gather(self)
            # The nodes of other shards keep their entries, unless they are gone.
            records = fabric.source.read_with_all_holders() if fabric.scope.shards else fabric.read()
            rendering = fabric.rendering(records, [*self.notices, *view_warnings(fabric.source)], directory)
        except (Refusal, Invalid) as failure:
            # An earlier run's list would go on saying that all is well.
            problems = failure.problems if isinstance(failure, Invalid) else [failure.problem()]
            with suppress(OSError, Refusal):
                if directory.exists():
                    synchronise(directory, problems_file(problems), (), write=write)
            raise
        changes = synchronise(directory, rendering.files, rendering.outdated, write=write, with_texts=self._task.diff)
        diff = [{"after_header": str(each.path), "before": each.before, "after": each.after} for each in changes]
        return {
            "changed": bool(changes),
            "diff": diff if self._task.diff else [],
            "summary": [f"{directory}: {len(changes)} of {len(rendering.files)} files changed"],
            "problems": to_plain(rendering.problems),
        }
