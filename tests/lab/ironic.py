"""A real Ironic on SQLite, with fake hardware, on loopback."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import time
from configparser import ConfigParser
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import requests

BIN = Path(__file__).parents[2] / ".venv/ironic/bin"
_START_SECONDS = 180


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)
    return result


def write_config(path, *layers):
    config = ConfigParser(interpolation=None)
    for layer in layers:
        config.read_dict(layer)
    with path.open("w") as file:
        config.write(file)
    return path


@contextmanager
def daemon(command, log, **options):
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        # Its own process group, so that its workers end too. There is nothing worth a graceful stop.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _base_config(directory, port):
    fakes = ("boot", "deploy", "management", "power", "inspect", "rescue")
    return {
        "DEFAULT": {
            "host": "localhost",
            "my_ip": "127.0.0.1",
            "auth_strategy": "noauth",
            "rpc_transport": "none",
            "state_path": directory,
            "enabled_hardware_types": "fake-hardware",
            "enabled_network_interfaces": "noop",
            "enabled_vendor_interfaces": "no-vendor",
            **{f"enabled_{kind}_interfaces": "fake" for kind in fakes},
        },
        "api": {"host_ip": "127.0.0.1", "port": port, "api_workers": 1},
        # Either periodic task would hold a node at any moment, and a run leaves such a node alone.
        "conductor": {"sync_power_state_interval": 0, "sync_local_state_interval": 0, "automated_clean": False},
        "database": {"connection": f"sqlite:///{directory}/ironic.db", "sqlite_synchronous": False},
        "dhcp": {"dhcp_provider": "none"},
    }


@contextmanager
def running_ironic(directory, config=None, *, port=None, scheme="http", **client_options):
    """`config` overlays ironic.conf, by section. `client_options` are attributes of our requests session."""
    directory.mkdir(parents=True, exist_ok=True)
    port = port or free_port()
    path = write_config(directory / "ironic.conf", _base_config(directory, port), config or {})
    subprocess.run([BIN / "ironic-dbsync", "--config-file", path, "create_schema"], check=True, capture_output=True)
    log = directory / "ironic.log"
    with daemon([BIN / "ironic", "--config-file", path], log) as process:
        ironic = Ironic(f"{scheme}://127.0.0.1:{port}", directory / "ironic.db", client_options, process.pid)

        def is_up():
            assert process.poll() is None, log.read_text()
            with suppress(requests.RequestException):
                return ironic.call("GET", "drivers")["drivers"]

        wait_until(is_up, "Ironic to start", _START_SECONDS)
        yield ironic


class Ironic:
    def __init__(self, url, database, client_options, process_group=None):
        self.url = url
        self._process_group = process_group
        self._database = database
        self._macs = count(1)
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["X-OpenStack-Ironic-API-Version"] = "latest"
        vars(self._session).update(client_options)

    def call(self, method, path, body=None):
        def answered():
            response = self._session.request(method, f"{self.url}/v1/{path}", json=body, timeout=120)
            return [] if response.status_code == 409 and "locked" in response.text else [response]

        (response,) = wait_until(answered, f"the conductor to let go for {method} {path}")
        if not response.ok:
            raise requests.HTTPError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json() if response.content else None

    def add_node(self, name, **fields):
        return self.call("POST", "nodes", {"name": name, "driver": "fake-hardware", **fields})

    def add_port(self, node, switch_id, port_id, switchport=None, **fields):
        number = next(self._macs)
        port = {
            "node_uuid": node["uuid"],
            "address": f"52:54:00:00:{number >> 8:02x}:{number & 255:02x}",
            "local_link_connection": {"switch_id": switch_id, "port_id": port_id},
            "extra": {"switchport": switchport} if switchport else {},
        }
        return self.call("POST", "ports", port | fields)

    def add_bond(self, node, links, portchannel=None, **fields):
        """`links` are (switch ID, port ID) pairs."""
        extra = {"portchannel": portchannel} if portchannel else {}
        group = {"node_uuid": node["uuid"], "name": f"{node['name']}-bond0", "mode": "802.3ad", "extra": extra}
        group = self.call("POST", "portgroups", group | fields)
        for switch_id, port_id in links:
            self.add_port(node, switch_id, port_id, portgroup_uuid=group["uuid"])
        return group

    def patch(self, path, changes):
        """`changes` maps a JSON pointer to its new value, or to None to remove it."""
        steps = [
            {"op": "remove", "path": pointer} if value is None else {"op": "add", "path": pointer, "value": value}
            for pointer, value in changes.items()
        ]
        return self.call("PATCH", path, steps)

    def node(self, name):
        return self.call("GET", f"nodes/{name}")

    def wait_for(self, name, *states, seconds=60):
        def settled():
            node = self.node(name)
            return node["provision_state"] in states and not node["reservation"] and node

        return wait_until(settled, f"{name} to be {' or '.join(states)}", seconds)

    def provision(self, name, *verbs, **arguments):
        """Through the real state machine."""
        ends = {"manage": "manageable", "provide": "available", "deleted": "available"}
        for verb in verbs:
            self.call("PUT", f"nodes/{name}/states/provision", {"target": verb, **arguments})
            self.wait_for(name, ends.get(verb, "active"))

    def force_state(self, name, state, target=None, **internal_info):
        """In the database: fake hardware passes through the waiting states too fast to be seen in them.

        A real transition also has a `target` state, and only then does Ironic refuse to edit the node.
        """
        self._execute(
            "UPDATE nodes SET provision_state = ?, provision_updated_at = datetime('now'), driver_internal_info = ?, "
            "target_provision_state = ? WHERE name = ?",
            (state, json.dumps(internal_info), target, name),
        )

    def record_inspection(self, name, heard):
        """As inspection with the LLDP hooks leaves it. `heard` maps a MAC to its (switch ID, port ID)."""
        nics = [{"name": f"eno{number}", "mac_address": mac} for number, mac in enumerate(heard)]
        keys = ("switch_chassis_id", "switch_port_id")
        lldp = {nic["name"]: dict(zip(keys, heard[nic["mac_address"]], strict=True)) for nic in nics}
        self._execute(
            "INSERT INTO node_inventory (version, inventory_data, plugin_data, node_id) "
            "SELECT '1.0', ?, ?, id FROM nodes WHERE name = ?",
            (json.dumps({"interfaces": nics}), json.dumps({"parsed_lldp": lldp}), name),
        )

    @contextmanager
    def frozen(self):
        """It takes requests meanwhile, and answers them afterwards."""
        os.killpg(self._process_group, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self._process_group, signal.SIGCONT)

    def clear(self):
        for table in ("ports", "portgroups", "node_traits", "node_history", "node_inventory", "nodes"):
            self._execute(f"DELETE FROM {table}")

    def _execute(self, statement, parameters=()):
        with closing(sqlite3.connect(self._database, timeout=30)) as database, database:
            database.execute(statement, parameters)
