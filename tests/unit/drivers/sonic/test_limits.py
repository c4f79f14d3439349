"""What SONiC cannot do is refused by name, and what is peculiar to it is read rightly."""

from dataclasses import replace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.sonic.family import SONIC as FAMILY
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.pairs import derived_id
from tests.harness.evpn import Evpn, vnis_of
from tests.harness.fleet import SWITCH_ID, access, lacp, trunk
from tests.harness.gateways import api, leaf, subnet
from tests.harness.outcomes import error_codes
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.harness.site import Site
from tests.harness.tenants import TENANTS, tenant_network
from tests.lab.models import MODELS
from tests.lab.sonic.text import frr, set_row

SONIC = MODELS["sonic"]


def rack_with(**options):
    return Rack(SONIC, switch=SONIC.switch(chassis_id=SWITCH_ID, **options))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"aggregation_mode": "static"}, "no static port-channel"),
        ({"vlan_translation": {"30": 311}}, "no tags are translated on SONiC"),
        ({"native_vlan": None}, "has no default VLAN"),
    ],
    ids=["static bond", "translation", "default VLAN"],
)
def test_a_bond_that_it_cannot_make_holds_back_only_its_node(settings, words):
    rack = Rack(SONIC)
    rack.ironic.bond(rack.ironic.node("db-01"), [SONIC.port(1), SONIC.port(2)], lacp(trunk(100, 200)) | settings)
    rack.ironic.server("web-01", SONIC.port(3), access(100))
    assert words in only(errors(rack.apply()))
    assert not rack.channels() and not rack.port(1).description and rack.port(3).vlans == {100}


@pytest.mark.parametrize(
    ("network", "variables", "words"),
    [
        (api(), {"gateway_addresses": "172.19.1.2"}, "has no VRRP"),
        (api(isolated=True), {}, "cannot keep the network `isolated`"),
        (api(subnet(1, "fd00:a:1::/64", ipv6_address_mode="slaac")), {}, "SLAAC"),
    ],
    ids=["shared", "isolated", "SLAAC"],
)
def test_a_gateway_that_it_cannot_make_stops_nothing_else(network, variables, words):
    rack = leaf(SONIC, network, {"name": "storage", "subnets": [subnet(1, "172.20.1.0/24", 21)]}, **variables)
    assert words in only(errors(rack.apply())) and rack.switch.gateways().keys() == {21}


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"networks": [tenant_network("acme", 300)]}, "has no anycast gateway"),
        ({"tenants": {"acme": TENANTS["acme"] | {"vrf": {"vni": 7}}}}, "`vni 7` under `vrf Vrfacme` in FRR"),
        ({"tenants": {"acme": TENANTS["acme"] | {"vrf": {"vni": 7, "name": "a" * 13}}}}, "another `name`"),
        ({"tenants": {"acme": TENANTS["acme"] | {"vrf": {"vni": 50001, "route_target": "1:2"}}}}, "cannot set"),
    ],
    ids=["anycast", "BGP", "long name", "target"],
)
def test_an_overlay_that_it_cannot_make_holds_back_only_that_tenant(tmp_path, variables, words):
    site = Evpn(SONIC, tmp_path)
    tor = site.add_leaf()
    site.variables |= {"tenants": TENANTS} | variables
    site.rented("a-1", tor, 1, "acme")
    site.rented("g-1", tor, 2, "globex")
    report = site.apply()
    assert report.errors() == report.errors("a-1", words) != [] and vnis_of(tor) == {310: 10310}


def test_a_first_vni_takes_frrs_own_target_and_any_other_only_once_frr_has_it(tmp_path):
    site = Evpn(SONIC, tmp_path)
    tor = site.add_leaf(precedent=False, route_target=None)
    site.rented("a-1", tor, 1, "acme")
    assert site.apply(route_target="1:{vni}").errors("a-1", "1:10300", "`vni 10300` in FRR")
    site.settle()
    assert tor.switch.overlay().vlans[300].exports == {"65000:10300"}
    tor.switch.configure(frr("router bgp 65000", "address-family l2vpn evpn", "vni 10300", "route-target both 1:10300"))
    assert site.apply(route_target="1:{vni}").status == 0


def test_mclag_without_its_daemon_is_refused(tmp_path):
    site = Site(SONIC, tmp_path)
    pair = site.add_pair(100)
    pair[1].switch.has_iccpd = False
    site.bond(site.ironic.node("db-01"), [(each, 1) for each in pair], lacp(access(100)))
    assert site.apply().errors("db-01", "tor-2", "iccpd") and not site.port(pair[0], 1).channel


def test_a_shared_bond_is_named_after_its_id_unless_the_networks_range_forbids_that(tmp_path):
    site = Site(SONIC, tmp_path)
    pair = site.add_pair(100)
    site.bond(site.ironic.node("db-01"), [(each, 0) for each in pair], lacp(access(100)))
    assert site.apply(portchannel_range="1-9").errors("db-01", "PortChannel799")
    site.settle()
    assert [site.port(each, 0).channel for each in pair] == ["PortChannel799"] * 2


def test_each_port_of_a_platform_gives_another_id():
    for pattern in ("Ethernet{}", "fortyGigE0/{}", "Eth1/{}", "etp{}"):
        ids = {derived_id([pattern.format(lane)], FAMILY.naming) for lane in range(512)}
        assert len(ids - {None}) == 512 and max(ids) < 800


def test_a_factory_port_with_an_address_and_a_neighbour_is_held_back_with_the_fix():
    rack = rack_with(preset="t1")
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    result = rack.apply(adopt=True, allow_loss=True)
    assert "`config interface ip remove Ethernet1 ADDRESS`" in only(errors(result)) and not result.commands


@pytest.mark.parametrize(
    "config",
    [
        frr("router bgp 65000", "neighbor Ethernet1 interface remote-as external"),
        set_row("BGP_NEIGHBOR|default|Ethernet1", asn=65001),
        set_row("INTERFACE|Ethernet1", ipv6_use_link_local_only="enable"),
        set_row("VRF|Vrfred") + set_row("INTERFACE|Ethernet1", vrf_name="Vrfred"),
    ],
    ids=["a neighbour in FRR", "one in CONFIG_DB", "link-local", "a VRF"],
)
def test_a_routed_port_without_an_address_is_not_taken_if_it_is_in_use(config):
    rack = rack_with(config=config)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    result = rack.apply(adopt=True, allow_loss=True)
    assert error_codes(result) == ["not-a-server-port"] and not result.commands


def test_nor_while_frr_cannot_say():
    rack = Rack(SONIC)
    rack.switch.unauthorized = {"vtysh"}
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    assert "FRR does not say" in only(errors(rack.apply()))


def test_an_alias_that_is_another_ports_name_is_never_guessed_at():
    aliases = {"Ethernet1": "Ethernet2", "Ethernet3": "Ethernet99", "Ethernet4": "Eth5(Port5)"}
    rack = Rack(SONIC, "".join(set_row(f"PORT|{name}", alias=alias) for name, alias in aliases.items()))
    for number, alias in enumerate(aliases.values()):
        rack.ironic.server(f"web-{number}", alias, access(100))
    assert "is the name of one port, and the alias of Ethernet1" in only(errors(rack.apply()))
    assert [number for number in range(6) if rack.port(number).vlans] == [3, 4]


def test_a_released_port_without_an_idle_network_reaches_nothing():
    rack = Rack(SONIC, idle_network=None)
    node = rack.ironic.server("web-01", SONIC.port(1), trunk(100, 200))
    rack.settle()
    node["provision_state"] = "available"
    rack.settle()
    assert not (rack.port(1).vlans or rack.port(1).routed)


def test_without_sudo_nothing_is_half_done():
    rack = rack_with(has_sudo=False)
    rack.ironic.server("web-01", SONIC.port(1), access(100))
    before = rack.switch.running_config()
    assert "a password is required" in only(errors(rack.apply())) and rack.switch.running_config() == before


def test_a_port_channel_leaves_the_acl_table_that_names_it():
    rack = Rack(SONIC)
    node = rack.ironic.node("db-01")
    rack.ironic.bond(node, [SONIC.port(1), SONIC.port(2)], lacp(access(100)))
    rack.settle()
    rack.switch.configure(set_row("ACL_TABLE|DATA", type="L3", ports=["Ethernet9", "PortChannel1"]))
    node["provision_state"] = "available"
    assert "ACL_TABLE|DATA" in " ".join(map(str, rack.settle().problems))
    assert rack.switch.config["ACL_TABLE|DATA"]["ports@"] == "Ethernet9"


def test_a_change_that_is_too_long_for_one_command_is_made():
    rack = Rack(SONIC)
    rack.ironic.server("web-01", SONIC.port(1), trunk(100, *range(101, 1400)))
    assert rack.apply().outcome == "applied" and len(rack.port(1).vlans) == 1300


@pytest.mark.parametrize("answer", ["", "null", "[]", '{"4": []}', '{"4": {"PORT|x": {"mtu": 1}}}', "{" * 9999])
def test_an_answer_that_is_no_snapshot_is_never_taken_for_an_empty_switch(monkeypatch, answer):
    rack, run = Rack(SONIC), DirectTransport.run
    monkeypatch.setattr(DirectTransport, "run", lambda *call: replace(run(*call), stdout=answer))
    assert error_codes(rack.apply()) == ["unreadable-output"]


def test_a_file_that_a_killed_save_left_half_written_is_saved_again(monkeypatch):
    rack, run = Rack(SONIC), DirectTransport.run

    def with_half_a_file(transport, arguments, stdin=""):
        finished = run(transport, arguments, stdin)
        return (
            replace(finished, stdout=finished.stdout[:99])
            if "config_db" in arguments[-1] and not rack.switch.saves
            else finished
        )

    monkeypatch.setattr(DirectTransport, "run", with_half_a_file)
    assert error_codes(rack.verify()) == ["drift"]
    rack.settle()
    assert rack.switch.saves == 1
