"""The fabric's intent as the files that `render` writes."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from ..intent.document import switch_document
from ..intent.from_fleet import FabricIntent
from ..model.codec import to_plain
from ..model.problems import Problem
from ..model.settings import Settings
from .files import json_text


@dataclass(frozen=True)
class Rendering:
    files: dict[str, str]  # by path under the output directory
    outdated: tuple[str, ...]  # globs of files that an earlier run may have left
    problems: tuple[Problem, ...]


def render(intent: FabricIntent, switches: Iterable[Settings], notices: Iterable[Problem] = ()) -> Rendering:
    files = {}
    problems = [*notices, *intent.problems]
    for settings in switches:
        document, found = switch_document(intent.switches[settings.host], settings)
        files[f"switches/{quote(settings.host, safe=':')}.json"] = json_text(document)
        problems += found
    once = tuple(dict.fromkeys(problems))
    return Rendering(files | {"problems.json": json_text(to_plain(once))}, (), once)
