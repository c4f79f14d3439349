"""What a task is busy with, in words, for whoever shows its progress. Where nobody does, saying so has no effect."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Activity:
    """Another thread may read it at any time."""

    words: str = "working"


_watched: ContextVar[Activity | None] = ContextVar("activity", default=None)


@contextmanager
def watching() -> Iterator[Activity]:
    """Follow what this thread does in the block."""
    token = _watched.set(activity := Activity())
    try:
        yield activity
    finally:
        _watched.reset(token)


@contextmanager
def doing(words: str) -> Iterator[None]:
    """Say what the block, or a decorated function, does. The words follow "still", and must hold no secret."""
    activity = _watched.get() or Activity()
    outer, activity.words = activity.words, words
    try:
        yield
    finally:
        activity.words = outer
