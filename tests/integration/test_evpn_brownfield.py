"""import_switches and verify on a live fabric, with the real playbooks: each leaf is read in a task of its own."""

import pytest
import yaml

from tests.harness.fleet import access
from tests.lab.fabric import join
from tests.lab.models import models_that_can

MODELS = models_that_can("evpn")
HOSTS = [f"tor-{number}" for number in range(1, len(MODELS) + 1)]


class Loader(yaml.SafeLoader):
    """It takes Ansible's tag."""


Loader.add_constructor("!unsafe", Loader.construct_scalar)


@pytest.fixture
def leaves(site):
    """One of each model, on which the network team has made VLAN 300."""
    switches = []
    for number, (host, model) in enumerate(zip(HOSTS, MODELS, strict=True), start=1):
        config = model.lldp() + model.evpn_leaf(number) + model.vlans(300)
        switches.append(site.add_switch(host, model, f"00:1b:54:aa:00:{number:02x}", config))
    join(*switches)
    return switches


def add_servers(site, ironic, switchport=None):
    """acme's web-1 is on tor-1, and so on."""
    for number, (host, model) in enumerate(zip(HOSTS, MODELS, strict=True), start=1):
        node = ironic.add_node(f"web-{number}", lessee="acme")
        ironic.add_port(node, site.switches[host]["rackwire_switch_id"], model.port(1), switchport)
        ironic.force_state(node["name"], "active")


def errors(run, *words):
    return [line for line in run.summary if line.startswith("error") and all(word in line for word in words)]


def test_with_the_proposal_of_an_import_a_run_changes_no_overlay(site, ironic, leaves):
    for number, (leaf, model) in enumerate(zip(leaves, MODELS, strict=True), start=1):
        leaf.configure(
            model.vrf("red", 50001, index=number)
            + model.vni(300, 10300, index=number)
            + (model.anycast_gateway(300, "10.0.0.1/24", "red", index=number) if model.can("anycast_gateways") else "")
            + model.access_port(model.port(1), 300)
        )
    add_servers(site, ironic)
    before = [(leaf.overlay(), leaf.gateways()) for leaf in leaves]

    run = site.run("import_switches")

    assert run.code == 0 and "# The fabric's VNIs and tenants" in run.summary, run.output
    proposal = yaml.load("\n".join(run.summary[run.summary.index("# The fabric's VNIs and tenants") :]), Loader)
    assert (proposal["rackwire_vni_base"], proposal["rackwire_route_target"]) == (10000, "65000:{vni}")
    assert proposal["rackwire_tenants"] == {"acme": {"vlans": "300", "vrf": {"name": "red", "vni": 50001}}}
    site.variables |= proposal
    run = site.run("apply_switches")
    assert run.code == 0 and sum("description only" in line for line in run.summary) == len(leaves), run.output
    assert [(leaf.overlay(), leaf.gateways()) for leaf in leaves] == before
    run = site.run("verify")
    assert run.code == 0, run.output


def test_verify_lays_the_leaves_side_by_side_also_for_one_node(site, ironic, leaves):
    """Each fault is on the last leaf, which has nothing of the node that is asked about."""

    def assert_fails(*words):
        run = site.run("verify", "-e", "rackwire_nodes=web-1")
        assert run.code == 2 and run.summary[0].endswith(": has errors"), run.output
        assert errors(run, "web-1", HOSTS[-1], *words), run.output

    last, model = leaves[-1], MODELS[-1]
    for number, (leaf, each) in enumerate(zip(leaves[:-1], MODELS, strict=False), start=1):
        leaf.configure(each.vni(300, 10300, index=number))
    add_servers(site, ironic, access(300))
    run = site.run("apply_switches")
    assert run.code == 0, run.output
    assert_fails("has no VNI")

    last.configure(model.vni(300, 20300, index=len(leaves)))
    assert_fails("10300", "20300")
    run = site.run("verify")
    assert run.code == 2 and all(errors(run, f"web-{n}:", "20300") for n in (1, len(leaves))), run.output

    last.configure(model.no_vni(300, 20300, keep_vlan=True, index=len(leaves)))
    last.configure(model.vni(300, 10300, index=len(leaves)))
    run = site.run("verify", "-e", "rackwire_nodes=web-1")
    assert run.code == 0 and run.summary[0].endswith(": can talk"), run.output

    last.joined.remove(last)
    last.joined = [last]
    assert_fails("remote VTEP")
