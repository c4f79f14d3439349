"""Which files `rackwire_report_file` names, and writing each in its format."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_path
from ..base.problems import BadValue, Problem, error, quoted, warning
from ..base.values import as_text, is_blank, unpacked
from .document import json_report
from .files import write_atomically
from .metrics import is_of_whole_fabric, prometheus_text
from .page import html_page
from .run import Run

_FORMATS: dict[str, Callable[[Run], str]] = {".json": json_report, ".prom": prometheus_text}
_ENDINGS = (*_FORMATS, ".html", ".htm")


def parse_destinations(value: object) -> list[Path]:
    """Read one path, a list, or a survey's text with line breaks or commas between the paths."""
    listed = unpacked(value)
    if isinstance(listed, list):
        names = [as_text(item) for item in listed if not is_blank(item)]
    else:
        lines = [] if is_blank(value) else as_text(value).splitlines()
        names = [name for line in lines for name in _names_in(line.strip()) if name]
    # As Ansible expands a single path. A `~name` that is no user stays, and fails only its own file.
    expanded = (os.path.expanduser(os.path.expandvars(name)) for name in names)  # noqa: PTH111
    return list(dict.fromkeys(Path(name) if name.startswith("~") else Path(name).absolute() for name in expanded))


def _names_in(line: str) -> list[str]:
    """Split a line at its commas only if it is plainly a list, since one page's path may have commas too."""
    names = [name.strip() for name in line.split(",") if name.strip()]
    are_files = all(name.lower().endswith(_ENDINGS) for name in names)
    return names if are_files and any(name.lower().endswith(tuple(_FORMATS)) for name in names) else [line]


def write_reports(paths: Sequence[Path], run: Run) -> tuple[list[Path], list[Problem]]:
    """Write each file. Returns those that were written, and a problem for each of the others."""
    failures = {path: problem for path in paths if (problem := _write(path, run))}
    written = [path for path in paths if path not in failures]
    if failures:
        # The other files must have these problems too.
        failed_run = replace(run, problems=(*failures.values(), *run.problems))
        failures |= {path: problem for path in written if (problem := _write(path, failed_run))}
    return [path for path in written if path not in failures], list(failures.values())


def _has_whole_metrics(path: Path) -> bool:
    """To replace those with a part would clear the alerts of all the rest."""
    return path.is_file() and is_of_whole_fabric(path.read_text(errors="replace"))


def _write(path: Path, run: Run) -> Problem | None:
    text = _FORMATS.get(path.suffix.lower(), html_page)(run)
    try:
        path = parse_path(str(path))
        if run.is_partial and path.suffix.lower() == ".prom" and _has_whole_metrics(path):
            message = f"{quoted(path.name)} was kept: it has the whole fabric's metrics, and this run left some out"
            return warning(Code.CANNOT_WRITE, None, message, "To keep this run's metrics, give them another file.")
        write_atomically(path, text)
    except BadValue as bad:
        return error(Code.CANNOT_WRITE, None, f"cannot write the report: {bad.message}", "Check rackwire_report_file.")
    except OSError as failure:
        name = str(path) if str(path).isprintable() else quoted(str(path))
        why = "a file is in the place of its folder" if isinstance(failure, NotADirectoryError) else failure.strerror
        hint = "Check rackwire_report_file, and that its folder is one that this user may write in."
        return error(Code.CANNOT_WRITE, None, f"cannot write the report {name}: {why}", hint)
    return None
