"""Counts the steps of a regular expression's search, which `re` does not tell, by backtracking as `re` does."""

import re
from collections.abc import Iterator, Sequence
from re import _compiler, _constants, _parser


class StepCounter:
    """One step is one try of a character, an anchor or a lookaround. Back references are not supported."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._tree, self._flags, self._text = _parser.parse(pattern.pattern, pattern.flags), pattern.flags, text
        self._compiled: dict[str, re.Pattern[str]] = {}
        self.steps = 0

    def match(self, start: int = 0) -> tuple[int, int] | None:
        end = next(self._ends(list(self._tree), start), None)
        return None if end is None else (start, end)

    def search(self) -> tuple[int, int] | None:
        return next(filter(None, map(self.match, range(len(self._text) + 1))), None)

    def _ends(self, items: Sequence, start: int) -> Iterator[int]:
        """Each place at which the items can end, in the order in which they are tried."""
        if not items:
            yield start
            return
        for middle in self._ends_of_one(items[0], start):
            yield from self._ends(items[1:], middle)

    def _ends_of_one(self, item: tuple, start: int) -> Iterator[int]:
        kind, argument = item
        if kind is _constants.SUBPATTERN:
            yield from self._ends(list(argument[-1]), start)
        elif kind is _constants.BRANCH:
            for branch in argument[1]:
                yield from self._ends(list(branch), start)
        elif kind in (_constants.MAX_REPEAT, _constants.MIN_REPEAT):
            yield from self._repeats(*argument, start, is_greedy=kind is _constants.MAX_REPEAT)
        else:
            self.steps += 1
            if repr(item) not in self._compiled:
                self._compiled[repr(item)] = _compiler.compile(
                    _parser.SubPattern(self._tree.state, [item]), self._flags
                )
            if found := self._compiled[repr(item)].match(self._text, start):
                yield found.end()

    def _repeats(self, fewest: int, most: int, body: Sequence, start: int, *, is_greedy: bool) -> Iterator[int]:
        if fewest <= 0 and not is_greedy:
            yield start
        for middle in self._ends(list(body), start) if most else ():
            yield from self._repeats(fewest - 1, most - 1, body, middle, is_greedy=is_greedy)
        if fewest <= 0 and is_greedy:
            yield start
