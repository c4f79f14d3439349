"""Single ports on Junos."""

import pytest

from tests.harness.fleet import access
from tests.harness.rack import Rack, errors, only

pytestmark = pytest.mark.family("junos")


def test_junos_ports_by_index_or_unit(model):
    rack = Rack(model, "set interfaces xe-0/0/9 unit 0 family ethernet-switching")
    rack.ironic.server("a", str(rack.switch.snmp_index("xe-0/0/7")), access(100))
    rack.ironic.server("b", "xe-0/0/8.0", access(101))
    rack.ironic.server("c", str(rack.switch.snmp_index("xe-0/0/9.0")), access(102))
    rack.settle()
    assert [rack.port(number).untagged for number in (7, 8, 9)] == [100, 101, 102]

    rack.ironic.server("rival", "xe-0/0/7", access(103))
    problem = only(errors(rack.apply()))
    assert "of a and" in problem and "of rival both claim tor-1 xe-0/0/7" in problem
    assert rack.port(7).untagged == 100
