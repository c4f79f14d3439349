"""Two runs at once. Each has a thread, but only one moves at a time, and the story's seed says which."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Condition
from traceback import walk_stack


class Turns:
    def __init__(self, random):
        self._random = random
        self._chance = random.choice([0.03, 0.2, 0.5])  # that a request is the last of its turn
        self._changed = Condition()
        self._queue = []  # the numbers of the unfinished runs; the first has the turn

    def take(self, runs):
        """Call these functions together, and return their results."""
        self._queue = list(range(len(runs)))
        with ThreadPoolExecutor(len(runs)) as threads:
            return list(threads.map(self._in_turn, range(len(runs)), runs))

    def perhaps_give_way(self):
        """For the run that has the turn, before each of its requests to a switch."""
        if self._random.random() < self._chance and not _is_in_cached_property():
            own = self._queue.pop(0)
            self._queue.append(own)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._queue[0] == own)

    def _in_turn(self, number, run):
        with self._changed:
            self._changed.wait_for(lambda: self._queue[0] == number)
            try:
                return run()
            finally:
                self._queue.pop(0)
                self._changed.notify_all()


def _is_in_cached_property():
    """Python 3.11 has one lock for such a property of all objects, so the other run could not get past it."""
    return any(frame.f_code is cached_property.__get__.__code__ for frame, _ in walk_stack(None))
