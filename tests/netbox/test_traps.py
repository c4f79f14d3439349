"""The jobs, in process, against what the real NetBox does that one would not expect."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.api import INTERFACES, Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.edits import FIELDS, Edit, Settings
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.writer import Writer
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.front import writes
from tests.harness.netbox import on_vlan, settings_by_name
from tests.harness.rack import only
from tests.harness.site import Site


@pytest.fixture
def site(model, tmp_path, netbox, front):
    site = Site(model, tmp_path)
    site.variables |= {"netbox_url": front.url, "netbox_token": netbox.token}
    return site


def update(site, **options):
    return site.run("update_netbox", **options)


def recorded(netbox, **filters):
    return settings_by_name(netbox.find("dcim/interfaces", **filters))


def test_each_switch_gets_the_vlan_of_its_own_site_and_rack(site, model, netbox, front):
    racks = [netbox.add("dcim/racks", name=name, site=netbox.site())["id"] for name in ("r1", "r2")]
    own = [netbox.vlans(100, group=netbox.vlan_group(f"r{rack}", "dcim.rack", rack))[0]["id"] for rack in racks]
    netbox.vlans(100, 200, group=netbox.vlan_group("fra", "dcim.site", netbox.site("fra")))
    netbox.interfaces(netbox.device("tor-1", "fra"), model.port(1))
    for rack in racks:
        leaf = site.add_switch()
        netbox.interfaces(netbox.device(leaf.name.upper(), rack=rack), model.port(1), model.port(2))
        site.server(f"web-{rack}", leaf, 1, access(100))
    site.server("db-01", leaf, 2, access(200))
    site.settle()
    assert update(site, limit=["tor-1"]).errors("2 devices named 'tor-1'") and writes(front) == []

    site.host_variables["tor-1"]["netbox_device"] = {"name": "tor-1", "site": "ams"}
    assert "no VLAN 200" in only(update(site).problems).text
    written = [each for each in netbox.find("dcim/interfaces") if each["untagged_vlan"]]
    assert {each["device"]["name"]: each["untagged_vlan"]["id"] for each in written} == {
        "TOR-1": own[0],
        "TOR-2": own[1],
    }


def test_ports_that_join_a_bond_and_leave_it_keep_no_former_vlan(site, model, netbox, front):
    leaf, names = site.add_switch(), [model.port(1), model.port(2)]
    _, former, _ = sorted(netbox.vlans(IDLE, 100, 200), key=lambda each: each["vid"])
    netbox.interfaces(netbox.device("tor-1"), *names, mode="tagged", tagged_vlans=[former["id"]], enabled=False)
    node = site.ironic.node("db-01")
    site.bond(node, [(leaf, 1), (leaf, 2)], lacp(trunk("none", 200)))
    site.settle()
    (lag,) = leaf.switch.aggregates()
    assert update(site, ticket="é" * 200).status == 0
    assert recorded(netbox) == {lag: {"mode": "tagged", "tagged": [200]}, **{name: {"lag": lag} for name in names}}

    site.ironic.delete(node)
    assert site.apply(allow_loss=True).status == update(site).status == 0
    assert recorded(netbox) == {lag: {"disabled": True}, **dict.fromkeys(names, on_vlan(IDLE))}
    front.asked.clear()
    assert update(site).status == 0 and writes(front) == []


def test_an_interface_that_is_refused_or_deleted_stops_no_other(site, model, netbox, front):
    leaf, device, (vlan,) = site.add_switch(), netbox.device("tor-1"), netbox.vlans(100)
    netbox.interfaces(device, model.port(1), mode="q-in-q", qinq_svlan=vlan["id"])
    doomed = [netbox.interfaces(device, model.port(number))[0] for number in (2, 3)][:1]
    site.servers(leaf, 3)
    site.settle()
    forward = front.answer

    def after_a_deletion(asked):
        if asked.method == "PATCH" and doomed:
            netbox.call("DELETE", f"dcim/interfaces/{doomed.pop()['id']}")
        return forward(asked)

    front.answer = after_a_deletion
    report = update(site)
    assert report.errors(model.port(1), "q-in-q service vlan") and report.errors(model.port(2), "does not exist")
    assert recorded(netbox) == {model.port(1): {"mode": "q-in-q"}, model.port(3): on_vlan(100)}


def test_a_token_that_may_not_write_is_tried_once(site, model, netbox, front):
    netbox.interfaces(netbox.device("tor-1"), model.port(1), model.port(2))
    netbox.vlans(100)
    site.servers(site.add_switch(), 2)
    site.settle()
    netbox.sql("UPDATE users_token SET write_enabled = false")
    try:
        assert update(site, check=True).status == 0
        assert update(site).errors("2 interface(s) may not be written", "answered 403") and len(writes(front)) == 1
    finally:
        netbox.sql("UPDATE users_token SET write_enabled = true")


def test_the_manuals_permissions_are_enough(site, model, netbox):
    user = netbox.add("users/users", username="rackwire", password="Not-used-0123456789")["id"]
    viewed = ["dcim.device", "dcim.interface", "dcim.macaddress", "ipam.vlan", "ipam.vlangroup"]
    for name, types, actions in (("read", viewed, ["view"]), ("write", ["dcim.interface"], ["add", "change"])):
        netbox.add("users/permissions", name=name, object_types=types, actions=actions, users=[user])
    token = netbox.add("users/tokens", user=user)
    site.variables["netbox_token"] = f"nbt_{token['key']}.{token['token']}"
    rack = netbox.add("dcim/racks", name="r1", site=netbox.site())["id"]
    netbox.interfaces(netbox.device("tor-1", rack=rack), model.port(1), model.port(2))
    netbox.vlans(100)
    leaf = site.add_switch()
    site.bond(site.ironic.node("db-01"), [(leaf, 1), (leaf, 2)], lacp(access(100)))
    site.settle()
    assert update(site).lines == ("NetBox: updated 3 interface(s)",) and site.verify().status == 0


def test_a_stacks_ports_are_found_on_its_members(site, netbox):
    site.add_switch()
    stack = netbox.add("dcim/virtual-chassis", name="stack")["id"]
    netbox.device("tor-1", virtual_chassis=stack, vc_position=2)
    (port,) = netbox.interfaces(netbox.device("member", virtual_chassis=stack, vc_position=1), site.model.port(1))
    netbox.vlans(100)
    node = site.server("web-01", site.reached_as["tor-1"], 1, access(100))
    mac = site.ironic.ports_of(node)[0]["address"]
    netbox.cable(netbox.interfaces(netbox.device("web-01"), "eno1", mac_address=mac)[0], port)
    site.settle()
    assert site.verify().problems == update(site).problems == ()
    assert recorded(netbox) == {port["name"]: on_vlan(100)}


def test_netbox_takes_a_whole_batch_and_the_longest_filter(netbox, front):
    (first,) = netbox.interfaces(netbox.device("tor-1"), "first")
    netbox.copy_interface(first, 100)
    api = Api(Access(front.url, netbox.token, None, 300))
    found = api.among(INTERFACES, FIELDS, "id", range(first["id"], first["id"] + 1000))
    writer = Writer(api, "CHG-1")
    writer.write([Edit("tor-1", each["name"], Settings(mtu=9000), each, {"id": each["id"]}) for each in found])
    assert (len(writer.made), writer.problems, len(writes(front))) == (101, [], 2)
