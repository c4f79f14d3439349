"""The record of NX-OS."""

from ...model.portnames import PortNaming
from ...switch.driver import Capability, Family
from ...switch.transport import TransportKind
from .baseline import LINE_RULES
from .checkup import NxosCheckup
from .driver import NxosDriver
from .ports import LONGEST_DESCRIPTION

NXOS = Family(
    name="NX-OS",
    network_os=("cisco.nxos.nxos", "nxos"),
    ini_drivers=("netmiko_cisco_nxos", "nxos"),
    transport=TransportKind.TERMINAL,
    naming=PortNaming(("ethernet", "port-channel"), always_numbered=True, has_slots=True),
    longest_description=LONGEST_DESCRIPTION,
    capabilities=frozenset(
        {
            Capability.TRANSLATION,
            Capability.ROUTED_TRANSLATION,
            Capability.GATEWAYS,
            Capability.PORT_MTU,
            Capability.PEER_LINK_PAIR,
            Capability.CHASSIS_ID_PER_PORT,
            Capability.ROUTED_PORTS,
        }
    ),
    driver=NxosDriver,
    checkup=NxosCheckup,
    shuts_on_the_way=True,
    gateway_protocol="HSRP",
    line_rules=LINE_RULES,
)
