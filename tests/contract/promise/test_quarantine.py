"""A quarantine covers every cable of its node, follows the node, and leaves no tenant's VLAN behind."""

from copy import deepcopy

import pytest
from keystoneauth1.exceptions import MissingRequiredOptions

from tests.harness.fleet import IDLE, Records, access
from tests.promise.ironic import Cloud, SilentCloud, View

WEB_01 = {"node": "web-01"}


class NoCloud(Cloud):
    """What openstacksdk makes of a controller with no clouds.yaml and no `OS_*` variables."""

    def get_session(self):
        raise MissingRequiredOptions([])


@pytest.fixture
def tor(site):
    return site.add_switch()


@pytest.fixture
def node(site, tor):
    """A live server on port 1."""
    node = site.server("web-01", tor, 1, access(100))
    site.settle()
    return node


def configure_for_someone_else(model, leaf, number):
    leaf.switch.configure(model.vlans(300) + model.access_port(model.port(number), 300))


@pytest.mark.parametrize("is_on_another_switch", [False, True], ids=["same switch", "another switch"])
def test_a_quarantine_shuts_a_cabled_port_that_no_run_has_configured(site, tor, node, is_on_another_switch):
    leaf = site.add_switch() if is_on_another_switch else tor
    site.cable(node, leaf, 2)
    site.settle()

    report = site.operate("disable_port", WEB_01)
    assert report.status == 0 and not site.port(tor, 1).enabled
    assert not site.port(leaf, 2).enabled

    report = site.apply()
    assert not site.port(tor, 1).enabled and not site.port(leaf, 2).enabled

    report = site.operate("enable_port", WEB_01)
    assert report.status == 0 and site.port(tor, 1).enabled and site.port(leaf, 2).enabled


def test_a_quarantine_fails_if_it_leaves_someone_elses_port_up(site, model, tor, node):
    configure_for_someone_else(model, tor, 2)
    site.cable(node, tor, 2)
    report = site.operate("disable_port", WEB_01)
    assert not site.port(tor, 1).enabled and site.port(tor, 2).enabled
    assert report.status != 0 and report.errors(model.port(2))


def test_a_quarantine_shuts_someone_elses_port_if_it_may_adopt_it(site, model, tor, node):
    configure_for_someone_else(model, tor, 2)
    site.cable(node, tor, 2)
    report = site.operate("disable_port", WEB_01, adopt=True)
    assert report.status == 0 and not site.port(tor, 1).enabled
    assert not site.port(tor, 2).enabled


def test_a_quarantine_fails_if_a_cable_goes_to_a_switch_outside_the_inventory(site, model, tor, node):
    site.ironic.port(node, model.port(2), switch_id="02:00:5e:00:53:01")
    report = site.operate("disable_port", WEB_01)
    assert not site.port(tor, 1).enabled and site.port(tor, 2).enabled
    assert report.status != 0 and report.errors(model.port(2))


@pytest.mark.parametrize(
    ("cloud", "name"), [(NoCloud, None), (SilentCloud, "site")], ids=["not configured", "does not answer"]
)
def test_a_quarantine_without_ironic_shuts_our_ports_and_warns_of_the_rest(site, tor, node, cloud, name):
    site.cable(node, tor, 2)
    report = site.operate("disable_port", WEB_01, cloud=cloud(Records()), ironic_cloud=name, ironic_retries=0)
    assert report.status == 0 and not site.port(tor, 1).enabled
    assert report.warnings("Ironic")


def test_a_quarantine_follows_a_node_that_swaps_cables_with_another(site, model, tor, node):
    site.server("web-02", tor, 2, access(200))
    site.settle()
    site.operate("disable_port", WEB_01)
    assert not site.port(tor, 1).enabled and site.port(tor, 2).enabled

    for port, number in zip(site.ironic["ports"], (2, 1), strict=True):
        port["local_link_connection"]["port_id"] = model.port(number)
    on_the_way = []
    tor.switch.watchers.append(lambda _: on_the_way.append(site.port(tor, 2)))
    site.apply(allow_loss="web-02")
    assert not site.port(tor, 2).enabled
    assert not [port for port in on_the_way if port.enabled and 100 in port.vlans]
    assert site.port(tor, 1).enabled and site.port(tor, 1).vlans == {200}

    site.operate("enable_port", WEB_01)
    assert site.port(tor, 2).enabled and site.port(tor, 2).vlans == {100}


def test_the_port_of_a_deleted_node_is_released_under_its_hold(site, model, tor, node):
    site.operate("disable_port", WEB_01)
    assert not site.port(tor, 1).enabled

    site.ironic.delete(node)
    report = site.apply(allow_loss="web-01")
    assert not site.port(tor, 1).enabled and site.port(tor, 1).vlans == {IDLE}

    report = site.operate("enable_port", {"switch_id": tor.name, "port_name": model.port(1)})
    assert report.status == 0 and site.port(tor, 1).enabled and site.port(tor, 1).vlans == {IDLE}


def recable(site, node, leaf, number):
    link = {"switch_id": leaf.chassis_id, "port_id": site.model.port(number)}
    site.ironic.ports_of(node)[0]["local_link_connection"] = link


def test_a_hold_leaves_the_old_port_when_the_cable_moves_to_a_free_one(site, tor, node):
    site.operate("disable_port", WEB_01)
    recable(site, node, tor, 5)
    for state in ("active", "available"):
        node["provision_state"] = state
        assert site.apply().status == 0
        assert not site.port(tor, 5).enabled
        assert (site.port(tor, 1).enabled, site.port(tor, 1).vlans) == (True, {IDLE})
        assert site.apply().lines[0] == "tor-1: nothing to change"


def test_a_stale_link_does_not_get_another_server_quarantined(site, tor, node):
    site.server("web-02", tor, 2, access(200))
    site.settle()
    recable(site, node, tor, 2)
    assert site.operate("disable_port", WEB_01).errors("web-01", "web-02")
    assert not site.port(tor, 1).enabled and site.port(tor, 2).enabled


def test_a_node_can_be_quarantined_by_its_uuid(site, tor, node):
    assert site.operate("disable_port", {"node": node["uuid"]}).status == 0
    assert not site.port(tor, 1).enabled
    assert site.operate("enable_port", {"node": node["uuid"]}).status == 0
    assert site.port(tor, 1).enabled


def test_a_quarantine_does_not_shut_the_server_that_had_the_name_before(site, model, tor, node):
    other = site.server("web-02", tor, 2, access(200))
    site.settle()
    node["name"], other["name"] = "retired", "web-01"
    assert site.operate("disable_port", WEB_01).errors("web-01", model.port(1))
    assert site.port(tor, 1).enabled and not site.port(tor, 2).enabled
    assert site.operate("enable_port", WEB_01).status == 0 and site.port(tor, 2).enabled


def test_a_stale_link_does_not_get_a_port_that_was_set_by_hand_quarantined(site, model, tor, node):
    by_hand = {"switch_id": "tor-1", "port_name": model.port(7), "description": "storage", **access(200)}
    site.operate("update_port", by_hand)
    recable(site, node, tor, 7)
    assert site.operate("disable_port", WEB_01).errors(model.port(7), "rackwire_adopt")
    assert site.port(tor, 7).enabled


@pytest.mark.parametrize("is_in_maintenance", [False, True])
def test_a_hold_follows_its_cable_in_an_unattended_run(site, tor, node, is_in_maintenance):
    site.operate("disable_port", WEB_01)
    node["maintenance"] = is_in_maintenance
    recable(site, node, tor, 5)
    assert site.apply(max_resets=0).status == 0 and not site.port(tor, 5).enabled
    node["maintenance"] = False
    assert site.apply(max_resets=0).status == 0
    assert (site.port(tor, 5).enabled, site.port(tor, 5).vlans) == (False, {100})
    assert (site.port(tor, 1).enabled, site.port(tor, 1).vlans) == (True, {IDLE})


def test_a_held_node_that_is_moved_to_another_switch_in_maintenance_is_shut_there(site, tor, node):
    site.operate("disable_port", WEB_01)
    node["maintenance"] = True
    recable(site, node, other := site.add_switch(), 5)
    assert site.apply().warnings("web-01", "quarantined") and not site.port(other, 5).enabled


READ_ONLY = View(is_read_only=True)
EITHER_RECORD = pytest.mark.parametrize("view", [View(), READ_ONLY], ids=["both records", "markers alone"])


def quarantine(site, view):
    report = site.run("quarantine", nodes="web-01", view=view)
    assert report.status == 0 and bool(report.warnings("web-01", "not in Ironic")) is view.is_read_only


def test_the_playbooks_keep_a_versioned_record_in_ironic(site, tor, node):
    assert site.run("quarantine", nodes="web-01", check=True).status == 0 and not node["extra"]
    quarantine(site, View())
    assert node["extra"]["rackwire_quarantine"].items() >= {"version": 1, "fabric": "prod"}.items()
    assert site.run("lift_quarantine", nodes=[node["uuid"]]).status == 0 and not node["extra"]
    assert not site.apply().problems and site.port(tor, 1).enabled


def test_a_quarantine_of_no_node_is_refused(site, tor, node):
    assert site.run("quarantine", nodes="").errors("rackwire_nodes") and site.port(tor, 1).enabled


def test_the_inventorys_nodes_are_not_quarantined_by_a_forgotten_flag(site, tor, node):
    site.variables["nodes"] = ["web-01"]
    assert site.run("quarantine").errors("rackwire_nodes", "inventory")
    assert site.port(tor, 1).enabled and not node["extra"]
    quarantine(site, View())
    assert not site.port(tor, 1).enabled


def test_a_quarantine_that_ironic_records_is_not_undone(site, tor, node):
    quarantine(site, View())
    assert site.run("undo", undo="last").errors("web-01", "lift_quarantine") and not site.port(tor, 1).enabled


def test_an_operation_says_that_it_could_not_read_ironic(site, model, tor, node):
    keys = {"switch_id": tor.name, "port_name": model.port(7), **access(200)}
    report = site.operate("update_port", keys, cloud=SilentCloud(Records()), ironic_cloud="site", ironic_retries=0)
    assert report.status == 0 and report.warnings("markers alone")


@pytest.fixture
def rented(site, tor):
    """A tenant's server on port 1, under quarantine."""
    node = site.deployed("web-01", tor, 1, access(100), lessee="acme")
    site.settle()
    quarantine(site, View())
    return node


@pytest.mark.parametrize(("state", "lessee", "vlan"), [("active", "zeta", 200), ("available", "acme", IDLE)])
def test_a_lift_brings_no_server_up_on_an_ended_deployments_vlan(site, tor, rented, state, lessee, vlan):
    site.ask(site.move(rented, state, lessee=lessee), access(200))
    blind = site.run("lift_quarantine", nodes="web-01", cloud=SilentCloud(Records()), ironic_retries=0)
    assert blind.errors("web-01", "once Ironic shows the node") and not site.port(tor, 1).enabled
    assert site.run("lift_quarantine", nodes="web-01").errors("web-01", "Run apply_switches first")
    assert not site.port(tor, 1).enabled and "rackwire_quarantine" in rented["extra"]
    assert site.apply().status == 0 and site.run("lift_quarantine", nodes="web-01").status == 0
    assert (site.port(tor, 1).enabled, site.port(tor, 1).vlans) == (True, {vlan})


def test_a_lift_fails_if_ironic_cannot_say_whether_it_will_last(site, tor, node):
    quarantine(site, View())
    report = site.run("lift_quarantine", nodes="web-01", cloud=SilentCloud(Records()), ironic_retries=0)
    assert report.errors("web-01", "shuts it again") and site.port(tor, 1).enabled


def test_a_list_of_nodes_that_was_cut_off_at_a_space_is_refused(site, tor, node):
    assert site.run("quarantine", nodes="web-01,").errors("ends with a comma") and site.port(tor, 1).enabled


def test_a_quarantine_of_an_unknown_node_claims_no_record(site, tor, node):
    report = site.run("quarantine", nodes="web-1")
    assert report.errors("web-1") and not report.warnings("recorded only")


def test_a_quarantine_names_the_switch_on_which_its_node_may_still_have_a_link(site, tor, node):
    site.cable(node, other := site.add_switch(), 1, access(100))
    site.settle()
    site.down = {other}
    assert site.run("quarantine", nodes="web-01").errors("web-01", "may still have a link on tor-2")


def test_a_replaced_switch_keeps_a_quarantined_node_shut(site, tor, node):
    quarantine(site, View())
    tor.replace_switch()
    seen = []
    tor.switch.watchers.append(lambda _: seen.append(site.port(tor, 1)))
    assert site.apply().status == 0 and not site.port(tor, 1).enabled
    assert not [port for port in seen if port.enabled and 100 in port.vlans]


@pytest.mark.parametrize("age", [0, 7200])
def test_an_export_from_before_a_lift_shuts_nothing(site, tor, node, age):
    quarantine(site, View())
    old = View(export_age=age, old_records=deepcopy(site.ironic))
    assert site.apply(view=old).status == 0 and not site.port(tor, 1).enabled
    assert site.run("lift_quarantine", nodes="web-01").status == 0
    assert site.apply(view=old).errors("web-01", "may have been lifted") and site.port(tor, 1).enabled


@EITHER_RECORD
@pytest.mark.parametrize("limit", [(), ("tor-2",)], ids=["whole run", "limited"])
def test_a_new_nic_on_another_switch_is_shut_too(site, tor, node, view, limit):
    other = site.add_switch()
    quarantine(site, view)
    site.cable(node, other, 2, access(100))
    assert site.apply(limit=limit).status == 0 and not site.port(other, 2).enabled
    assert site.run("lift_quarantine", nodes="web-01").status == 0
    assert not site.apply().problems and site.port(other, 2).enabled


@EITHER_RECORD
def test_a_quarantine_follows_its_cable_to_another_switch_and_then_frees_the_old_port(site, tor, node, view):
    other = site.add_switch()
    quarantine(site, view)
    recable(site, node, other, 5)
    site.server("web-02", tor, 1, access(200))
    first = site.apply()
    assert not site.port(other, 5).enabled and bool(first.errors("web-01", "Run again")) is view.is_read_only
    assert site.apply().status == 0 and not site.port(other, 5).enabled
    assert (site.port(tor, 1).enabled, site.port(tor, 1).vlans) == (True, {200})


def test_a_port_that_is_disabled_by_its_name_leaves_the_nodes_others_up(site, model, tor, node):
    site.cable(node, tor, 2, access(100))
    site.settle()
    site.operate("disable_port", {"switch_id": tor.name, "port_name": model.port(1)})
    assert site.apply().status == 0 and not site.port(tor, 1).enabled and site.port(tor, 2).enabled


def test_a_lift_that_would_not_last_fails(site, model, tor, node):
    other = site.add_switch()
    site.cable(node, other, 2, access(100))
    site.settle()
    quarantine(site, View())
    assert site.operate("enable_port", {"switch_id": tor.name, "port_name": model.port(1)}).errors("lift_quarantine")
    assert site.run("lift_quarantine", nodes="web-01", limit=["tor-1"]).errors("web-01", "tor-2")
    assert site.run("lift_quarantine", nodes="web-01", view=READ_ONLY).errors("web-01", "Ironic still records")


@pytest.mark.parametrize("cloud", [Cloud, SilentCloud])
def test_a_node_named_idle_is_not_every_idle_port(site, model, tor, cloud):
    site.server("idle", tor, 1, access(100))
    site.variables["idle_ports"] = model.port(2)
    site.settle()
    assert site.run("quarantine", nodes="idle", cloud=cloud(site.ironic), ironic_retries=0).status == 0
    assert not site.port(tor, 1).enabled and site.port(tor, 2).enabled


def test_a_lift_names_a_port_that_stays_shut_because_its_marker_was_erased(site, model):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    site.settle()
    site.run("quarantine", nodes="web-01")
    tor.switch.configure(model.described(model.port(1), "rack 4"))

    assert site.run("lift_quarantine", nodes="web-01").warnings("web-01", model.port(1), "stays shut")
