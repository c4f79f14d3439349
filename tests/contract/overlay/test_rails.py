"""A rail's switch port is routed while its node is deployed, in its tenant's VRF, and is switched at any other time."""

from functools import partial

import pytest

from tests.harness.evpn import in_each_style, lines_of
from tests.harness.fleet import IDLE, PROVISIONING, RESCUING
from tests.harness.rails import FIRST, Pod, needs_rails, one_rail, rail_network, rail_profile, watching_places
from tests.harness.site import Site
from tests.harness.tags import translating
from tests.harness.tenants import TENANTS
from tests.lab.models import MODELS
from tests.promise.ironic import Cloud


@pytest.fixture
def pod(model, tmp_path):
    return Pod(model, tmp_path)


def assert_settled(site):
    before = site.snapshot()
    assert site.apply().status == 0
    assert site.snapshot() == before


@in_each_style
def test_a_tenants_rails_reach_each_other_and_no_other_tenants(model, tmp_path, style):
    pod = Pod(model, tmp_path, has_ipv6=True, mtu=9000)
    one, two = pod.add_leaves(2, style)
    for number, tenant in enumerate(["acme", "acme", "globex"], start=1):
        pod.gpu(f"gpu-{number}", [(one, number), (two, number)], tenant)

    assert pod.apply().status == 0

    assert pod.rail(one, 1) == (("10.8.1.0/31", "fd00:8:1::2/127"), "acme")
    assert pod.rail(two, 2) == (("10.8.2.2/31", "fd00:8:2::4/127"), "acme")
    assert pod.rail(one, 3) == (("10.8.1.0/31", "fd00:8:1::2/127"), "globex")
    assert one.switch.routed_ports()[model.port(1)].mtu == 9000
    assert pod.routes((one, 1), (two, 2)) and pod.routes((one, 1), (two, 2), version=6)
    assert not pod.routes((one, 1), (two, 3), loosely=True)
    assert pod.is_saved(one)
    assert_settled(pod)
    assert pod.verify().status == 0


@needs_rails
def test_a_node_may_have_eight_rails_each_on_another_leaf(model, tmp_path):
    pod = Pod(model, tmp_path, rails=8, leaves=range(1, 9))
    leaves = pod.add_leaves(8)
    pod.gpu("gpu-1", [(leaf, 1) for leaf in leaves])

    pod.settle()

    assert [pod.rail(leaf, 1) for leaf in leaves] == [((f"10.8.{n}.0/31",), "acme") for n in range(1, 9)]


@in_each_style
def test_a_rail_leaves_nothing_behind(model, tmp_path, style):
    pod = Pod(model, tmp_path, rails=1, has_ipv6=True, mtu=9000)
    (leaf,) = pod.add_leaves(1, style)
    node = pod.gpu("gpu-1", [(leaf, 1)])
    pod.move(node, "available")
    pod.settle()
    before = lines_of(leaf)

    pod.move(node, "active")
    with watching_places(pod, leaf) as seen:
        pod.settle()
        pod.give_back(node)
        pod.settle()

    assert lines_of(leaf) == before
    assert seen == {IDLE, "VRF acme"}


@needs_rails
@pytest.mark.parametrize(("network", "vlan"), [({}, RESCUING), ({"rescuing_network": None}, IDLE)], ids=["its", "none"])
def test_in_another_phase_it_is_switched(model, tmp_path, network, vlan):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.variables |= network
    pod.settle()

    pod.move(node, "rescue wait")
    pod.settle()
    assert (pod.rail(leaf, 1), pod.port(leaf, 1).vlans) == (None, {vlan})

    pod.move(node, "active")
    pod.settle()
    assert pod.rail(leaf, 1) == (FIRST, "acme")


@pytest.mark.needs("routed_ports")
def test_rails_without_a_tenant_need_no_evpn_and_may_share_a_leaf_and_move(model, tmp_path):
    site = Site(model, tmp_path)
    leaf = site.add_switch(segment="leaf1")
    site.variables |= {"networks": [rail_network()], "profiles": [rail_profile()]}
    node = site.ironic.node("gpu-1")
    for rail in (0, 1):
        site.cable(node, leaf, rail + 2)["extra"]["rail"] = rail
    assert site.apply().errors("gpu-1", "update_ironic") and not site.port(leaf, 2).description
    site.run("update_ironic")
    site.settle()

    # The first takes a lower port, and the second takes the first's.
    for number, port in enumerate(site.ironic.ports_of(node), start=1):
        port["local_link_connection"]["port_id"] = model.port(number)
    assert site.apply(allow_loss="gpu-1").status == 0

    rails = {name: (each.addresses, each.vrf) for name, each in leaf.switch.routed_ports().items() if each.addresses}
    assert rails == {model.port(1): (FIRST, None), model.port(2): (("10.8.1.2/31",), None)}
    assert site.port(leaf, 3).vlans == {IDLE}


@pytest.mark.parametrize("other", [each for each in MODELS.values() if not each.can("routed_ports")], ids=str)
def test_a_model_without_routed_ports_holds_the_whole_node_back(other, tmp_path):
    site = Site(next(each for each in MODELS.values() if each.can("routed_ports")), tmp_path)
    leaves = [site.add_switch(segment="leaf1")]
    site.model = other
    leaves.append(site.add_switch(segment="leaf2"))
    site.variables |= {"networks": [rail_network()], "profiles": [rail_profile()]}
    node = site.ironic.node("gpu-1")
    for rail, leaf in enumerate(leaves):
        site.ironic.port(node, leaf.model.port(1), None, leaf.chassis_id)["extra"]["rail"] = rail
    site.run("update_ironic")
    before = site.snapshot()

    assert site.apply().errors("gpu-1", "no routed ports")
    assert site.snapshot() == before


@needs_rails
@pytest.mark.parametrize("was_ours", [False, True], ids=["never ours", "routed by hand since"])
def test_a_routed_port_that_we_did_not_make_is_never_taken(model, tmp_path, was_ours):
    pod, leaf, node = one_rail(model, tmp_path)
    if was_ours:
        pod.move(node, "available")
        pod.settle()
        pod.move(node, "active")
    leaf.switch.configure(model.routed_port(model.port(1), FIRST[0]))
    before = leaf.switch.running_config()

    assert pod.apply(adopt=True, allow_loss=True).errors("gpu-1", "a routed port")
    assert leaf.switch.running_config() == before


@needs_rails
def test_a_prefix_that_the_switch_has_elsewhere_stops_only_that_node(model, tmp_path):
    pod, leaf, _ = one_rail(model, tmp_path)
    pod.settle()
    leaf.switch.configure(model.routed_port(model.port(9), "10.8.1.2/31", "acme"))
    pod.gpu("gpu-2", [(leaf, 2)])
    pod.gpu("gpu-3", [(leaf, 3)])

    assert pod.apply().errors("gpu-2", "overlaps", model.port(9))
    assert (pod.rail(leaf, 2), pod.rail(leaf, 3)) == (None, (("10.8.1.4/31",), "acme"))


def renumber(pod):
    pod.variables["networks"][0] = rail_network("acme-rails", "10.9", tenant="acme")
    pod.store(readdress_nodes="gpu-1")


LOSSES = {
    "another address": renumber,
    "no VRF": lambda pod: pod.variables.update(tenants={"acme": {"lessees": ["p-1"]}, "globex": {"vrf": {"vni": 7}}}),
    "another VNI": lambda pod: pod.variables.update(
        tenants=pod.variables["tenants"] | {"acme": {"lessees": ["p-1"], "vrf": {"vni": 50009}}}
    ),
    "a smaller MTU": lambda pod: pod.variables["networks"][0].pop("mtu"),
    "no profile": lambda pod: pod.variables.pop("profiles"),
}


@needs_rails
@pytest.mark.parametrize("change", LOSSES.values(), ids=LOSSES)
def test_a_loss_needs_consent_and_can_be_undone(model, tmp_path, change):
    pod, leaf, _ = one_rail(model, tmp_path, mtu=max(9000, model.routed_mtu + 100))
    if bgp := model.bgp_for_vrf("acme", 50009):
        leaf.switch.configure(bgp)
    pod.settle()
    before, view = pod.snapshot(), leaf.switch.routed_ports()[model.port(1)]
    change(pod)

    assert pod.apply().errors("gpu-1", "rackwire_allow_loss=gpu-1")
    assert pod.snapshot() == before
    assert pod.apply(allow_loss="gpu-1").status == 0
    assert pod.snapshot() != before
    assert_settled(pod)

    if change is not LOSSES["no VRF"]:
        assert pod.run("undo", undo="last", allow_loss="gpu-1").status == 0
        now = leaf.switch.routed_ports()[model.port(1)]
        assert (now.addresses, now.vrf, now.mtu) == (view.addresses, view.vrf, view.mtu)
        assert leaf.switch.overlay().vrfs["acme"].vni == 50001


@needs_rails
def test_no_consent_gives_a_running_server_another_tenants_vrf(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.settle()
    node["lessee"] = "globex"
    pod.store()

    assert pod.apply(allow_loss=True).errors("gpu-1", "VRF globex")
    assert pod.rail(leaf, 1) == (FIRST, "acme")


@needs_rails
@pytest.mark.parametrize("vrf", [{"vni": 50001}, None], ids=["in a VRF", "in none"])
def test_undo_brings_back_no_rail_that_is_now_another_tenants(model, tmp_path, vrf):
    pod, leaf, _ = one_rail(model, tmp_path)
    pod.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": vrf}}
    pod.gpu("gpu-2", [(leaf, 2)])
    pod.settle()
    assert pod.operate("reset_port", {"switch_id": leaf.name, "port_name": model.port(1)}, allow_loss=True).status == 0
    acme, globex = pod.variables["tenants"].values()
    traded = {"acme": acme | {"lessees": ["globex"]}, "globex": globex | {"lessees": ["p-1"]}}

    assert pod.run("undo", undo="last", allow_loss=True, tenants=traded).errors("gpu-1", "gives to tenant acme")
    assert pod.rail(leaf, 1) is None


@needs_rails
def test_the_rail_of_an_ended_deployment_goes_though_the_node_has_an_error(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.settle()
    pod.move(node, "active", lessee="globex")

    assert pod.apply().errors("gpu-1", "update_ironic")
    assert pod.rail(leaf, 1) is None and "acme" not in leaf.switch.overlay().vrfs


@needs_rails
def test_a_quarantine_shuts_a_rail_and_its_lifting_brings_it_back(model, tmp_path):
    pod, leaf, _ = one_rail(model, tmp_path)
    pod.settle()

    assert pod.operate("disable_port", {"node": "gpu-1"}).status == 0
    pod.settle()
    assert not pod.port(leaf, 1).enabled

    assert pod.operate("enable_port", {"node": "gpu-1"}).status == 0
    assert pod.port(leaf, 1).enabled and pod.rail(leaf, 1) == (FIRST, "acme")


@needs_rails
def test_reset_port_takes_the_vrf_with_the_last_rail(model, tmp_path):
    pod, leaf, _ = one_rail(model, tmp_path)
    pod.settle()

    assert pod.operate("reset_port", {"switch_id": leaf.name, "port_name": model.port(1)}, allow_loss=True).status == 0
    assert pod.rail(leaf, 1) is None and "acme" not in leaf.switch.overlay().vrfs


@needs_rails
def test_a_disowned_rail_keeps_its_vrf_and_an_erased_marker_is_an_error(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    other = pod.gpu("gpu-2", [(leaf, 2)])
    pod.settle()
    assert pod.operate("disown_port", {"node": "gpu-1"}).status == 0
    leaf.switch.configure(model.described(model.port(2), "mine"))
    pod.ironic.delete(node)
    pod.ironic.delete(other)

    report = pod.apply()

    assert len(report.errors()) == 1 and report.errors(model.port(2), "has lost its marker")
    assert pod.rail(leaf, 1) == (FIRST, "acme") and leaf.switch.overlay().vrfs["acme"].complete


@needs_rails
def test_both_switches_of_a_pair_have_the_vrf_of_a_rail_on_one(model, tmp_path):
    pod = Pod(model, tmp_path, rails=1)
    first, second = pod.add_leaf_pair(segment="leaf1")
    node = pod.gpu("gpu-1", [(first, 1)])

    pod.settle()
    assert first.switch.overlay().vrfs["acme"].vlan == second.switch.overlay().vrfs["acme"].vlan
    assert_settled(pod)
    assert pod.apply(limit=[second.name]).status == 0 and "acme" in second.switch.overlay().vrfs

    before = pod.snapshot()
    renumbered = pod.variables["tenants"] | {"acme": {"lessees": ["p-1"], "vrf": {"vni": 50009}}}
    assert pod.apply(tenants=renumbered, limit=[second.name]).status != 0
    assert pod.snapshot() == before

    pod.give_back(node)
    pod.settle()
    assert "acme" not in {*first.switch.overlay().vrfs, *second.switch.overlay().vrfs}


@needs_rails
@pytest.mark.needs("baselines")
def test_a_baseline_keeps_its_switched_lines_for_the_other_phases(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    baseline = model.baseline()
    pod.variables["port_lines"] = [baseline.guard, baseline.limit, baseline.harmless]
    pod.move(node, "available")
    pod.settle()
    before = lines_of(leaf)

    pod.move(node, "active")
    pod.settle()
    has = partial(leaf.snapshot().has_line, model.port(1))
    assert pod.rail(leaf, 1) == (FIRST, "acme") and has(baseline.harmless)
    assert_settled(pod)

    pod.give_back(node)
    pod.settle()
    assert lines_of(leaf) == before


@needs_rails
@pytest.mark.needs("baselines")
def test_a_rail_has_the_lines_of_its_class_in_every_phase(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path, mtu=9000)
    lossless = model.lossless()
    leaf.switch.configure(lossless.setup)
    pod.variables["port_classes"] = [{"name": "rails", "match": "extra.rail == `0`", "port_lines": lossless.port}]

    for state in ("active", "available", "active", "rescue wait", "active"):
        pod.move(node, state)
        pod.settle()
        has = partial(leaf.snapshot().has_line, model.port(1))
        assert all(has(line) or has(line.partition(" ")[2]) for line in lossless.port), state
        assert bool(pod.rail(leaf, 1)) == (state == "active")


@pytest.mark.needs("routed_ports", "evpn", "translation")
def test_a_rail_and_a_trunk_that_translates_take_turns_on_a_port(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.settle()
    profiles, (port,) = pod.variables.pop("profiles"), pod.ironic.ports_of(node)
    pod.variables["vnis"] |= {300: "none", 301: "none"}

    port["extra"]["switchport"] = translating({30: 301}, native=300)
    assert pod.apply(allow_loss=True).status == 0
    assert leaf.switch.vlan_for(model.port(1), 30) == 301

    del port["extra"]["switchport"]
    assert pod.apply(allow_loss=True, profiles=profiles).status == 0
    assert pod.rail(leaf, 1) == (FIRST, "acme") and not any(" 30 301" in line for line in lines_of(leaf))


@needs_rails
@pytest.mark.needs("baselines")
def test_someones_switched_line_is_kept_or_else_named(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.move(node, "available")
    pod.settle()
    leaf.switch.configure(model.interface(model.port(1), line := model.baseline().guard))

    pod.move(node, "active")
    report = pod.apply()

    assert bool(report.errors("gpu-1", "would lose", line)) == (pod.rail(leaf, 1) is None)
    assert leaf.snapshot().has_line(model.port(1), line)


@needs_rails
def test_verify_shows_each_rail_and_finds_its_vrf_down(pod):
    one, two = pod.add_leaves()
    pod.gpu("gpu-1", [(one, 1), (two, 1)])
    pod.settle()

    lines = pod.verify(nodes="gpu-1").lines
    assert lines[0].endswith("can talk")
    assert "routed 10.8.2.0/31 in VRF acme" in lines[3] and lines[3].endswith(" 10.8.2.1")

    two.switch.vtep_down = True
    assert pod.verify(nodes="gpu-1").errors("gpu-1", "50001")

    two.switch.vtep_down = False
    one.switch.configure(one.model.shut(one.model.port(1)))
    assert pod.verify(nodes="gpu-1").errors("gpu-1", "is shut")


@needs_rails
def test_ironics_driver_routes_a_rail_at_the_end_of_a_deploy_and_switches_it_at_the_tear_down(model, tmp_path):
    pod, leaf, node = one_rail(model, tmp_path)
    pod.store(placeholders=True)
    pod.move(node, "wait call-back")
    pod.settle()
    call = {"method": "reset_port", "switch_id": leaf.chassis_id, "port_name": model.port(1), "default_vlan": IDLE}

    pod.move(node, "deploying", deploy_step={"priority": 30}, reservation="conductor-1")
    assert pod.run("answer_calls", limit=[leaf.name], calls=[call | {"native_vlan": PROVISIONING}]).status == 0
    assert pod.rail(leaf, 1) == (FIRST, "acme")

    pod.move(node, "deleting", deploy_step={})
    assert pod.run("answer_calls", limit=[leaf.name], calls=[call]).status == 0
    assert pod.port(leaf, 1).vlans == {IDLE} and "acme" not in leaf.switch.overlay().vrfs


@pytest.mark.needs("routed_ports")
def test_import_leaves_a_routed_port_out_and_says_so(model, tmp_path):
    site = Site(model, tmp_path)
    leaf = site.add_switch()
    site.server("gpu-1", leaf, 1, owner=None, shard=None)
    leaf.switch.configure(model.routed_port(model.port(1), FIRST[0]))
    cloud = Cloud(site.ironic)

    assert site.run("import_switches", cloud=cloud).naming("gpu-1", FIRST[0], "never imported")
    assert not cloud.written
