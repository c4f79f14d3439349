"""The record of IOS and IOS-XE."""

from ...model.portnames import PortNaming
from ...switch.driver import Capability, Family
from ...switch.transport import TransportKind
from .baseline import LINE_RULES
from .checkup import IosCheckup
from .driver import IosDriver
from .ports import LONGEST_DESCRIPTION

_KINDS = (
    *("ethernet", "fastethernet", "gigabitethernet", "twogigabitethernet", "fivegigabitethernet", "tengigabitethernet"),
    *("twentyfivegige", "fortygigabitethernet", "fiftygige", "hundredgige", "twohundredgige", "fourhundredgige"),
    "port-channel",
)

IOS = Family(
    name="IOS",
    network_os=("cisco.ios.ios", "ios"),
    ini_drivers=("netmiko_cisco_ios", "cisco_xe", "cisco_ios_xe", "cisco_iosxe", "ios"),
    transport=TransportKind.TERMINAL,
    # It has no aliases, but a bare number is no name either, and is best left to the switch to refuse.
    naming=PortNaming(_KINDS, aliases="[0-9]+", always_numbered=True),
    longest_description=LONGEST_DESCRIPTION,
    capabilities=frozenset({Capability.TRANSLATION, Capability.GATEWAYS, Capability.PORT_MTU, Capability.TIMED_COMMIT}),
    driver=IosDriver,
    checkup=IosCheckup,
    shuts_on_the_way=True,
    line_rules=LINE_RULES,
)
