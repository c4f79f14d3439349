"""Acting as one of several users of a controller, in a scratch folder that they can all reach."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

TEAM, ALICE, BOB = 61000, 61001, 61002


@contextmanager
def acting_as(user, *, umask=0o022, groups=(TEAM,)):
    """Each user has a group of their own, and is in the team's."""
    earlier = os.getgroups(), os.getegid(), os.umask(umask)
    os.setgroups(groups), os.setegid(user), os.seteuid(user)
    try:
        yield
    finally:
        os.seteuid(0), os.setgroups(earlier[0]), os.setegid(earlier[1]), os.umask(earlier[2])


@contextmanager
def common_ground():
    """pytest's own scratch folders are closed to other users."""
    if os.getuid():
        pytest.skip("only root can act as other users")
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def folder(path, mode, owner=0):
    path.mkdir()
    os.chown(path, owner, TEAM)
    path.chmod(mode)
    return path
