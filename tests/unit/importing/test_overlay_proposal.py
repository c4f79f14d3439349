"""import_switches on leaves that the network team has given VNIs and VRFs. With its proposal, a run changes nothing."""

from itertools import permutations

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.vlans import parse_vlans
from tests.harness.evpn import Evpn, in_each_capture, in_each_style
from tests.harness.fleet import IDLE, access
from tests.lab.leaves import OWN_VLAN, OWN_VNI

pytestmark = pytest.mark.needs("evpn")


class Loader(yaml.SafeLoader):
    """It takes Ansible's tag."""


Loader.add_constructor("!unsafe", Loader.construct_scalar)


class Brownfield(Evpn):
    def __init__(self, model, directory):
        super().__init__(model, directory)
        self.variables |= dict.fromkeys(("tenants", "vni_base", "route_target", "vnis"))

    def running(self, name, leaf, number, vlan, lessee):
        """A server whose port the network team has configured, and for which Ironic has no settings."""
        port, model = self.model.port(number), self.model
        own = "" if vlan in leaf.switch.vlans() else model.vlans(vlan)
        leaf.switch.configure(
            own + self.access_port(port, vlan) + model.evpn_port(port, (leaf.evpn or {}).get("style"))
        )
        return self.deployed(name, leaf, number, None, lessee=lessee)

    def access_port(self, port, vlan):
        """On Junos the VLAN goes by its ID, since a capture has its own names, and the port may have been routed."""
        lines = self.model.access_port(port, vlan)
        if self.model.family == "junos":
            return f"delete interfaces {port} unit 0\n" + lines.replace(f"members v{vlan}", f"members {vlan}")
        return lines

    def network(self, leaves, vlan, vrf=None, vni=None, target=None):
        for leaf in leaves:
            self.by_hand(leaf, "vni", vlan, vni or 10000 + vlan, target)
            if vrf:
                self.by_hand(leaf, "anycast_gateway", vlan, f"10.0.{vlan % 10}.1/24", vrf)

    def propose(self, **options):
        report = self.run("import_switches", check=True, **options)
        assert report.status == 0
        lines = list(report.lines)
        first = lines.index(title) if (title := "# The fabric's VNIs and tenants") in lines else len(lines)
        text = "\n".join(line for line in lines[first:] if not line.startswith("warning: "))
        return {
            name.removeprefix("rackwire_"): value for name, value in (yaml.load(text, Loader) or {}).items()
        }, report

    def assert_changes_nothing(self, proposal):
        """Paste it, import every node, and apply."""
        self.variables |= proposal
        before = {name: self._undescribed(leaf) for name, leaf in self.reached_as.items()}
        assert self.run("import_switches").status == 0
        assert all(port["extra"].get("switchport") for port in self.ironic["ports"])
        assert self.apply().status == 0
        assert {name: self._undescribed(leaf) for name, leaf in self.reached_as.items()} == before

    def _undescribed(self, leaf):
        return [line for line in self.model.comparable(leaf.switch.running_config()) if "[rackwire:1 " not in line]


@pytest.fixture
def site(model, tmp_path):
    return Brownfield(model, tmp_path)


@pytest.fixture
def leaves(site):
    """acme has a server on VLAN 300 of each."""
    leaves = site.add_leaf(), site.add_leaf()
    for leaf in leaves:
        site.running(f"a-{leaf.number}", leaf, 1, 300, "acme")
    return leaves


@in_each_style
def test_it_proposes_the_fabric_as_it_is(site, style):
    one, two = leaves = site.add_leaf(style), site.add_leaf(style)
    for leaf in leaves:
        site.by_hand(leaf, "vrf", "red", 50001)
    site.network(leaves, 300, "red")
    site.network([two], 301, "red")
    site.network(leaves, 310, vni=777)
    site.network([one], 320)
    site.running("a-1", one, 1, 300, "acme")
    site.running("a-2", two, 1, 300, "acme")
    site.running("g-1", one, 2, 310, "globex")

    proposal, report = site.propose()

    assert proposal["vni_base"] == 10000
    assert proposal["vnis"] == {**dict.fromkeys(range(IDLE, IDLE + 6), "none"), 310: 777, OWN_VLAN: OWN_VNI}
    assert proposal.get("route_target") == (
        None if style == "automatic" or not site.model.can("route_targets") else "65000:{vni}"
    )
    acme = {"vlans": "300-301", "vrf": {"name": "red", "vni": 50001}}
    assert proposal["tenants"] == {"acme": acme, "globex": {"vlans": "310"}}
    assert not report.problems and "# No node is in the VRF 'infra', so whose it is cannot be told." in report.lines
    site.assert_changes_nothing(proposal)
    assert site.verify().status == 0
    assert site.propose()[0] == {}


@in_each_capture
def test_a_captured_leaf(site, model, samples, path):
    site.variables = {name: value for name, value in site.variables.items() if not name.endswith("_network")}
    leaf = site.add_switch(uplinks=None, provisioning_network="access/native_vlan=900")
    leaf.switch = model.captured_leaf(samples / path, hostname=leaf.name, chassis_id=leaf.chassis_id)
    leaf.evpn, overlay = {"style": model.evpn_captures[path]}, leaf.switch.overlay()
    vrfs = {vlan: each.vrf for vlan, each in leaf.switch.gateways().items() if each.vrf in overlay.vrfs}
    ports = leaf.switch.ports()
    spare = [n for n in (*range(20, 48), *range(1, 20)) if not ports[model.port(n)].description]
    for number, vlan in zip(spare, sorted(overlay.vlans), strict=False):
        site.running(f"node-{vlan}", leaf, number, vlan, vrfs.get(vlan, "bridged"))

    proposal, imported = site.propose()

    base, listed = proposal.get("vni_base", 0), proposal.get("vnis", {})
    assert {vlan: listed.get(vlan, base + vlan) for vlan in overlay.vlans} == {
        vlan: each.vni for vlan, each in overlay.vlans.items()
    }
    proposed = {name: each["vrf"]["vni"] for name, each in proposal.get("tenants", {}).items() if "vrf" in each}
    names = {vrfs[vlan] for vlan in overlay.vlans.keys() & vrfs.keys()}
    assert proposed == {name: overlay.vrfs[name].vni for name in names if overlay.vrfs[name].vni}
    given = [parse_vlans(each["vlans"]) for each in proposal.get("tenants", {}).values()]
    assert set().union(*given) == overlay.vlans.keys()
    site.assert_changes_nothing(proposal)
    # A capture has no peer here, and may have no LLDP.
    report = site.verify()
    joined = [(a, b) for a, b in permutations(proposed, 2) if overlay.vrfs[a].imports & overlay.vrfs[b].exports]
    assert all(imported.warnings(*each) and report.errors(*each) for each in joined)
    assert report.errors() == report.errors(("of its pair", "LLDP", *(name for name, _ in joined)))


def test_a_fabric_without_vnis_gets_no_proposal(site):
    site.running("a-1", site.add_switch(uplinks=None), 1, 300, "acme")
    assert site.propose()[1].lines == ("Ironic: would import the settings of 1 port(s), for 1 node(s)",)


def test_a_run_on_some_switches_says_why_it_proposes_nothing(site, leaves):
    site.network(leaves, 300)
    proposal, report = site.propose(limit=["tor-1"])
    assert proposal == {} and any("reads every switch, and tor-2 was not" in line for line in report.lines)


@pytest.mark.parametrize("second", [20300, None])
def test_leaves_that_disagree_are_named_and_left_as_they_are(site, leaves, second):
    site.network(leaves[:1], 300)
    site.network(leaves[1:] if second else (), 300, vni=second)
    site.network(leaves, 301)
    proposal, report = site.propose()
    assert report.warnings("VLAN 300", 10300, "tor-1", second or "none", "tor-2") and proposal["vnis"][300] == "none"
    site.assert_changes_nothing(proposal)


def test_a_vlan_that_nothing_joins_is_named(site, leaves):
    site.network(leaves, 301)
    proposal, report = site.propose()
    assert report.warnings("VLAN 300", "has no VNI to join them")
    site.assert_changes_nothing(proposal)


def test_one_vni_on_two_vlans_needs_a_network(site):
    for vlan, leaf in enumerate((site.add_leaf(), site.add_leaf()), start=300):
        site.network([leaf], vlan, vni=10300)
        site.running(f"a-{vlan}", leaf, 1, vlan, "acme")
    proposal, report = site.propose()
    assert report.warnings(300, 301, 10300, "rackwire_networks")
    site.assert_changes_nothing(proposal)


def test_targets_that_follow_no_pattern(site, leaves):
    for leaf in leaves:
        site.by_hand(leaf, "vrf", "acme", 50001, "65000:7")
    site.network(leaves, 300, "acme", target="65000:42")
    proposal, report = site.propose()
    assert "route_target" not in proposal and any("follow no one pattern" in line for line in report.lines)
    assert proposal["tenants"]["acme"]["vrf"] == {"vni": 50001, "route_target": "65000:7"}
    site.assert_changes_nothing(proposal)


def test_a_vrf_that_one_of_its_leaves_lacks(site, leaves):
    site.by_hand(leaves[0], "vrf", "red", 50001)
    site.network(leaves[:1], 300, "red")
    site.network(leaves[1:], 300)
    proposal, report = site.propose()
    assert report.warnings("acme", "red", "not on tor-2") and proposal["tenants"] == {"acme": {"vlans": "300"}}
    site.assert_changes_nothing(proposal)


def test_two_tenants_whose_vrfs_share_a_target_are_named(site, leaves):
    for leaf in leaves:
        site.by_hand(leaf, "vrf", "red", 50001)
        site.by_hand(leaf, "vrf", "blue", 50002, "65000:50001")
    site.network(leaves, 300, "red")
    site.network(leaves, 311, "blue")
    site.running("g-1", leaves[0], 2, 311, "globex")
    assert site.propose()[1].warnings("acme", "globex", "65000:50001")
    site.variables["shared_vlans"] = "300,311"
    site.assert_changes_nothing(site.propose()[0])
    assert site.verify().status == 0


@pytest.mark.parametrize("lessee", ["globex", None])
def test_what_several_have_is_given_to_none(site, leaves, lessee):
    for vlan in (300, 310, 321):
        site.network(leaves, vlan, "infra" if vlan != 310 else None)
    site.running("a-3", leaves[0], 2, 310, "acme")
    site.running("g-1", leaves[1], 2, 310, lessee)
    site.running("g-2", leaves[1], 3, 321, lessee)
    proposal, report = site.propose()
    assert proposal["tenants"] == {"acme": {"vlans": "300"}} | ({lessee: {"vlans": "321"}} if lessee else {})
    assert report.warnings("VLAN 310", "acme", lessee or "no tenant") and report.warnings("acme", "infra", "VLAN 321")
    site.assert_changes_nothing(proposal | {"shared_vlans": 310})


@pytest.mark.parametrize("lessee", ["{{ 7 * 7 }}", "no", "0123", "a, b: #c", "é\nx: y"])
def test_a_lessee_stays_text(site, lessee):
    leaf = site.add_leaf()
    site.network([leaf], 300)
    site.running("a-1", leaf, 1, 300, lessee)
    proposal, report = site.propose()
    ((name, tenant),) = proposal["tenants"].items()
    assert tenant.get("lessees", [name]) == [lessee]
    assert all("!unsafe" in line for line in report.lines if "{{" in line)


def test_a_switch_that_is_no_leaf_is_named(site, leaves):
    site.network(leaves, 300)
    site.running("a-3", site.add_switch(uplinks=None), 1, 300, "acme")
    proposal, report = site.propose()
    assert report.warnings("tor-3", "rackwire_manage_vnis")
    site.host_variables["tor-3"]["manage_vnis"] = False
    site.assert_changes_nothing(proposal)


def test_the_other_switch_of_a_pair_counts_as_a_user(site):
    first, _ = site.add_leaf_pair()
    site.network([first], 300)
    site.running("a-1", first, 1, 300, "acme")
    assert site.propose()[1].warnings("VLAN 300", "none on tor-2")


def test_a_node_whose_vni_or_vrf_would_be_made_is_left_out_alone(site):
    leaf = site.add_leaf()
    site.network([leaf], 300)
    site.network([leaf], 320)
    nodes = [site.running(name, leaf, n, 290 + 10 * n, name) for n, name in enumerate(("fine", "bare", "routed"), 1)]
    site.variables |= {"vni_base": 10000, "tenants": {"routed": {"vlans": 320, "vrf": {"vni": 50001}}}}
    leaf.switch.configure(site.model.bgp_for_vrf("routed", 50001))
    report = site.run("import_switches")
    assert [bool(site.ironic.ports_of(each)[0]["extra"]) for each in nodes] == [True, False, False]
    assert report.warnings("bare", "the VNI of VLAN 310 on tor-1") and report.warnings("routed", "VRF routed on tor-1")


def test_a_vni_of_ours_that_is_about_to_go_stops_no_import(site):
    leaf = site.add_leaf()
    site.variables |= {"vni_base": 10000, "vnis": {IDLE: "none"}}
    gone = site.deployed("g-1", leaf, 2, access(310))
    site.settle()
    leaf.switch.configure(site.model.vlans(IDLE) + site.access_port(site.model.port(2), IDLE))
    site.ironic.delete(gone)
    site.network([leaf], 300)
    node = site.running("a-1", leaf, 1, 300, "acme")
    site.run("import_switches")
    assert site.ironic.ports_of(node)[0]["extra"]["switchport"] == access(300)


@pytest.mark.parametrize("limit", [(), ["tor-1"]])
def test_a_node_is_left_out_while_its_switchs_peer_would_get_its_vni(site, model, limit):
    first, second = pair = site.add_pair(IDLE, 300, evpn={}, uplinks=None)
    site.variables |= {"vni_base": 10000}
    site.network([first], 300)
    port = site.ironic.ports_of(site.running("a-1", first, 1, 300, "acme"))[0]
    assert site.run("import_switches", limit=limit).warnings("a-1", "not imported", "tor-2") and not port["extra"]
    site.network([second], 300)
    site.assert_changes_nothing({})
    assert all(300 in leaf.switch.overlay().vlans for leaf in pair)
