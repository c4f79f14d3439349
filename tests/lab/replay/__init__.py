"""Switches that answer as real ones did, from captures. tests/release/formats.md defines those."""

from pathlib import Path

from tests.lab.replay.capture import BadCapture
from tests.lab.replay.switch import Replay

__all__ = ["BadCapture", "Replay", "replays"]


def replays(path):
    """Each switch of a folder of captures, or of one file, by its name."""
    path = Path(path)
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise BadCapture(f"{path} has no .json file. Give the folder that rackwire_capture_dir named.")
    found = {}
    for replay in map(Replay, files):
        if found.setdefault(replay.hostname, replay) is not replay:
            raise BadCapture(f"{path} has two captures of {replay.hostname}. Move one away.")
    return found
