"""What someone else does to a switch in the middle of a run."""

import pytest

from tests.harness.fleet import access
from tests.lab.models import MODELS
from tests.promise.connections import Connection

VARIANTS = [(model, True) for model in MODELS.values()]
# A lock that is held until the save lets nobody in.
VARIANTS += [(model, False) for model in MODELS.values() if model.timer_setup() and not model.can("lock")]


class ShutOnceMoved(Connection):
    """Someone shuts port 1 as soon as it has left VLAN 100."""

    has_shut = False

    def _session_for(self, command):
        model, switch = self.leaf.model, self.leaf.switch
        port = switch.ports()[model.port(1)]
        if port.untagged != 100 and not self.has_shut:
            self.has_shut = True
            switch.configure(model.shut(model.port(1)))
        return super()._session_for(command)


@pytest.mark.parametrize(("model", "timed_commit"), VARIANTS, ids=repr)
def test_going_back_leaves_a_port_shut_that_someone_has_shut(site, timed_commit):
    tor = site.add_switch(timed_commit=timed_commit)
    node = site.server("web-01", tor, 1, access(100))
    site.settle()
    site.ask(node, access(200))
    report = site.apply(connect=ShutOnceMoved, allow_loss="web-01")
    assert not site.port(tor, 1).enabled
    assert report.errors(site.model.port(1), "stays shut")
