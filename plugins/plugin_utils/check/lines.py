"""One switch's examination, as the summary prints it."""

from collections.abc import Iterator

from .examine import Examination

_WIDTH = 10


def lines_of(examination: Examination) -> list[str]:
    """A switch's own words are among them, and must not steer the terminal."""
    return ["".join(each if each.isprintable() else "?" for each in line) for line in _lines(examination)]


def _lines(examination: Examination) -> Iterator[str]:
    problems = sorted(examination.problems, key=lambda problem: problem.is_error)
    errors = sum(problem.is_error for problem in problems)
    counts = {"error": errors, "warning": len(problems) - errors}
    counted = (f"{number} {noun}{'s' * (number > 1)}" for noun, number in counts.items() if number)
    yield f"{examination.host}: {', '.join(['NOT READY' if errors else 'ready', *counted])}"
    for topic, words in examination.facts.items():
        for at, line in enumerate(words.split("\n")):
            yield f"  {'' if at else topic:<{_WIDTH}}{line}"
    for problem in problems:
        yield f"  {problem.severity + ':':<{_WIDTH}}{problem.coded_message}"
        if problem.hint:
            yield f"  {'':<{_WIDTH}}{problem.hint}"
