"""Errors and warnings. Each has a code for programs, and for people a message and a fix."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from .codes import Code

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Problem:
    """An error or a warning. Logic reads its fields, and never its message. Equal problems are reported once."""

    severity: Literal["error", "warning"]
    node: str | None
    message: str  # has no full stop
    hint: str  # a sentence that says what to do
    code: Code
    switch: str | None = None
    port: str | None = None
    other_node: str | None = None  # the second party to a conflict, which stops both
    # Where a stray cable really is. `switch` and `port` are where Ironic says that it is.
    found_switch: str | None = None
    found_port: str | None = None

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def concerns(self, node: str) -> bool:
        return node in (self.node, self.other_node)

    def prefixed(self, subject: str) -> "Problem":
        """The same problem, with its message saying first what it is about."""
        return replace(self, message=f"{subject}: {self.message}")

    def as_warning(self) -> "Problem":
        return replace(self, severity="warning")

    @property
    def coded_message(self) -> str:
        """The code follows the message. After the hint, it would look like a part of the flag that may end that."""
        return f"{self.message} [{self.code}]"

    @property
    def summary_line(self) -> str:
        return f"{self.severity}: {replace(self, message=self.coded_message)}"

    def __str__(self) -> str:
        subject = f"{self.node}: " if self.node else ""
        stop = "" if self.message.endswith("?") else "."
        return f"{subject}{self.message}{stop} {self.hint}".rstrip()


def error(
    code: Code, node: str | None, message: str, hint: str, *, switch: str | None = None, port: str | None = None
) -> Problem:
    return Problem("error", node, message, hint, code, switch, port)


def warning(
    code: Code, node: str | None, message: str, hint: str, *, switch: str | None = None, port: str | None = None
) -> Problem:
    return Problem("warning", node, message, hint, code, switch, port)


class Refusal(Exception):
    """A value or a request that we will not act on. Whoever catches it knows the node, and makes it a Problem."""

    def __init__(
        self, code: Code, message: str, hint: str, *, switch: str | None = None, port: str | None = None
    ) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint
        self.switch = switch
        self.port = port

    def __str__(self) -> str:
        return f"{self.message}. {self.hint}"

    def problem(self, node: str | None = None) -> Problem:
        return error(self.code, node, self.message, self.hint, switch=self.switch, port=self.port)


class BadValue(Refusal):
    """A parser's refusal. The parser does not know where the value came from, so `about` may refine the code."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(Code.INVALID_VALUE, message, hint)


class Invalid(Exception):
    """Every refusal of a set of values, so that the user can mend them all at once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__("\n".join(map(str, self.problems)))


def problems_of(failure: Refusal | Invalid) -> tuple[Problem, ...]:
    return failure.problems if isinstance(failure, Invalid) else (failure.problem(),)


@contextmanager
def about(
    subject: str, code: Code = Code.INVALID_VALUE, *, switch: str | None = None, port: str | None = None
) -> Iterator[None]:
    """Say where a refusal raised in this block comes from. A bad value gets `code`; other refusals keep theirs."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(
            code if refusal.code is Code.INVALID_VALUE else refusal.code,
            f"{subject}: {refusal.message}",
            refusal.hint,
            switch=refusal.switch or switch,
            port=refusal.port or port,
        ) from None


def about_port(switch: str, port: str) -> AbstractContextManager[None]:
    """Say which interface of which switch a refusal raised in this block is about."""
    return about(f"{switch} {port}", switch=switch, port=port)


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
