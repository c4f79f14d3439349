import pytest

from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL

# A change that is worth taking back is a loss, and so is its undo.
CONSENT = {"max_resets": 4}


@pytest.fixture
def site(model, tmp_path):
    site = Site(model, tmp_path)
    site.variables |= CONSENT
    site.tor = site.add_switch()
    return site


@pytest.fixture
def plain(tmp_path):
    """For what is the same on every model."""
    site = Site(DEFAULT_MODEL, tmp_path)
    site.variables |= CONSENT
    site.tor = site.add_switch()
    return site
