"""The requests that 20,000 ports on 400 switches cost."""

from collections import Counter

from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.directory import Directory
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.identity import Identity
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.api import Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.cables import read_cables
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.devices import DeviceKey, find_devices
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.ports import OurPort, SwitchPorts
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.update import differences, last_edit
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox.writer import Writer
from tests.harness.netbox import TOKEN

HOSTS = [f"tor-{number}" for number in range(400)]
PORTS = tuple(f"port{number}" for number in range(50))


def connected(server):
    api = Api(Access(server.url, TOKEN, None, 300))
    return api, find_devices(api, {host: DeviceKey(host) for host in HOSTS}, frozenset())


def test_their_cables_are_read_in_fewer_than_a_hundred(server, tables):
    ends = [(device, port) for device in map(tables.device, HOSTS) for port in PORTS]
    macs = {number.to_bytes(6).hex(":"): end for number, end in enumerate(ends)}
    for mac, end in macs.items():
        tables.nic(mac, end)
    cables = read_cables(*connected(server), macs)
    assert len(cables.ends) == 20_000 and len(server.asked) < 100
    assert max(len(each.path) for each in server.asked) < 4000


def test_they_are_compared_in_fewer_than_thirty_and_written_in_two_hundred(server, tables):
    tables.vlans(100)
    for number, host in enumerate(HOSTS):
        device = tables.device(host, rack={"id": number + 1})
        for port in PORTS:
            tables.interface(device, port)
    ports = SwitchPorts(tuple(OurPort(port, mode="access", untagged=100) for port in PORTS), PORTS)
    (api, devices), directory = connected(server), Directory(map(Identity, HOSTS))
    options = {"stamp": "ours", "since": last_edit(api), "is_whole": True}
    writer = Writer(api, "CHG-1")
    writer.write(differences(api, devices, dict.fromkeys(HOSTS, ports), directory, **options).edits)
    asked = Counter(each.method for each in server.asked)
    assert len(writer.made) == 20_000 and asked["GET"] < 30 and asked["PATCH"] == 200
