"""Show commands about the switch as a whole, laid out after captures from real switches.

Unverified: `show version` is abridged, and the layout of `show system mtu` is from memory.
"""

from tests.lab.ios.commands.interfaces import existing
from tests.lab.ios.grammar import command
from tests.lab.ios.render import interface_text

BASE_MAC = "00:1b:54:aa:00:01"

_XE_VERSION = """\
Cisco IOS XE Software, Version 17.09.04a
Cisco IOS Software [Cupertino], Catalyst L3 Switch Software (CAT9K_IOSXE), Version 17.9.4a, RELEASE SOFTWARE (fc3)

ROM: IOS-XE ROMMON

{hostname} uptime is 3 weeks, 2 days, 4 hours, 5 minutes
System image file is "flash:packages.conf"

cisco {hardware} (X86) processor with 1310398K/6147K bytes of memory."""
_CLASSIC_VERSION = """\
Cisco IOS Software, C3750E Software (C3750E-UNIVERSALK9-M), Version 15.2(4)E10, RELEASE SOFTWARE (fc2)

ROM: Bootstrap program is C3750E boot loader

{hostname} uptime is 3 weeks, 2 days, 4 hours, 5 minutes
System image file is "flash:c3750e-universalk9-mz.152-4.E10.bin"

cisco {hardware} (PowerPC405) processor (revision A0) with 262144K bytes of memory."""


@command("user exec", "show version")
def show_version(session):
    template = _XE_VERSION if session.model.xe else _CLASSIC_VERSION
    label = "Base Ethernet MAC Address          " if session.model.xe else "Base ethernet MAC Address       "
    return (
        template.format(hostname=session.config.hostname, hardware=session.model.hardware)
        + f"\nProcessor board ID LAB0000X000\n\n{label}: {BASE_MAC}\n\nConfiguration register is 0x102\n"
    )


@command("user exec", "show privilege")
def show_privilege(session):
    return f"Current privilege level is {1 if session.mode == 'user' else 15}"


def _built(text):
    return f"Building configuration...\n\nCurrent configuration : {len(text)} bytes\n{text}"


@command("exec", "show running-config")
def show_running(session):
    switch = session.switch
    return _built(f"!\n! Last configuration change at {switch.clock(switch.changed_at)}\n{switch.running_config()}")


@command("exec", "show running-config interface <interface>")
def show_running_interface(session, name):
    return _built(f"!\n{interface_text(existing(session, name), session.model)}\nend\n")


@command("exec", "show startup-config")
def show_startup(session):
    text = session.switch.saved_config()
    return f"Using {len(text)} out of 2097152 bytes\n{text}"


@command("user exec", "show system mtu")
def show_system_mtu(session):
    config, upcoming = session.config, session.switch.next_jumbo_mtu
    if session.model.xe:
        return f"Global Ethernet MTU is {config.system_mtu} bytes."
    lines = ["", "System MTU size is 1500 bytes", f"System Jumbo MTU size is {config.system_mtu} bytes"]
    if upcoming != config.system_mtu:
        lines.append(f"On next reload, System Jumbo MTU will be {upcoming} bytes")
    return "\n".join(
        [*lines, "System Alternate MTU size is 1500 bytes", f"Routing MTU size is {config.routing_mtu} bytes"]
    )


@command("user exec", "show vtp status")
def show_vtp(session):
    config = session.config
    general = {
        "VTP Version capable": "1 to 3",
        "VTP version running": config.vtp_version,
        "VTP Domain Name": config.vtp_domain,
        "VTP Pruning Mode": "Disabled",
        "VTP Traps Generation": "Disabled",
        "Device ID": "001b.54aa.0001",
    }
    feature = {
        "VTP Operating Mode": config.vtp_mode.capitalize(),
        "Maximum VLANs supported locally": 1005,
        "Number of existing VLANs": len(config.vlans),
        "Configuration Revision": 0,
    }
    return "\n".join(
        [
            *(f"{label:<32}: {value}" for label, value in general.items()),
            "Configuration last modified by 0.0.0.0 at 0-0-00 00:00:00",
            "",
            "Feature VLAN:",
            "-" * 14,
            *(f"{label:<34}: {value}" for label, value in feature.items()),
        ]
    )
