"""Asks once in a run, and not in each of its tasks, whether its credentials see all of Ironic."""

import hashlib
from pathlib import Path

from ansible import constants

from ..base.problems import Problem
from ..ironic.source import Source
from ..ironic.view import PARTIAL_VIEW


def view_warnings(source: Source) -> list[Problem]:
    return [PARTIAL_VIEW] if is_partial(source) else []


def is_partial(source: Source) -> bool:
    """Each task is a process of its own, so the answer is kept in the folder that Ansible makes for this one run."""
    if source.files:
        return False
    key = hashlib.sha256(repr((source.cloud, source.url)).encode()).hexdigest()
    folder = Path(vars(constants)["DEFAULT_LOCAL_TMP"])
    partial, whole = folder / f"rackwire-{key}.partial", folder / f"rackwire-{key}.whole"
    if not (partial.exists() or whole.exists()):
        (whole if source.api.sees_everything else partial).touch()
    return partial.exists()
