"""A port whose class has a network, as a BMC's does, keeps that whatever happens to its node. No NIC gets it."""

import json
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.killing import KilledAfter
from tests.harness.site import Site, subnet
from tests.lab.models import DEFAULT_MODEL
from tests.promise.connections import Killed
from tests.promise.ironic import Cloud, SilentCloud, View

BMCS = 40
BMC = {"name": "bmc", "match": "category == 'bmc'", "network": f"access/native_vlan={BMCS}"}


class Bench:
    """acme's web-01, with a NIC on port 1. A spare NIC and its BMC are on ports 2 and 3, perhaps of a second switch."""

    def __init__(self, site, *, apart=False, state="active", lessee="acme"):
        self.site, self.tor = site, site.add_switch()
        self.oob = site.add_switch() if apart else self.tor
        site.host_variables[self.oob.name]["port_classes"] = [dict(BMC)]
        self.node = site.move(
            site.deployed("web-01", self.tor, 1, access(100), lessee=lessee, owner=None, shard=None), state
        )
        self.nic, self.spare = site.ironic.ports_of(self.node)[0], site.cable(self.node, self.oob, 2)
        self.bmc = site.cable(self.node, self.oob, 3)
        self.bmc["category"] = "bmc"

    @property
    def port_class(self):
        return self.site.host_variables[self.oob.name]["port_classes"][0]

    @property
    def is_reachable(self):
        port = self.site.port(self.oob, 3)
        return port.enabled and port.vlans == {BMCS}

    def call(self, method, number, **more):
        call = {"method": method, "switch_id": self.tor.chassis_id, "port_name": self.site.model.port(number), **more}
        return self.site.run("answer_calls", limit=[self.tor.name], calls=[call])


@pytest.fixture
def plain(tmp_path):
    """A site of one model, for what no driver has a part in."""
    return Site(DEFAULT_MODEL, tmp_path)


@pytest.fixture
def bench(plain):
    bench = Bench(plain)
    plain.settle()
    return bench


either_switch = pytest.mark.parametrize("apart", [False, True], ids=["same switch", "another switch"])


def test_a_bmc_is_not_touched_by_its_nodes_life_or_a_quarantine(site):
    bench = Bench(site, state="enroll")
    site.settle()
    assert bench.is_reachable
    first = site.port(bench.tor, 3)
    for state in ("manageable", "clean wait", "available", "wait call-back", "active", "rescue wait", "deleting"):
        site.move(bench.node, state)
        assert site.apply().status == 0 and site.port(bench.tor, 3) == first
    assert site.apply(nodes="web-01", phase="provisioning").status == 0
    assert site.port(bench.tor, 1).vlans == {PROVISIONING}
    site.ask(site.move(bench.node, "active", lessee="zeta"), access(200))
    site.settle()
    report = site.run("quarantine", nodes="web-01")
    assert report.status == 0 and report.warnings("web-01", site.model.port(3), "left up", "bmc")
    assert site.apply().status == 0
    assert [site.port(bench.tor, number).enabled for number in (1, 2)] == [False, False]
    assert site.port(bench.tor, 3) == first
    assert site.run("lift_quarantine", nodes="web-01").status == 0
    assert site.port(bench.tor, 1).enabled and site.port(bench.tor, 3) == first


@either_switch
def test_a_quarantine_without_ironic_or_the_class_knows_a_bmc_by_its_marker(plain, apart):
    bench = Bench(plain, apart=apart)
    plain.settle()
    del plain.host_variables[bench.oob.name]["port_classes"]
    report = plain.run("quarantine", nodes="web-01", cloud=SilentCloud(plain.ironic))
    assert report.status == 0 and report.warnings("web-01", bench.oob.name, plain.model.port(3), "left up")
    assert bench.is_reachable and not plain.port(bench.tor, 1).enabled


def test_a_bmc_is_shut_by_its_ports_name_and_stays_so(bench, plain):
    port = {"switch_id": "tor-1", "port_name": plain.model.port(3)}
    assert plain.operate("disable_port", port).status == 0
    assert plain.apply().status == 0 and not bench.is_reachable and plain.port(bench.tor, 1).enabled
    assert plain.operate("enable_port", port).status == 0 and bench.is_reachable


@pytest.mark.parametrize("fields", [{"maintenance": True}, {"provision_state": "deploy failed"}], ids=str)
def test_a_node_that_is_left_alone_gets_its_bmcs_network_and_nothing_else(plain, fields):
    bench = Bench(plain)
    bench.node |= fields
    assert plain.apply().status == 0 and bench.is_reachable and plain.port(bench.tor, 1).vlans == {1}


@either_switch
@pytest.mark.parametrize("edited", ["nic", "spare"])
def test_an_edit_under_a_running_server_gives_no_nic_the_network(plain, apart, edited):
    bench = Bench(plain, apart=apart)
    plain.variables["port_classes"] = [BMC]
    plain.settle()
    before = plain.snapshot()
    getattr(bench, edited).update(category="bmc", extra={})
    for options in ({}, {"allow_loss": True}, {"limit": [bench.oob.name if edited == "spare" else "tor-1"]}):
        assert plain.apply(**options).errors("web-01", "class bmc", "rackwire_adopt=web-01")
        assert plain.snapshot() == before
    assert plain.run("quarantine", nodes="web-01").status == 0
    assert plain.apply(allow_loss=True).errors("web-01", "class bmc")
    assert not plain.port(bench.tor, 1).enabled and not plain.port(bench.oob, 2).enabled and bench.is_reachable


@either_switch
def test_ports_that_are_made_anew_are_no_way_round(plain, apart):
    bench = Bench(plain, apart=apart)
    plain.settle()
    plain.ironic["ports"][:] = [bench.bmc]
    plain.cable(bench.node, bench.tor, 1, access(100))
    plain.cable(bench.node, bench.oob, 2)["category"] = "bmc"
    assert plain.apply().errors("web-01", "class bmc") and BMCS not in plain.port(bench.oob, 2).vlans


def test_an_undeploy_is_no_way_round(bench, plain):
    bench.nic.update(category="bmc", extra={})
    plain.move(bench.node, "available")
    for _ in range(2):
        assert plain.apply().errors("web-01", "class bmc", "NIC") and plain.port(bench.tor, 1).vlans == {IDLE}


@pytest.mark.parametrize(("apart", "owner"), [(False, None), (True, "acme")], ids=["by a marker", "by its owner"])
def test_nor_is_it_for_a_spare_nic(plain, apart, owner):
    bench = Bench(plain, apart=apart)
    plain.settle()
    bench.spare["category"] = "bmc"
    plain.move(bench.node, "available", lessee=None, owner=owner)
    for _ in range(2):
        assert plain.apply().errors("web-01", "rackwire_adopt") and BMCS not in plain.port(bench.oob, 2).vlans


def test_a_call_of_ironics_is_no_way_round(bench, plain):
    bench.spare["category"] = "bmc"
    report = bench.call("update_port", 2, **access(100), description=f"Ironic Port {bench.spare['uuid']}")
    assert report.errors("class bmc") and BMCS not in plain.port(bench.tor, 2).vlans


def test_a_bmc_that_an_earlier_quarantine_has_shut_comes_up_once_it_is_adopted(plain):
    bench = Bench(plain, state="available")
    bench.bmc["category"] = None
    plain.settle()
    plain.run("quarantine", nodes="web-01")
    bench.bmc["category"] = "bmc"
    assert plain.apply().errors("web-01", "quarantined") and not bench.is_reachable
    assert plain.apply(adopt="web-01").status == 0 and bench.is_reachable and not plain.port(bench.tor, 1).enabled


def test_a_bmc_joins_its_class_without_a_flag_while_its_node_is_idle_and_nobodys(plain):
    bench = Bench(plain, state="available", lessee=None)
    bench.bmc["category"] = None
    plain.settle()
    bench.bmc["category"] = "bmc"
    assert plain.apply().status == 0 and bench.is_reachable


def test_a_running_servers_bmc_that_has_the_network_already_is_taken_as_it_is(plain):
    bench = Bench(plain)
    bench.bmc["category"] = None
    bench.tor.switch.configure(plain.model.vlans(BMCS) + plain.model.access_port(plain.model.port(3), BMCS))
    plain.settle()
    bench.bmc["category"] = "bmc"
    assert plain.apply().status == 0 and "network=class" in plain.port(bench.tor, 3).description


SLIPS = {
    "a typo in its match": lambda bench: bench.port_class.update(match="category == 'bcm'"),
    "a typo in its VLAN": lambda bench: bench.port_class.update(network="access/native_vlan=41"),
    "no network": lambda bench: bench.port_class.pop("network"),
    "no class": lambda bench: bench.site.host_variables["tor-1"].pop("port_classes"),
    "no category": lambda bench: bench.bmc.update(category=None),
    "no port": lambda bench: bench.site.ironic["ports"].remove(bench.bmc),
    "no node": lambda bench: bench.site.ironic.delete(bench.node),
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize("state", ["active", "available", "manageable"])
def test_a_bmc_is_cut_off_only_with_consent(plain, slip, state):
    bench = Bench(plain, state=state)
    plain.settle()
    SLIPS[slip](bench)
    assert plain.apply().errors("web-01", "class bmc", "rackwire_allow_loss=web-01") and bench.is_reachable
    assert plain.apply(allow_loss="web-01").warnings("web-01", BMCS) and not bench.is_reachable


def test_to_leave_the_class_needs_consent_on_the_same_vlan(plain):
    bench = Bench(plain, state="available")
    bench.port_class["network"] = f"access/native_vlan={IDLE}"
    plain.settle()
    SLIPS["no class"](bench)
    assert plain.apply().errors("web-01", "its place in class bmc")


def test_a_bmc_whose_link_is_cleared_stays(bench, plain):
    bench.bmc["local_link_connection"] = {}
    plain.move(bench.node, "available")
    assert plain.apply().warnings("web-01", "no longer has a link") and bench.is_reachable


@pytest.mark.parametrize("slip", [None, "a typo in its match", "a typo in its VLAN"])
def test_ironics_own_calls_leave_a_bmc_alone(bench, plain, slip):
    if slip:
        SLIPS[slip](bench)
    plain.move(bench.node, "deleting", reservation="conductor-1")
    assert [bench.call("reset_port", number, native_vlan=100).status for number in (1, 3)] == [0, 0]
    assert plain.port(bench.tor, 1).vlans == {IDLE} and bench.is_reachable


def test_an_undo_takes_a_bmcs_network_only_with_consent_and_can_give_it_back(bench, plain):
    SLIPS["no class"](bench)
    assert plain.apply(allow_loss="web-01").status == 0 and not bench.is_reachable
    assert plain.run("undo", undo="last").status == 0 and bench.is_reachable
    assert plain.run("undo", undo="last").errors("web-01", "class bmc") and bench.is_reachable


@either_switch
@pytest.mark.parametrize("asked", [access(BMCS), trunk(100, BMCS)], ids=["untagged", "tagged"])
def test_no_port_can_ask_for_the_network(plain, apart, asked):
    bench = Bench(plain, apart=apart)
    plain.deployed("web-02", bench.tor, 5, asked)
    assert plain.apply().errors("web-02", BMCS, "class bmc") and BMCS not in plain.port(bench.tor, 5).vlans
    assert bench.is_reachable
    assert bench.call("update_port", 6, **asked, description="x").errors(BMCS, "class bmc")


def test_a_nodes_own_phase_network_cannot_be_the_network(bench, plain):
    plain.move(bench.node, "rescue wait", driver_info={"rescuing_network": BMC["network"]})
    assert plain.apply().errors("web-01", BMCS, "class bmc") and BMCS not in plain.port(bench.tor, 1).vlans


def test_the_same_vlan_on_another_segment_is_another_network(plain):
    bench = Bench(plain, apart=True)
    for name, variables in plain.host_variables.items():
        variables["segment"] = name
    plain.ask(bench.node, access(BMCS))
    assert plain.apply().status == 0 and bench.is_reachable


def test_the_markers_keep_tenants_off_the_network_once_the_class_is_gone(bench, plain):
    plain.host_variables["tor-1"]["port_classes"] = []
    plain.deployed("web-02", bench.tor, 5, access(BMCS), lessee="zeta")
    assert plain.apply().errors("web-02", BMCS, "a port class") and BMCS not in plain.port(bench.tor, 5).vlans


def test_the_network_team_may_put_a_port_of_its_own_there_but_not_a_tenants(bench, plain):
    def put(number):
        keys = {"switch_id": "tor-1", "port_name": plain.model.port(number), **access(BMCS)}
        return plain.operate("update_port", keys, allow_loss=True)

    assert put(9).status == 0 and plain.port(bench.tor, 9).vlans == {BMCS}
    assert put(1).errors(BMCS, "a port class") and plain.port(bench.tor, 1).vlans == {100}


@pytest.mark.parametrize(
    "variables", [{"tenants": {"zeta": {"vlans": BMCS}}}, {"shared_vlans": BMCS}], ids=["a tenant's", "shared"]
)
def test_the_inventory_cannot_give_a_class_a_vlan_that_it_gives_to_tenants(plain, variables):
    bench = Bench(plain)
    assert plain.apply(**variables).errors("rackwire_port_classes", "bmc", BMCS) and not bench.is_reachable


def test_a_class_does_not_get_a_vlan_that_a_running_tenant_has(plain):
    bench = Bench(plain, state="available", lessee=None)
    plain.host_variables["tor-1"]["port_classes"] = []
    plain.deployed("web-02", bench.tor, 5, access(BMCS), lessee="zeta")
    plain.settle()
    plain.host_variables["tor-1"]["port_classes"] = [BMC]
    assert plain.apply().errors("web-01", BMCS, "zeta") and not bench.is_reachable


def test_a_class_that_picks_every_port_of_a_node_fixes_none(plain):
    bench = Bench(plain, state="available", lessee=None)
    bench.port_class["match"] = "physical_network != 'data'"
    assert plain.apply().errors("web-01", "class bmc", "all of its ports")
    assert BMCS not in plain.port(bench.tor, 1).vlans


def test_a_phase_network_on_the_classs_vlan_is_named(bench, plain):
    assert plain.apply(cleaning_network=f"access/native_vlan={BMCS}").warnings("cleaning", "class bmc", BMCS)


def test_a_bmcs_own_settings_are_passed_over_and_it_cannot_be_bonded(bench, plain):
    bench.bmc["extra"]["switchport"] = access(100)
    assert plain.apply().warnings("web-01", "extra.switchport", "class bmc") and bench.is_reachable
    bench.bmc["portgroup_uuid"] = plain.bond(bench.node, [], lacp(access(100)))["uuid"]
    assert plain.apply(allow_loss=True).errors("web-01", "portgroup", "class bmc") and bench.is_reachable


def test_a_bmc_is_in_neither_of_its_nodes_files_and_no_link_picks_it(plain, tmp_path):
    tor = plain.add_switch(segment="leaf1", port_classes=[BMC])
    plain.route(subnet("10.1.0.0/24", "10.1.0.1", 100))
    node = plain.routed_server("web-01", tor, 1, ["10.1.0.5"])

    def files():
        assert plain.run("render", output_dir=str(tmp_path / "out")).status == 0
        paths = [*(tmp_path / "out/nodes/web-01").iterdir(), tmp_path / "out/dhcp/dnsmasq.conf"]
        return {path.name: path.read_text() for path in paths if path.exists()}

    without = files()
    bmc = plain.cable(node, tor, 3)
    bmc.update(category="bmc", address="02:00:00:00:00:01")
    assert files() == without and {"network_data.json", "os-net-config.yaml"} <= without.keys()
    entry = json.loads((tmp_path / "out/switches/tor-1.json").read_text())["ports"][plain.model.port(3)]
    assert (entry["class"], entry["native_vlan"]) == ("bmc", BMCS)
    bmc["local_link_connection"] = {}
    assert files() == without


def test_a_node_does_not_talk_through_its_bmc(bench, plain):
    assert plain.verify(nodes="web-01").lines[0].endswith("can talk")
    plain.run("quarantine", nodes="web-01")
    assert "cannot talk" in " ".join(plain.verify(nodes="web-01").lines)


def test_an_import_gives_a_bmc_no_settings(plain):
    bench = Bench(plain)
    bench.nic["extra"].clear()
    model = plain.model
    ports = model.access_port(model.port(1), 100) + model.access_port(model.port(3), BMCS)
    bench.tor.switch.configure(model.vlans(100, BMCS) + ports + model.trunk_port(model.uplink, None, 100, BMCS))
    cloud = Cloud(plain.ironic)
    report = plain.run("import_switches", cloud=cloud)
    assert list(cloud.written) == [bench.nic["uuid"]] and not report.naming(model.port(3))


@pytest.mark.parametrize("view", [View(), View(export_age=0)], ids=["API", "export"])
def test_a_class_of_any_switch_can_read_a_key_of_extra(plain, view):
    bench = Bench(plain, apart=True)
    bench.port_class["match"] = "extra.role == 'oob'"
    bench.bmc["extra"]["role"] = "oob"
    assert plain.apply(view=view).status == 0 and bench.is_reachable


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"match": "categroy == 'bmc'"}, "categroy"),
        ({"match": "category == bmc"}, "single quotes"),
        ({"match": "category = 'bmc'"}, "JMESPath"),
        ({"match": None}, "match"),
        ({"netwrok": "x"}, "netwrok"),
        ({"network": "40"}, "not a network"),
        ({"portchannel_lines": ["x"]}, "never in a port-channel"),
    ],
    ids=str,
)
def test_a_faulty_class_stops_the_run_before_any_change(plain, keys, words):
    bench = Bench(plain, apart=True)
    bench.port_class.update(keys)
    before = plain.snapshot()
    assert plain.apply().errors("rackwire_port_classes", words) and plain.snapshot() == before


def test_an_ironic_that_is_too_old_to_have_the_field_is_refused(plain):
    class OldCloud(Cloud):
        def request(self, *arguments, **options):
            response = super().request(*arguments, **options)
            response.headers["X-OpenStack-Ironic-API-Maximum-Version"] = "1.100"
            return response

    Bench(plain)
    assert plain.apply(cloud=OldCloud(plain.ironic)).errors("category", "1.101")


@pytest.mark.slow
@pytest.mark.per_mechanism
@pytest.mark.needs("line_by_line")
@pytest.mark.parametrize("is_leaving", [False, True], ids=["entering", "leaving"])
def test_a_killed_run_is_finished_by_the_next_and_leaves_no_tenants_vlan_on_a_fixed_port(model, tmp_path, is_leaving):
    for changes in count(1):
        (tmp_path / str(changes)).mkdir()
        site = Site(model, tmp_path / str(changes))
        bench = Bench(site) if is_leaving else Bench(site, state="available", lessee=None)
        flags = {"allow_loss": "web-01"} if is_leaving else {}
        if is_leaving:
            site.settle()
            bench.bmc.update(category=None, extra={"switchport": access(100)})
        with suppress(Killed):
            site.apply(connect=partial(KilledAfter, changes=changes), **flags)
            assert changes > 2, "no run was killed halfway"
            return
        bench.tor.let_timers_run_out()
        port = site.port(bench.tor, 3)
        assert not (100 in port.vlans and "network=class" in port.description)
        assert site.apply(**flags).status == 0 and site.port(bench.tor, 3).vlans == {100 if is_leaving else BMCS}


@pytest.mark.parametrize(("vlan", "status"), [(100, 0), (BMCS, 2)], ids=["elsewhere", "behind it"])
def test_an_idle_nodes_bmc_keeps_only_a_gateway_that_it_is_behind(plain, vlan, status):
    tor = plain.add_switch(segment="leaf1", port_classes=[BMC], manage_gateways=True)
    plain.route(subnet("10.1.0.0/24", "10.1.0.1", vlan))
    node = plain.move(plain.routed_server("web-01", tor, 1, ["10.1.0.5"]), "available")
    plain.cable(node, tor, 3)["category"] = "bmc"
    plain.settle()
    plain.route(subnet("10.1.0.0/24", "10.1.0.254", vlan))

    report = plain.apply(max_resets=0 if status else 1)

    assert report.status == status
    assert any("web-01" in line and "gateway" in line and "lose" in line for line in report.lines) == bool(status)
