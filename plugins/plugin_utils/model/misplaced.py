"""Finds tenant settings under a key of `extra` that we do not read. Passed over, they would read as no settings."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches

from ..base import key_table
from ..base.problems import Refusal
from ..base.values import unpacked

_SETTINGS_KEYS = ("switchport", "portchannel", "lag")
_LONGEST_KEY = 40


def misplaced_settings(extra: Mapping[str, object], proper: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """Each key, other than the `proper` ones, that is like one of ours and holds settings, with their names."""
    for key, value in extra.items():
        word = str(key).strip().lower()
        if word in proper or len(word) > _LONGEST_KEY or not get_close_matches(word, _SETTINGS_KEYS, n=1, cutoff=0.65):
            continue
        with suppress(Refusal):
            settings = unpacked(value)
            names = {str(name).strip().lower() for name in settings} if isinstance(settings, Mapping) else set()
            if found := [name for name in key_table.SWITCHPORT if name in names]:
                yield key, found
