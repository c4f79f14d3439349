import pytest


@pytest.fixture
def site(project, ironic):
    """A project whose inventory points at the real Ironic."""
    project.variables["rackwire_ironic_url"] = ironic.url
    return project
