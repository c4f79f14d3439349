"""Collects each configuration that an OpenConfig switch holds in this process, for `yanglint` to check at the end.

That is running, startup, and each candidate but for one that the switch would itself refuse to commit, which a
candidate may be. The tests and the judge's soak serve every OpenConfig switch from their own process.
"""

import os
import shutil
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from . import yanglint
from .datastores import AUDITORS

UNAVAILABLE = "OpenConfig data is not checked: that needs yanglint and $RACKWIRE_SAMPLES/openconfig"
_MOST_REPORTED = 5


def models_folder():
    """The folder of YANG files, or None if yanglint cannot be used."""
    samples = os.environ.get("RACKWIRE_SAMPLES")
    if samples and Path(samples, "openconfig").is_dir() and shutil.which("yanglint"):
        return Path(samples, "openconfig")
    return None


@contextmanager
def audited():
    """Raises AssertionError at the end if yanglint refuses anything. Without it or the models, it does nothing."""
    if not (models := models_folder()):
        yield
        return
    makers = {}  # part: the first test that made it
    unchecked = yanglint.unchecked(models)

    def collect(tree):
        if "audited" not in tree.memo:
            tree.memo["audited"] = True
            test = os.environ.get("PYTEST_CURRENT_TEST", "this run")
            for part in yanglint.parts(tree, unchecked):
                makers.setdefault(part, test)

    AUDITORS.append(collect)
    try:
        yield
    finally:
        AUDITORS.remove(collect)
    refused = islice(yanglint.complaints(models, makers), _MOST_REPORTED)
    if reports := [f"yanglint refuses what {makers[part]} configured:\n{words}\n{part}" for part, words in refused]:
        raise AssertionError("\n".join(reports))
