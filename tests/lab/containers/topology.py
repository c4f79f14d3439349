"""Builds a scenario's lab: Ironic, switches, hosts, and the cables between them."""

import json
import os
import shlex
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import ClassVar

from tests.lab.containers import image
from tests.lab.containers.podman import Container, podman, scratch
from tests.lab.containers.shell import run
from tests.lab.ironic import Ironic, daemon, running_ironic, wait_until
from tests.lab.profile import Profile

PATIENCE = 300  # seconds; only a failure takes that long
_MANAGEMENT = "management"


@dataclass(frozen=True)
class Switch(Container):
    model: Profile
    number: int
    data_plane: ClassVar = "tests.lab.containers.dataplane"

    @property
    def address(self):
        return f"192.0.2.{10 + self.number}"

    @property
    def management_mac(self):
        return f"02:1b:54:aa:00:{self.number:02x}"

    @property
    def chassis_id(self):
        return self.management_mac

    @property
    def variables(self):
        return {**self.model.host_variables(22, self.address), "rackwire_switch_id": self.chassis_id}

    def boot(self, config):
        arguments = (self.name, self.model.name, self.chassis_id, config)
        self.spawn("python3", "-B", "-m", self.data_plane, *arguments)

    def is_ready(self):
        return self.succeeds("test -e /run/ready")


@dataclass(frozen=True)
class Bridge(Switch):
    """For a model that is not simulated: a real Open vSwitch behind a real sshd, with none of the lab's code."""

    @property
    def bridge(self):
        return self.model.management_port

    @property
    def chassis_id(self):
        """The MAC that Open vSwitch chose for it."""
        return self.json(f"ip -json link show {self.bridge}")[0]["address"]

    @property
    def datapath_id(self):
        return self.json(f"ovs-vsctl get Bridge {self.bridge} datapath_id")

    @property
    def variables(self):
        """Without the bridge's name, so that it has to be found by its MAC."""
        identity = {"rackwire_driver": self.model.family, "rackwire_switch_id": self.chassis_id}
        return {"ansible_host": self.address, **root_login(), **identity}

    def boot(self, config):
        """Each cable is a port. Each line of `config` is the arguments of ovs-vsctl."""
        start_openvswitch(self)
        steps = [f"add-br {self.bridge}", f"set Bridge {self.bridge} datapath_type=netdev"]
        for device in (link["ifname"] for link in self.json("ip -json link") if "ifalias" in link):
            self.run(f"sysctl net.ipv6.conf.{device}.disable_ipv6=1")
            steps.append(f"add-port {self.bridge} {device}")
        words = [word for line in (*steps, *config.splitlines()) for word in ("--", *shlex.split(line))]
        self.run(shlex.join(["ovs-vsctl", *words]))
        _serve_ssh(self)

    def is_ready(self):
        return bool(self.run("ss --no-header --listening --tcp sport = 22"))


def start_openvswitch(container):
    container.run("cd /lab; python3 -B -m tests.lab.containers.openvswitch")


def root_login():
    return {
        "ansible_user": "root",
        "ansible_ssh_private_key_file": str(scratch() / "key"),
        "ansible_ssh_common_args": "-o UserKnownHostsFile=/dev/null",
    }


def _serve_ssh(host):
    key = (scratch() / "key.pub").read_text()
    host.run("mkdir -p /run/sshd /root/.ssh; cat >/root/.ssh/authorized_keys", input=key)
    host.spawn("/usr/sbin/sshd", "-D", "-e", "-o", "UsePAM=no")


def ironic():
    """The running lab's."""
    return Ironic(os.environ["RACKWIRE_LAB_IRONIC"], scratch() / "ironic/ironic.db", {})


class Lab(ExitStack):
    def __init__(self):
        super().__init__()
        self._numbers = count(1)
        self._switches = {}

    def start_ironic(self):
        port = int(os.environ["RACKWIRE_LAB_IRONIC"].rpartition(":")[2])
        return self.enter_context(running_ironic(scratch() / "ironic", port=port))

    @cached_property
    def _image(self):
        """Also makes what every container needs."""
        if [link["ifname"] for link in json.loads(run("ip", "-json", "link")) if "UP" in link["flags"]] != ["lo"]:
            sys.exit("The lab needs a network namespace of its own. Start it with `make molecule`.")
        run("ip", "link", "add", _MANAGEMENT, "up", "address", "02:00:00:00:00:01", "type", "bridge")
        run("ip", "address", "add", "192.0.2.1/24", "dev", _MANAGEMENT)
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", scratch() / "key")
        self.callback(podman, "rm", "--all", "--force", "--time", "0")
        return image.build()

    def host(self, container, *, router=False):
        container.start(self._image, router=router)

    def switch(self, switch, config=""):
        """It starts at `power_on`, when it has its cables."""
        self.host(switch, router=switch.model.is_simulated)
        self.manage(switch, f"switch{switch.number}", switch.address, switch.management_mac)
        self._switches[switch] = config

    def manage(self, host, outside, address, mac=None):
        """Give it a NIC on the controller's network. `outside` names the cable's end there."""
        self.wire(host, _MANAGEMENT, None, outside, mac)
        run("ip", "link", "set", outside, "master", _MANAGEMENT)
        host.run(f"ip address add {address}/24 dev {_MANAGEMENT}")

    def wire(self, one, one_name, other, other_name, mac=None):
        """A veth pair. An end at None is the controller's."""
        ends = [(one, one_name), (other, other_name)]
        near, far = (["name", name, *(["netns", end.pid] if end else [])] for end, name in ends)
        run("ip", "link", "add", *near, *(["address", mac] if mac else []), "type", "veth", "peer", *far)
        for end, name in ends:
            # Open vSwitch in user space passes on a checksum that was left to the hardware, and TCP then fails.
            script = f"ethtool -K {name} tx off; ip link set {name} up"
            end.run(script) if end else run("bash", "-ec", script)

    def cable(self, host, nic, switch, port, mac=None):
        device = f"port{next(self._numbers)}" if switch.model.is_simulated else port
        self.wire(host, nic, switch, device, mac)
        switch.run(f"ip link set {device} alias {port}")

    def guest(self, guest, cables):
        """`cables` maps each tap device to its NIC's MAC, its switch and its port."""
        taps = {guest.name: "52:54:00:ff:ff:01"} | {tap: mac for tap, (mac, _, _) in cables.items()}
        log = scratch() / f"logs/{guest.name}.log"
        command = guest.boot_command(self._image, taps)
        self.enter_context(daemon(command, log, env=os.environ | {"TMPDIR": str(scratch())}))
        # The monitor answers only once the tap devices exist.
        wait_until((scratch() / f"{guest.name}.qmp").exists, "QEMU's monitor", PATIENCE)
        guest.set_link(guest.name, up=True)
        run("ip", "link", "set", guest.name, "master", _MANAGEMENT, "up")
        for tap, (_, switch, port) in cables.items():
            run("ip", "link", "set", tap, "netns", switch.pid)
            switch.run(f"ip link set {tap} alias {port}")

    def power_on(self):
        for switch, config in self._switches.items():
            switch.boot(config)
        for switch in self._switches:
            wait_until(switch.is_ready, f"{switch.name} to start", PATIENCE)

    def serve_ssh(self, host):
        _serve_ssh(host)

    def inventory(self, switches):
        """The part of the inventory that only the lab knows. `switches` maps each to more variables."""
        hosts = {switch.name: switch.variables | more for switch, more in switches.items()}
        document = {"switches": {"hosts": hosts}, "nodes": {"vars": root_login()}}
        (scratch() / "inventory/lab.json").write_text(json.dumps(document))


def inspect(host):
    """Each NIC's port for Ironic, from what the switch says over LLDP, as inspection would find it."""
    links = {link["ifname"]: link["address"] for link in host.json("ip -json link") if link["ifname"] != "lo"}

    def heard():
        found = host.json("lldpcli -f json0 show neighbors || echo '{\"lldp\": [{}]}'")["lldp"][0].get("interface", [])
        named = [each for each in found if each["port"][0]["id"][0]["type"] == "local"]
        return named if len(named) == len(links) else None

    return {
        each["name"]: {
            "switch_id": each["chassis"][0]["id"][0]["value"],
            "port_id": each["port"][0]["id"][0]["value"],
            "address": links[each["name"]],
        }
        for each in wait_until(heard, f"{host.name} to hear its switches", PATIENCE)
    }
