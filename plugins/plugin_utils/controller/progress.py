"""Shows that a long run is alive: what a slow task is busy with, and how far a task has got through many hosts."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from ansible.utils.display import Display

from ..base.progress import Activity, watching

# Nothing is said of what takes less.
QUIET_SECONDS = 10
# Between a slow task's lines. They grow, since every fork may be waiting at once.
_PAUSES = (QUIET_SECONDS, 20, 30)
_LONGEST_PAUSE = 60


def _show(words: str) -> None:
    """On standard error, which a pipe does not hold back, and which no reader of Ansible's JSON parses.

    A switch's own words may be among them, and must not steer the terminal.
    """
    printable = "".join(each if each.isprintable() else "?" for each in words)
    Display().display(f"progress: {printable}", stderr=True)


@contextmanager
def showing_progress(host: str | None = None) -> Iterator[None]:
    """Say now and then what the block is busy with. A thread does, since a silent switch or API blocks this one."""
    ended = threading.Event()
    with watching() as activity:
        thread = threading.Thread(target=report_until, args=(ended.wait, activity, host), daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def report_until(ends_within: Callable[[float], bool], activity: Activity, host: str | None) -> None:
    """`ends_within` waits for up to so many seconds, and tells whether the work has ended."""
    pauses, seconds = chain(_PAUSES, repeat(_LONGEST_PAUSE)), 0
    while not ends_within(pause := next(pauses)):
        seconds += pause
        _show(f"{f'{host}: ' if host else ''}after {seconds} s, still {activity.words}")


@dataclass
class HostCounter:
    """Counts a task's hosts as Ansible starts them. Only its main process sees them all, so it is called there."""

    noun: str
    clock: Callable[[], float] = time.monotonic
    _number: int | None = None
    _begun: float = 0
    _shown: float = 0

    def __call__(self, variables: Mapping[str, Any]) -> None:
        hosts, host = variables.get("ansible_play_hosts_all", ()), variables.get("inventory_hostname")
        if host not in hosts:
            return
        number, now = hosts.index(host) + 1, self.clock()
        is_new_task = self._number is None or number <= self._number
        self._number = number
        if is_new_task:
            self._begun = self._shown = now
        elif now - self._shown >= QUIET_SECONDS:
            self._shown = now
            _show(f"after {now - self._begun:.0f} s, this task is at {self.noun} {number} of {len(hosts)}")
