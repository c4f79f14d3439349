"""Devices that announce no startup datastore, and yet lose their running one at a reboot.

By RFC 6241 such a device keeps what is committed. These do not, so each is known by a module of its maker's.
"""

from collections.abc import Collection
from dataclasses import dataclass

from .models import node, operation

COPY_TO_STARTUP = operation("copy-config", node("target/startup"), node("source/running"))


@dataclass(frozen=True)
class Vendor:
    name: str
    module_prefix: str
    save: str  # the request
    success: str = ""  # a word of the reply, where a failure need not be an error


_VENDORS = (
    Vendor(
        "NX-OS",
        "Cisco-NX-OS-device",
        '<copy_running_config_src xmlns="http://cisco.com/ns/yang/cisco-nx-os-device">'
        "<startup-config/></copy_running_config_src>",
    ),
    Vendor("IOS XE", "cisco-ia", '<save-config xmlns="http://cisco.com/yang/cisco-ia"/>', "successful"),
    Vendor("EOS", "arista-", COPY_TO_STARTUP),
)


def vendor_of(modules: Collection[str]) -> Vendor | None:
    return next((each for each in _VENDORS if any(name.startswith(each.module_prefix) for name in modules)), None)
