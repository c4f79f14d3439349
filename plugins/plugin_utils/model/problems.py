"""How anything that is wrong gets said: once, with its node, and with a fix."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Problem:
    severity: Literal["error", "warning"]
    node: str | None
    message: str
    hint: str

    def __str__(self) -> str:
        subject = f"{self.node}: " if self.node else ""
        return f"{subject}{self.message}. {self.hint}".rstrip()


def error(node: str | None, message: str, hint: str) -> Problem:
    return Problem("error", node, message, hint)


def warning(node: str | None, message: str, hint: str) -> Problem:
    return Problem("warning", node, message, hint)


class Refusal(Exception):
    """A value or a request that we will not act on. The message has no full stop; the hint is a sentence."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}. {self.hint}"

    def problem(self, node: str | None = None) -> Problem:
        return error(node, self.message, self.hint)


class Invalid(Exception):
    """Every refusal of a set of values, so that the user can mend them all at once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__("\n".join(map(str, self.problems)))


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say where a refusal raised in this block comes from."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{subject}: {refusal.message}", refusal.hint) from None


@contextmanager
def collecting(problems: list[Problem], node: str | None = None) -> Iterator[None]:
    """Record a refusal raised in this block, and carry on after it."""
    try:
        yield
    except Refusal as refusal:
        problems.append(refusal.problem(node))


def quoted(value: object) -> str:
    """Someone else's value, safe to print: on one line, with no control characters, and short."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def choose_from(word: object, choices: Iterable[str]) -> str:
    """A hint for a word that is not one of the choices."""
    listed = list(choices)
    close = difflib.get_close_matches(str(word)[:_LONGEST_QUOTE].lower(), listed, n=1, cutoff=0.75)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(listed)}."
