"""`check_switches` without SSH or Ansible. `python -m tests.harness.checking DIR` captures a switch of each family."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.capture import capture_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.examine import examine
from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.job import check_switch
from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.recording import Recording
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import family_for
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.resolve.guards import is_switch
from tests.harness.bonds import bonded
from tests.harness.fleet import access
from tests.harness.rack import DirectTransport, Rack
from tests.harness.tenants import TENANTS, bgp_for_tenants, tenant_network_on
from tests.lab.fabric import join
from tests.lab.models import one_of_each_family
from tests.lab.replay import Replay
from tests.lab.switch import Neighbour

SERVER_MAC = "52:54:00:aa:bb:01"


def check(switch, variables=None, *, host="tor-1", transport=None, **more):
    """The Examination of a simulated switch with these host variables, or of a Replay with its own."""
    values = (variables or switch.variables) | {f"rackwire_{name}": value for name, value in more.items()}
    transport = transport or DirectTransport(switch)
    try:
        return check_switch(host, family_for(values), transport, values)
    finally:
        transport.reconnect()


def check_rack(rack, **more):
    return check(rack.switch, rack.variables, **more)


def captured(rack, folder, **more):
    """The rack's examination, and the path of its capture."""
    examination = check_rack(rack, capture_dir=str(folder), **more)
    return examination, Path(examination.facts["Capture"])


def replayed(path, otherwise=None, **variables):
    """A Rack whose switch is a capture."""
    replay = Replay(path, otherwise)
    own = {name.removeprefix("rackwire_"): value for name, value in replay.variables.items()}
    return Rack(replay.model, switch=replay, **own | variables)


def codes(examination, severity):
    return sorted(problem.code for problem in examination.problems if problem.severity == severity)


def whole_answers(rack, path):
    """Write a capture that nothing was taken out of, for a test to edit into some other switch."""
    recording = Recording(DirectTransport(rack.switch))
    examine(rack.family, recording, rack.settings())
    recording.reconnect()
    capture = capture_of(rack.host, rack.family, rack.variables, recording)
    for kept, exchange in zip(capture["exchanges"], recording.exchanges.values(), strict=True):
        kept.update(request=exchange.request, answer=exchange.answer.split("\n"))
    path.write_text(json.dumps(capture))
    return path


def reading(rack):
    """All that the driver makes of a switch, with only that of a neighbour's free text which a guard goes by."""
    transport = DirectTransport(rack.switch)
    driver = rack.driver(transport)
    state = driver.read()

    def spelt_out(config):
        """Also the fields that a comparison leaves out. A diff may show a line whose secret is gone already."""
        parts = (*config.interfaces.values(), *config.gateways.values())
        shown = {part.name: re.sub(r"(?m)^set .* \.\.\.\n", "", state.dialect.show(part)) for part in parts}
        each_part = {part.name: vars(part) | {"syntax": shown[part.name]} for part in parts}
        # Of a VLAN's name, only whether it is ours counts.
        vlans = {vlan: name if "rackwire-" in name else "" for vlan, name in config.vlans.items()}
        gateways = {vlan: (each.routers, each.vrf, each.is_anycast) for vlan, each in config.gateways.items()}
        overlay = {each.name: vars(each) for each in config.vnis.values()}
        for vrf in config.vrfs.values():
            # A line that merely names it may be in a section that no capture keeps.
            overlay[vrf.name] = vars(vrf) | {"members": {k: v for k, v in vrf.members.items() if k[0] != "`"}}
        spelt = {"interfaces": each_part, "gateways": gateways, "vlans": vlans, "overlay": overlay}
        return vars(config) | spelt | {"has_line": bool(config.has_line)}

    heard, status = driver.neighbours(state.config.interfaces), driver.status(state.config)
    found = {
        "config": spelt_out(state.config),
        "saved": (saved := driver.saved()) and spelt_out(saved.config),
        "limits": (state.dialect.default_vlan, state.dialect.default_mtu, state.dialect.channel_numbers),
        "overlay": (state.dialect.overlay and list(state.dialect.overlay.lacks), driver.overlay_status()),
        "traps": list(map(str, state.traps)),
        "unread": len(state.unread) + len(status.unread),
        "status": vars(status) | {"unread": None, "faults": list(map(str, status.faults))},
        "neighbours": {
            port: [(replace(each, description=""), is_switch(each, ())) for each in heard[port]] for port in heard
        },
        "others": (
            driver.chassis_ids(),
            driver.port_aliases(),
            driver.has_pending_change(),
            list(driver.uncommitted()),
        ),
        "pair": state.config.pair_setup and state.config.pair_setup.domain and state.pair_identity(),
    }
    transport.reconnect()
    return found


def load(path):
    return json.loads(path.read_text())


def edit_answer(path, beginning, edit):
    """Change each answer of a capture whose request begins so, as if the switch had given that."""
    capture = load(path)
    exchanges = [each for each in capture["exchanges"] if each["request"].startswith(beginning)]
    assert exchanges, beginning
    for each in exchanges:
        each["answer"] = edit("\n".join(each["answer"])).split("\n")
    path.write_text(json.dumps(capture))


def rack_in_use(model, config=""):
    """A switch with a server, a bond, an uplink, a gateway and neighbours."""
    config = model.lldp() + model.vlans(100, 200) + model.trunk_port(model.uplink, None, 100, 200) + config
    if model.can("gateways"):
        config += model.routing() + model.gateway(300, "10.3.0.1/24")
    rack = Rack(model, config)
    rack.ironic.server("web-01", model.port(3), access(100))
    bonded(rack)
    rack.settle()
    rack.switch.learned_macs[SERVER_MAC] = model.port(3)
    bridging = frozenset({"bridge"})
    rack.switch.neighbours[model.port(3)] = Neighbour(SERVER_MAC, SERVER_MAC, "web-01", "Ubuntu 24.04", bridging)
    rack.switch.neighbours[model.uplink] = Neighbour("02:00:00:00:00:99", "swp1", "spine-1", "A switch", bridging)
    return rack


def evpn_racks(model, style=None):
    """Two leaves of one fabric, which have been verified with a server in a tenant's VRF."""
    variables = {"tenants": TENANTS, "networks": [tenant_network_on(model, "acme", 300)], "route_target": "65000:{vni}"}
    setups = (model.lldp() + model.evpn_leaf(index, style) + bgp_for_tenants(model) for index in (1, 2))
    racks = [Rack(model, setup, unread_switches="tor-2", **variables) for setup in setups]
    join(*(each.switch for each in racks))
    for rack in racks:
        rack.ironic.server("a-1", model.port(1), access(300), lessee="p-1")
        rack.settle()
        rack.verify()
    return racks


if __name__ == "__main__":
    for each in one_of_each_family():
        in_use = rack_in_use(each)
        print(captured(in_use, sys.argv[1], host=each.name)[1])
        in_use.switch.close()
