"""What about a device would defeat a port, or keep one from being configured in full."""

from collections.abc import Iterator

from ...base.codes import Code
from ...base.problems import Refusal
from ...switch.config import SwitchConfig
from ...switch.traps import refusals_of
from .dialect import OpenConfigDialect

_LLDP_CAPABILITIES = "lldp/interfaces/interface/neighbors/neighbor/capabilities"


def traps_of(config: SwitchConfig, dialect: OpenConfigDialect) -> Iterator[Refusal]:
    if dialect.cannot_save:
        yield dialect.cannot_save
    if dialect.device.deviations.lacks(_LLDP_CAPABILITIES):
        message = (
            "its LLDP does not show whether a neighbour is a switch, so a port is refused unless it hears a server"
        )
        yield Refusal(Code.FEATURE_MISSING, message, "Have LLDP on each server send its MAC, or its name in Ironic.")
    if not dialect.sets_edge:
        message = "its models offer no edge setting, so a server's port may wait for spanning tree, and miss DHCP"
        yield Refusal(Code.FEATURE_MISSING, message, "Make server ports edge ports on the switch itself.")
    yield from refusals_of(config.vlan_traps)
