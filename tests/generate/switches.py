"""The reference's page of what the drivers read and write, as they do on simulated switches."""

import re
from functools import cache
from tempfile import TemporaryDirectory

from tests.harness.bonds import bonded
from tests.harness.checking import captured, evpn_racks, load, rack_in_use
from tests.harness.fleet import access, lacp, trunk
from tests.harness.rack import Rack
from tests.harness.rails import rail_network, rail_profile
from tests.harness.tenants import TENANTS, tenant_network
from tests.lab.models import MODELS

from .markdown import code, page

_MODELS = {"IOS": "ios-xe", "NX-OS": "nxos", "EOS": "eos", "Junos": "junos-els"}
_RAIL_PORT = 4


@cache
def text():
    return page(
        "What a run reads and writes",
        "runs of the real drivers on simulated switches",
        "The lines are those of the diff, less the descriptions that hold [markers](docs/formats.md#markers). "
        "The reads are those that the login needs, and the few that only "
        "[`check_switches`](docs/check.md#what-reading-cannot-show) sends.",
        *(block for family, name in _MODELS.items() for block in _family(family, MODELS[name])),
    )


def _family(family, model):
    yield from (f"## {family}", f"**Reads:** {code(*_reads(model))}.")
    yield from ("An access port, and an LACP bond with one member:", _ports(model))
    yield from ("A trunk that [translates](docs/tags.md) tag 30 to VLAN 311:", _translating_trunk(model))
    if model.can("evpn"):
        yield from (
            "A [tenant's](docs/tenants.md) first server on a leaf, and a [rail](docs/rails.md):",
            _tenant(model),
        )


def _reads(model):
    """A command line's commands, or NETCONF's RPCs, as a check of a leaf that has every feature sends them."""
    requests = set()
    with TemporaryDirectory() as folder:
        for rack in (rack_in_use(model), *(evpn_racks(model)[:1] if model.can("evpn") else ())):
            requests.update(each["request"] for each in load(captured(rack, folder)[1])["exchanges"])
    named = (re.sub(r"^<([\w-]+).*", r"\1", each) for each in requests)
    return sorted({each.replace(model.port(1), "PORT").replace(" xxx", " USER") for each in named})


def _ports(model):
    rack = Rack(model, model.spanning_tree())
    rack.ironic.server("web-01", model.port(1), access(100))
    bonded(rack, ports=[2], portchannel=lacp(trunk(100, 200)))
    return _added_lines(rack)


def _translating_trunk(model):
    rack = Rack(model, model.vlans(100, 311))
    rack.ironic.server("web-01", model.port(3), trunk(100, vlan_translation={"30": 311}))
    return _added_lines(rack)


def _tenant(model):
    variables = {
        "tenants": TENANTS,
        "route_target": "65000:{vni}",
        "segment": "leaf1",
        "unread_switches": "tor-2",
        "networks": [tenant_network("acme", 300), rail_network(tenant="acme", leaves=[1], mtu=9000)],
        "profiles": [rail_profile(rails=1, match="name == 'gpu-01'")],
    }
    rack = Rack(model, model.evpn_leaf(1), **variables)
    rack.ironic.server("web-01", model.port(1), access(300), lessee="p-1")
    gpu = rack.ironic.node("gpu-01", lessee="p-1")
    rail = rack.ironic.port(gpu, model.port(_RAIL_PORT), extra={"rail": 0})
    gpu["extra"]["rackwire"] = {"version": 1, "rails": {"rails": {rail["uuid"]: ["10.8.1.1"]}}}
    return _added_lines(rack)


def _added_lines(rack):
    shown = "".join(change.after for change in rack.settle().changes)
    return "\n".join(("```text", *(line for line in shown.splitlines() if "[rackwire:" not in line), "```"))
