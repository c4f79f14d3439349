"""NetBox for a run: its variables, which no other job reads, and its cables."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, error
from ..intent.directory import Directory
from ..model.fleet import Node
from ..netbox.access import read_access
from ..netbox.answers import understanding
from ..netbox.api import Api
from ..netbox.cables import NetBoxCables, read_cables
from ..netbox.devices import DeviceKey, Devices, find_devices, parse_device_key
from .apply import read_ironic
from .briefing import Briefing
from .fabric import inventory_directory
from .inventory import Inventory, variable

_TOKEN = "rackwire_netbox_token"


def uses_netbox(inventory: Inventory) -> bool:
    return variable(inventory, "netbox_url").is_set("netbox_url")


def connect(inventory: Inventory) -> Api:
    """Raises Refusal or Invalid."""
    values = inventory.variables(names=["rackwire_netbox_url", "rackwire_netbox_ca_cert", "rackwire_netbox_timeout"])
    try:
        values |= inventory.variables(names=[_TOKEN])
    except Invalid:
        # Ansible's reason may quote the value.
        hint = "Check its template, and the vault's password."
        raise Invalid([error(Code.INVALID_VARIABLE, None, f"{_TOKEN} cannot be read", hint)]) from None
    return Api(read_access(values))


def devices_of(inventory: Inventory, api: Api, directory: Directory) -> Devices:
    keys: dict[str, DeviceKey] = {}
    problems: list[Problem] = []
    for host in directory.switches:
        variables = variable(inventory, "netbox_device", host)
        keys[host] = variables.get("netbox_device", parse_device_key, DeviceKey(host))
        problems += (each.prefixed(host) for each in variables.problems)
    if problems:
        raise Invalid(problems)
    may_stack = frozenset(host for host, each in directory.switches.items() if not each.traits.has_peer_link)
    return find_devices(api, keys, may_stack)


def netbox_cables(
    inventory: Inventory, directory: Directory, nodes: Iterable[Node], *, only_missing: bool = False
) -> tuple[NetBoxCables | None, tuple[Problem, ...]]:
    """None without NetBox. If it fails, that is an error beside whatever the run can do without it."""
    ports = (port for node in nodes for port in node.ports)
    macs = {port.address for port in ports if not (only_missing and port.record["local_link_connection"])}
    try:
        return _cables(inventory, directory, macs), ()
    except Refusal as refusal:
        return None, (refusal.problem(),)
    except Invalid as invalid:
        return None, invalid.problems


def read_for_filling(inventory: Inventory) -> Briefing:
    """A run for some nodes must also read the switches that only NetBox cables them to."""
    briefing = read_ironic(inventory)
    if not (search := briefing.search):
        return briefing
    macs, cables = {mac for node in search.nodes.values() if node.lacks_a_link for mac in node.macs}, None
    # The step that fills the links asks again, and says what is wrong.
    with suppress(Refusal, Invalid):
        cables = _cables(inventory, inventory_directory(inventory), macs) if macs else None
    hosts = {end.host for end in cables.ends.values()} if cables else set()
    own = (*search.own, *(host for host in search.others if host in hosts))
    others = tuple(host for host in search.others if host not in hosts)
    return replace(briefing, search=replace(search, own=own, others=others) if others else None)


def _cables(inventory: Inventory, directory: Directory, macs: Collection[str]) -> NetBoxCables | None:
    if not uses_netbox(inventory):
        return None
    api = connect(inventory)
    with understanding(api.name):
        return read_cables(api, devices_of(inventory, api, directory), macs)
