"""Our lines, for a tool that replaces everything."""

import pytest

from tests.harness.fragments import keeping_fragments
from tests.harness.site import Site


@pytest.fixture
def site(model, tmp_path):
    return keeping_fragments(Site(model, tmp_path), tmp_path)
