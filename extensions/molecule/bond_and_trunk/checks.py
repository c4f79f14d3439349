from extensions.molecule.bond_and_trunk.lab import CABLES, NODE, PEERS, SWITCH, peer
from tests.lab.containers.probes import pinging, playbook, reachable, reaches, words
from tests.lab.containers.topology import PATIENCE, ironic
from tests.lab.ironic import wait_until


def address(network):
    return ironic().node(NODE.name)["extra"]["rackwire"]["addresses"][network][0]


def links():
    return {link["ifname"]: link for link in NODE.json("ip -json -details link")}


def bundled():
    """How many links the switch has in the port-channel."""
    return SWITCH.run("ovs-appctl bond/show").count("may_enable: true")


def wait_for_lacp():
    wait_until(lambda: bundled() == 2, "LACP to bundle both links", PATIENCE)


def test_lacp_comes_up_against_the_port_channel():
    wait_for_lacp()
    assert "lacp_status: negotiated" in SWITCH.run("ovs-appctl bond/show")
    bond = links()["bond0"]["linkinfo"]["info_data"]
    assert (bond["mode"], bond["ad_info"]["num_ports"]) == ("802.3ad", 2)
    assert bond["ad_info"]["partner_mac"] != "00:00:00:00:00:00"


def test_the_provider_in_use_was_kept():
    assert NODE.json("cat /var/lib/rackwire/applied.json")["provider"] == "ifcfg"


def test_a_nic_that_had_no_file_gave_up_its_address_to_join_the_bond():
    assert not NODE.run("ip -4 address show dev eth2")


def test_the_trunk_carries_its_networks_and_no_other():
    assert "bond0.200" not in links()
    NODE.run("ip link add mine link bond0 up type vlan id 400; ip address add 172.20.4.9/24 dev mine")
    assert reaches(NODE, PEERS[100])
    assert reaches(NODE, PEERS[200])
    assert NODE.json(f"ip -json route get {PEERS[200]}")[0]["dev"] == "vlan200"
    assert not reachable(NODE, [PEERS[300], PEERS[400]])


def test_a_subport_is_added_and_removed_live():
    with pinging(peer(200), address("storage")) as echoes:
        assert "db-01: changed its network (applies live)" in words(playbook("site", subports=["storage", "backup"]))
        assert reaches(NODE, PEERS[300])
        assert "db-01: changed its network (applies live)" in words(playbook("site", rackwire_allow_loss="db-01"))
    assert echoes.answered > 20
    assert echoes.lost == 0
    assert links().keys() & {"vlan300", "mine"} == {"mine"}
    assert not NODE.succeeds("ls /etc/sysconfig/network-scripts | grep vlan300")
    # The switch has dropped it too.
    NODE.run("ip link add probe link bond0 up type vlan id 300; ip address add 172.20.3.9/24 dev probe")
    assert not reachable(NODE, [PEERS[300]])


def test_traffic_survives_either_link_going_down_but_not_both():
    def plug(cable, *, up):
        NODE.set_link(cable, up=up)
        SWITCH.run(f"ip link set {cable} {'up' if up else 'down'}")

    for cable in CABLES:
        plug(cable, up=False)
        wait_until(lambda: bundled() == 1, "the switch to notice", PATIENCE)
        assert reaches(peer(100), address("native"))
        assert reaches(peer(200), address("storage"))
        plug(cable, up=True)
        wait_for_lacp()
    for cable in CABLES:
        plug(cable, up=False)
    assert not reachable(peer(200), [address("storage")])
    for cable in CABLES:
        plug(cable, up=True)


def test_a_new_bond_option_restarts_the_bond_only_when_allowed():
    api = ironic()
    api.patch(f"portgroups/{NODE.name}-bond0", {"/properties/xmit_hash_policy": "layer3+4"})
    assert "db-01: the change would restart eth1, eth2, bond0, vlan200" in words(playbook("apply_nodes", fails=True))
    assert links()["bond0"]["linkinfo"]["info_data"]["xmit_hash_policy"] == "layer2"
    playbook("apply_nodes", rackwire_allow_restart="true")
    assert links()["bond0"]["linkinfo"]["info_data"]["xmit_hash_policy"] == "layer3+4"
    assert reaches(peer(200), address("storage"))
    assert "172.20.4.9" in NODE.run("ip address show mine")


def test_a_restart_that_fails_is_undone():
    files = NODE.run("grep -r . /etc/sysconfig/network-scripts /etc/os-net-config | sort")
    ironic().patch(f"portgroups/{NODE.name}-bond0", {"/properties/lacp_rate": "never"})
    run = playbook("apply_nodes", fails=True, rackwire_allow_restart=True)
    assert "db-01: `ifup bond0` failed" in words(run)
    assert "it restored its previous configuration" in words(run)
    assert NODE.run("grep -r . /etc/sysconfig/network-scripts /etc/os-net-config | sort") == files
    assert reaches(peer(100), address("native"))
    assert reaches(peer(200), address("storage"))
