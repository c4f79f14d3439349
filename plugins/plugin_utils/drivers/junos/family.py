"""The record of Junos."""

from ...model.portnames import PortNaming
from ...switch.driver import Capability, Family
from ...switch.transport import TransportKind
from .baseline import LINE_RULES
from .checkup import JunosCheckup
from .driver import JunosDriver

JUNOS = Family(
    name="Junos",
    network_os=("juniper.device.junos", "junipernetworks.junos.junos", "junos"),
    ncclient_handler="junos",
    ini_drivers=("netmiko_juniper", "juniper_junos", "junos"),
    ini_devices={"netconf_openconfig": ("junos",)},
    transport=TransportKind.NETCONF,
    # By default its LLDP sends a port's SNMP index.
    naming=PortNaming(
        ("fe-", "ge-", "mge-", "xe-", "xle-", "et-", "fte-", "ae"), aliases="[0-9]+", always_numbered=True
    ),
    longest_description=200,
    capabilities=frozenset(
        {
            Capability.TRANSLATION,
            Capability.ROUTED_TRANSLATION,
            Capability.GATEWAYS,
            Capability.PORT_MTU,
            Capability.TIMED_COMMIT,
            Capability.EVPN_PAIR,
            Capability.ROUTED_PORTS,
        }
    ),
    driver=JunosDriver,
    checkup=JunosCheckup,
    line_rules=LINE_RULES,
)
