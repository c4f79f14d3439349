"""The OpenConfig models, as tests see them. Each snippet is also good as the content of an edit's <config>."""

import re
from xml.sax.saxutils import escape

from tests.lab.netconf import BASE
from tests.lab.profile import Profile

from . import modules
from .conformance import OpenConfigReading
from .device import AGGREGATE_TYPE, ETHERNET_HEADER, ETHERNET_TYPE, MANAGEMENT_PORT, MODELS, Device
from .switch import OpenConfigSwitch


def element(name, *content, module=None, operation=None):
    attributes = f' xmlns="{module.namespace}"' if module else ""
    if operation:
        attributes += f' xmlns:nc="{BASE}" nc:operation="{operation}"'
    return f"<{name}{attributes}>{''.join(map(str, content))}</{name}>"


def identity(name, module, value):
    return f'<{name} xmlns:{module.prefix}="{module.namespace}">{module.prefix}:{value}</{name}>'


def entry(name, key, value, *settings, others=""):
    """A list entry, whose `config` repeats its key."""
    return element(name, element(key, value), element("config", element(key, value), *settings), others)


def _in_protocol(top, module, name, *settings):
    return element(top, element("interfaces", entry("interface", "name", name, *settings)), module=module) + "\n"


class OpenConfigProfile(Profile):
    family = "openconfig"
    vendor_words = r"(?i:openconfig)|\b(Ethernet|Management|Port-Channel|po)\d|switched-vlan|trunk-vlans|aggregate-id"
    switch_class = OpenConfigSwitch
    connection = "ansible.netcommon.netconf"
    ini_driver = "netconf-openconfig"
    reading = OpenConfigReading

    port_numbers = range(1, 49)
    uplink = "Ethernet49"
    management_port = MANAGEMENT_PORT
    membership_keyword = "<aggregate-id"
    edge_keyword = "EDGE_ENABLE"
    confirming_command = None  # one RPC both commits and confirms

    def __init__(self, name, capabilities):
        super().__init__(name, capabilities)
        self.device = MODELS[name]
        if self.device.aggregate_prefix != Device.aggregate_prefix:
            self.variables["rackwire_link_aggregate_prefix"] = self.device.aggregate_prefix
        if self.device.network_instance != Device.network_instance:
            self.variables["rackwire_network_instance"] = self.device.network_instance

    def port(self, number):
        return f"Ethernet{number}"

    def channel(self, number):
        return f"{self.device.aggregate_prefix}{number}"

    def uplink_pattern(self):
        return "Ethernet49-52"

    def lldp_port_id(self, switch, name):
        return switch.lldp_port_id(name)

    def vlans(self, *ids):
        vlans = element("vlans", *(entry("vlan", "vlan-id", vlan) for vlan in ids))
        instance = element("network-instance", element("name", self.device.network_instance), vlans)
        return element("network-instances", instance, module=modules.INSTANCE) + "\n"

    def _lldp(self, enabled):
        return element("lldp", element("config", element("enabled", enabled)), module=modules.LLDP) + "\n"

    def lldp(self):
        return self._lldp("true")

    def lldp_off(self, name=None):
        return _in_protocol("lldp", modules.LLDP, name, element("enabled", "false")) if name else self._lldp("false")

    def _is_channel(self, name):
        return name.startswith(self.device.aggregate_prefix)

    def interface(self, name, *settings, others=""):
        """An interface with these leaves in its `config`, and `others` beside that."""
        kind = identity("type", modules.IF_TYPES, AGGREGATE_TYPE if self._is_channel(name) else ETHERNET_TYPE)
        interface = entry("interface", "name", name, kind, *settings, others=others)
        return element("interfaces", interface, module=modules.INTERFACES) + "\n"

    def switched_vlan(self, name, *settings, operation=None):
        vlans = element("switched-vlan", element("config", *settings, operation=operation), module=modules.VLAN)
        if self._is_channel(name):
            return self.interface(name, others=element("aggregation", vlans, module=modules.AGGREGATE))
        return self.interface(name, others=element("ethernet", vlans, module=modules.ETHERNET))

    def ethernet(self, name, *settings):
        return self.interface(name, others=element("ethernet", element("config", *settings), module=modules.ETHERNET))

    def member(self, name, channel):
        return self.ethernet(name, element("aggregate-id", channel, module=modules.AGGREGATE))

    def access_port(self, name, vlan):
        settings = element("interface-mode", "ACCESS"), element("access-vlan", vlan)
        return self.switched_vlan(name, *settings, operation="replace")

    def trunk_port(self, name, native, *tagged):
        settings = [element("interface-mode", "TRUNK")]
        if native:
            settings += [element("native-vlan", native), element("trunk-vlans", native)]
        settings += [element("trunk-vlans", vlan) for vlan in tagged]
        return self.switched_vlan(name, *settings, operation="replace")

    def lacp_channel(self, number, members, native, *tagged):
        name = self.channel(number)
        lag = element("aggregation", element("config", element("lag-type", "LACP")), module=modules.AGGREGATE)
        config = self.interface(name, others=lag) + self.trunk_port(name, native, *tagged)
        config += _in_protocol("lacp", modules.LACP, name, element("lacp-mode", "ACTIVE"))
        return config + "".join(self.member(member, name) for member in members)

    def routed_port(self, name):
        number = int("".join(filter(str.isdigit, name)))
        ip = f"198.{19 if self._is_channel(name) else 18}.{number % 256}.1"
        addresses = element("addresses", entry("address", "ip", ip, element("prefix-length", 30)))
        subinterface = entry("subinterface", "index", 0, others=element("ipv4", addresses, module=modules.IP))
        unswitched = self.switched_vlan(name, operation="remove")
        return unswitched + self.interface(name, others=element("subinterfaces", subinterface))

    def unreleasable(self, name):
        return self.interface(name, others=element("subinterfaces", entry("subinterface", "index", 311)))

    def shut(self, name):
        return self.interface(name, element("enabled", "false"))

    def unshut(self, name):
        return self.interface(name, element("enabled", "true"))

    def described(self, name, text):
        return self.interface(name, element("description", escape(text)))

    def add_vlan(self, name, vlan):
        return self.switched_vlan(name, element("trunk-vlans", vlan))

    def remove_vlan(self, name, vlan):
        """The VLAN must be a value of its own, and not part of a range."""
        return self.switched_vlan(name, element("trunk-vlans", vlan, operation="delete"))

    def edge(self, name):
        return _in_protocol("stp", modules.STP, name, identity("edge-port", modules.STP_TYPES, "EDGE_ENABLE"))

    def not_edge(self, name):
        return _in_protocol("stp", modules.STP, name, element("edge-port", operation="remove"))

    def dormant_setting(self, name, vlan):
        # The model's `when` conditions allow no VLAN setting of the other mode.
        return self.unmodelled_setting(name)

    def unmodelled_setting(self, name):
        return self.interface(name, others=element("hold-time", element("config", element("up", 10))))

    def filtered_channel(self, name, secret):
        """The standard models have no secret on an interface."""
        return self.unmodelled_setting(name), ["hold-time/up"]

    def unmodelled_settings(self, name):
        manual = element("auto-negotiate", "false")
        config = self.ethernet(name, manual, element("port-speed", "SPEED_10GB"))
        return config + self.unmodelled_setting(name), [manual, "SPEED_10GB", element("up", 10)]

    def mtu(self, name, size):
        return self.interface(name, element("mtu", size + ETHERNET_HEADER))

    def native_vlan(self, name, vlan):
        return self.switched_vlan(name, element("native-vlan", vlan))

    def keep_from_bundling(self, switch, name):
        switch.lacp_silent.add(name)

    def shows(self, config, line):
        """A diff has an interface's name, and then each leaf's name with its values."""
        name, _, values = line.strip().replace("interface ", "name: ", 1).partition(": ")
        leaves = re.findall(rf"<{name}(?: [^>]*)?>(?:[\w-]+:(?=[A-Z]))?([^<]*)<", config)
        return set(values.split(", ")) <= set(leaves)

    def settings_in(self, commands):
        """Each leaf that the edits set, with its value, apart from those that only say which interface is meant."""
        leaves = re.findall(r"<([\w-]+)(?: [^>]*)?(?:/>|>([^<]+)<)", "".join(commands))
        return [f"{name} {value}" for name, value in leaves if name not in ("name", "type")]

    def only_reads(self, entry):
        return entry.startswith("<get")


_SHARED = {"port_mtu", "any_mtu", "lock", "prunable_native_vlan"}
PROFILES = (
    OpenConfigProfile("openconfig", _SHARED | {"timed_commit", "timer", "timer_ends_with_session"}),
    OpenConfigProfile("openconfig-running", _SHARED | {"line_by_line"}),
)
