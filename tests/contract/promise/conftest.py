"""Known ways to break the promise, each as a test of the right result.

The judge in tests/promise looks for new ones. Like it, these tests see only the switches, the exit status and the
summary's text, and they look for names in that text, never for whole sentences.
"""

import pytest

from tests.harness.site import Site


@pytest.fixture
def site(model, tmp_path):
    """A site with no switches and no nodes yet. Each switch that a test adds is of this model."""
    return Site(model, tmp_path)
