"""Problems as lines, with errors last, where they stay on the screen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..base.problems import Problem

FEWEST_ALIKE = 3
_MAC = re.compile(r"(?<=port )(?:[0-9a-f]{2}:){5}[0-9a-f]{2}")


def problem_lines(problems: Iterable[Problem]) -> Iterator[str]:
    """Those that differ only in their node and port are one line. It names them all, so no loss goes unnamed."""
    alike = defaultdict(list)
    for problem in sorted(problems, key=lambda problem: problem.is_error):
        alike[problem.severity, problem.code, _without_names(problem)].append(problem)
    for first, *others in alike.values():
        if len(others) < FEWEST_ALIKE - 1:
            yield from (each.summary_line for each in (first, *others))
        else:
            # A flag at the end of a hint has no full stop, which would be copied with it.
            same = f"The same for {len(others)} more: {', '.join(map(_names, others))}"
            yield f"{first.summary_line} {same if str(first).endswith('.') else f'({same})'}"


def _without_names(problem: Problem) -> str:
    text = _MAC.sub("", f"{problem.message} {problem.hint}")
    for name in filter(None, (problem.port, problem.node)):
        text = text.replace(name, "")
    return text


def _names(problem: Problem) -> str:
    return " ".join(filter(None, (problem.node, problem.port, *_MAC.findall(problem.message))))
