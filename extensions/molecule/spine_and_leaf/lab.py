"""A Linux router as the spine, three leaves with a node each, and an outsider.

The controller reaches the nodes through the spine and the leaves' gateways, so a bad change really cuts one off.
Leaf N has 172.16.N.0/24 (ctlplane), and 172.19.N.0/24 with fd00:19:N::/64 (internal_api).
"""

import json

from tests.lab.containers.podman import Container, scratch
from tests.lab.containers.probes import playbook
from tests.lab.containers.shell import run
from tests.lab.containers.topology import PATIENCE, Switch, inspect, ironic
from tests.lab.ironic import wait_until
from tests.lab.models import MODELS

SPINE, OUTSIDER = Container("spine"), Container("outsider")
_MODELS = (MODELS["ios-xe"], MODELS["junos-els"], MODELS["ios-15"])
LEAVES = {n: Switch(f"leaf-{n}", model, n) for n, model in enumerate(_MODELS, 1)}
NODES = {n: Container(f"compute-{n}") for n in LEAVES}
CTLPLANE_NIC, API_NIC = "ens3f1", "ens3f0"  # not in the order of their MACs
DHCP_SERVER = "10.0.0.1"


def networks(leaves, *, isolated=True, **ctlplane):
    def subnet(name, leaf, vlan, prefix, length):
        cidr = f"{prefix}0/{length}"
        pool = {"start": f"{prefix}10", "end": f"{prefix}99"}
        place = {"name": f"{name}_{leaf}", "segment": f"leaf{leaf}", "vlan": vlan}
        return place | {"cidr": cidr, "gateway_ip": f"{prefix}1", "allocation_pools": [pool]}

    control = [subnet("ctlplane", n, 10, f"172.16.{n}.", 24) for n in leaves]
    for n, each in zip(leaves, control, strict=True):
        each.update({key: value(n) for key, value in ctlplane.items()})
    api = [subnet("api", n, 20, f"172.19.{n}.", 24) for n in leaves]
    api += [subnet("api6", n, 20, f"fd00:19:{n}::", 64) for n in leaves]
    return [
        {"name": "ctlplane", "dhcp_relay": [DHCP_SERVER], "subnets": control},
        {"name": "internal_api", "isolated": isolated, "subnets": api},
    ]


def describe(leaves):
    """Put these leaves in the inventory."""
    hosts = {LEAVES[n].name: LEAVES[n].variables | {"rackwire_segment": f"leaf{n}"} for n in leaves}
    inventory = {"all": {"vars": {"rackwire_networks": networks(leaves)}}, "switches": {"hosts": hosts}}
    # Sources are read by name, and ironic.yml needs the networks.
    (scratch() / "inventory/design.json").write_text(json.dumps(inventory))


def addresses(leaf, network):
    return ironic().node(NODES[leaf].name)["extra"]["rackwire"]["addresses"][network]


def enrol(leaf):
    api = ironic()
    node = api.add_node(NODES[leaf].name)
    for nic, port in inspect(NODES[leaf]).items():
        api.add_port(node, **port, pxe_enabled=nic == CTLPLANE_NIC)
    api.provision(node["name"], "manage", "provide")


def begin_deploy(leaf):
    """It must have its addresses by now, since Ironic takes no edit of a node that is being deployed."""
    ironic().force_state(NODES[leaf].name, "wait call-back")


def serve_dhcp(**variables):
    """Start the spine's dnsmasq on the file that `render` writes now."""
    playbook("render", rackwire_output_dir=str(scratch() / "logs/rendered"), **variables)
    SPINE.run("pkill --exact dnsmasq || true; rm -f /run/dnsmasq.pid /run/leases")
    wait_until(lambda: not SPINE.succeeds("pgrep --runstates S,R --exact dnsmasq"), "dnsmasq to stop", PATIENCE)
    # It would serve internal_api too, if that were relayed.
    others = [f"--dhcp-range=172.19.{n}.200,172.19.{n}.220,255.255.255.0" for n in LEAVES]
    options = ["--no-daemon", "--port=0", "--no-ping", "--dhcp-leasefile=/run/leases", *others]
    SPINE.spawn("dnsmasq", "--conf-file=/lab/logs/rendered/dhcp/dnsmasq.conf", *options)
    wait_until(lambda: SPINE.succeeds("ss --udp --listening --numeric | grep :67"), "dnsmasq to listen", PATIENCE)


def deploy(leaf):
    node = NODES[leaf]
    node.run(f"dhclient -1 -pf /run/dhclient-{CTLPLANE_NIC}.pid {CTLPLANE_NIC} &>/lab/logs/{node.name}-dhcp.log")
    ironic().force_state(node.name, "available")
    ironic().provision(node.name, "active")


def _mac(leaf, number):
    return f"52:54:00:00:{leaf:02x}:{number:02x}"


def _uplink(lab, host, number):
    """Routing between the leaves is the user's to set up, and here it is static."""
    lab.wire(host, "spine", SPINE, f"link{number}")
    SPINE.run(
        f"ip address add 10.0.{number}.1/30 dev link{number}; ip address add fd00:{number}::1/64 dev link{number}"
    )
    script = f"ip address add 10.0.{number}.2/30 dev spine; ip address add fd00:{number}::2/64 dev spine"
    if host:
        host.run(f"{script}; ip route add default via 10.0.{number}.1; ip route add default via fd00:{number}::1")
    else:
        run("bash", "-ec", f"{script}; ip route add 172.16.0.0/16 via 10.0.{number}.1")


def build(lab):
    lab.host(SPINE, router=True)
    lab.host(OUTSIDER)
    _uplink(lab, None, 0)
    _uplink(lab, OUTSIDER, 9)
    for n, leaf in LEAVES.items():
        lab.switch(leaf, leaf.model.routing())
        _uplink(lab, leaf, n)
        SPINE.run(f"for net in 172.16.{n}.0/24 172.19.{n}.0/24; do ip route add $net via 10.0.{n}.2; done")
        SPINE.run(f"ip route add fd00:19:{n}::/64 via fd00:{n}::2")
        lab.host(NODES[n])
        for number, nic in enumerate((CTLPLANE_NIC, API_NIC), 1):
            lab.cable(NODES[n], nic, leaf, leaf.model.port(number), _mac(n, number))
        NODES[n].spawn("lldpd", "-d")
        lab.serve_ssh(NODES[n])
    lab.power_on()
    lab.start_ironic()
    lab.inventory({})
    describe((1, 2))
    enrol(1)
    enrol(2)


if __name__ == "__main__":
    begin_deploy(1)
    begin_deploy(2)
    playbook("apply_switches")
    serve_dhcp()
    deploy(1)
    deploy(2)
