"""The record of EOS."""

from ...model.portnames import PortNaming
from ...switch.driver import Capability, Family
from ...switch.transport import TransportKind
from .baseline import LINE_RULES
from .checkup import EosCheckup
from .driver import EosDriver
from .ports import LONGEST_DESCRIPTION

EOS = Family(
    name="EOS",
    network_os=("arista.eos.eos", "eos"),
    ini_drivers=("netmiko_arista_eos", "eos"),
    transport=TransportKind.TERMINAL,
    # It has no Ethernet0, and `eth5` is as good for Ethernet5 as `Et5` is.
    naming=PortNaming(("ethernet", "port-channel", "management"), whole_names="eth0", always_numbered=True),
    longest_description=LONGEST_DESCRIPTION,
    capabilities=frozenset(
        {
            Capability.TRANSLATION,
            Capability.ROUTED_TRANSLATION,
            Capability.GATEWAYS,
            Capability.TIMED_COMMIT,
            Capability.PEER_LINK_PAIR,
            Capability.ROUTED_PORTS,
        }
    ),
    driver=EosDriver,
    checkup=EosCheckup,
    shuts_on_the_way=True,
    gateway_protocol="VARP",
    line_rules=LINE_RULES,
)
