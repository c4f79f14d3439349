"""The record of community SONiC."""

from ...model.portnames import PortNaming
from ...switch.driver import Capability, Family
from ...switch.transport import TransportKind
from .checkup import SonicCheckup
from .driver import SonicDriver
from .ports import LONGEST_DESCRIPTION

SONIC = Family(
    name="SONiC",
    network_os=(),
    driver_name="sonic",
    ini_drivers=("netmiko_sonic", "sonic"),
    transport=TransportKind.SHELL,
    # LLDP sends a port's alias, which each platform spells in its own way: etp5, Eth1/5, fortyGigE0/16.
    naming=PortNaming(
        ("ethernet", "portchannel"),
        aliases="(?i)(?!(ethernet|po|portchannel) ?[0-9]+$|eth0$).+",
        always_numbered=True,
        counts_lanes=True,
    ),
    longest_description=LONGEST_DESCRIPTION,
    capabilities=frozenset(
        {
            Capability.GATEWAYS,
            Capability.PORT_MTU,
            Capability.ROUTED_PORTS,
            Capability.PEER_LINK_PAIR,
            Capability.PAIRS_BY_NAME,
        }
    ),
    driver=SonicDriver,
    checkup=SonicCheckup,
    gateway_protocol="no protocol",
)
