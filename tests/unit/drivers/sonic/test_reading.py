"""What a reading asks of Redis, and makes of its answer."""

import json

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic.scripts import READ
from tests.harness.fleet import access
from tests.harness.outcomes import error_codes
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.lab.models import MODELS
from tests.lab.sonic.text import set_row
from tests.lab.tests.sonic import ask

SONIC = MODELS["sonic"]
# Before a script, this ends it as soon as it is given the key of a route or a neighbour.
SHUNNING_ROUTES = """
local redis = {call = function(...)
  local reply = redis.call(...)
  assert(not cjson.encode(reply):find("192.0.2.77", 1, true), "it has listed routes")
  return reply
end}
"""


def test_a_native_vlan_that_the_chip_has_never_taken_is_drift():
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    rack.settle()
    rack.switch.swss.network.links[SONIC.port(1)].pvid = None
    assert "drift" in error_codes(rack.verify())


def test_no_reading_lists_routes_or_neighbours(monkeypatch):
    rack, run, asked = Rack(SONIC), DirectTransport.run, set()
    for key in ("ROUTE_TABLE:192.0.2.77", "NEIGH_TABLE:Vlan100:192.0.2.77"):
        ask(rack.switch, "APPL_DB", "HSET", key, "family", "IPv4")
    ask(rack.switch, "STATE_DB", "HSET", "ROUTE_TABLE|192.0.2.77", "state", "ok")

    def run_shunning(transport, arguments, stdin=""):
        asked.update(json.loads(arguments[-1]) if READ in arguments else ())
        return run(transport, [SHUNNING_ROUTES + READ if each == READ else each for each in arguments], stdin)

    monkeypatch.setattr(DirectTransport, "run", run_shunning)
    assert not errors(rack.verify()) and asked == {"0", "4", "6"}


def test_a_vlan_that_lists_its_members_is_refused_with_both_causes_and_a_fix_that_works():
    config = SONIC.access_port(SONIC.port(1), 100) + set_row("VLAN|Vlan100", members=[SONIC.port(1)])
    rack = Rack(SONIC, switch=SONIC.switch(config=config, is_audited=False))
    result = rack.apply()
    assert error_codes(result) == ["unsupported-family"]
    assert all(each in only(errors(result)) for each in ("VLAN|Vlan100", "Enterprise SONiC", "201911"))
    assert "HDEL 'VLAN|Vlan100' members@" in only(result.problems).hint
    ask(rack.switch, "CONFIG_DB", "HDEL", "VLAN|Vlan100", "members@")
    assert not errors(rack.apply()) and rack.port(1).untagged == 100
