"""Global settings that have an effect in the lab.

Sources: Catalyst 3750 Metro Command Reference, `system mtu` (the jumbo MTU stays out of the configuration, and waits
for a reload); "Configuring System MTU" for the Catalyst 9500 (1500 to 9198).
Unverified: the portfast keywords of each release (15.2(4)E added `edge`, and rewrites the older form), and the
messages of `system mtu`.
"""

import re

from tests.lab.cli.errors import Invalid, Refused
from tests.lab.ios.grammar import command, unsupported
from tests.lab.ios.models import CLASSIC, XE
from tests.lab.ios.state import DEFAULT_MTU

unsupported("config", "access-list alias arp crypto define dot1x event exception mac shutdown track")


@command("config", "hostname <word>")
def hostname(session, name):
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,62}", name):
        raise Refused("% Hostname contains one or more illegal characters.")
    session.config.hostname = name


@command("config", "version <word>")
def version(session, _):
    """Every saved configuration starts with it."""


@command("config", "[no] lldp run", "[no] vlan dot1q tag native", "[no] file prompt quiet")
@command("config", "[no] ip routing", "[no] ipv6 unicast-routing")
def flag(session):
    line = session.command.removeprefix("no ")
    if session.negated:
        session.config.flags.discard(line)
    else:
        session.config.flags.add(line)


@command("config", "[no] spanning-tree portfast [bpduguard|bpdufilter] default", model=XE)
@command("config", "[no] spanning-tree portfast [edge] [bpduguard|bpdufilter] default", model=CLASSIC)
def portfast_default(session):
    if "edge" in session.command and not session.model.says_edge:
        raise Invalid(2)
    if session.model.says_edge:
        session.command = re.sub("portfast( edge)?", "portfast edge", session.command)
    flag(session)
    if not session.negated and "bpdu" not in session.command:
        session.say(
            "%Warning: this command enables portfast by default on all interfaces. You\n"
            " should now disable portfast explicitly on switched ports leading to hubs,\n"
            " switches and bridges as they may create temporary bridging loops.\n"
        )


@command("config", "system mtu <1500-9198>", "no system mtu", model=XE)
def system_mtu(session, size=DEFAULT_MTU):
    session.config.system_mtu = size
    return f"Global Ethernet MTU is set to {size} bytes.\nNote: this is the Ethernet payload size, not the frame size."


@command("config", "system mtu jumbo <1500-9198>", "no system mtu jumbo", model=CLASSIC)
def jumbo_mtu(session, size=DEFAULT_MTU):
    session.switch.next_jumbo_mtu = size
    return "Changes to the system jumbo MTU will not take effect until the next reload is done"


@command("config", "system mtu routing <1500-9198>", "no system mtu routing", model=CLASSIC)
def routing_mtu(session, size=DEFAULT_MTU):
    if size > session.switch.next_jumbo_mtu:
        raise Invalid(3)
    session.config.routing_mtu = size


@command("config", "banner {motd|login|exec|incoming} <line>")
def banner(session, kind, text):
    # A displayed configuration spells Ctrl-C as two characters.
    delimiter = "^C" if text.startswith("^C") else text[0]
    lines = []

    def read(line):
        before, found, _ = line.partition(delimiter)
        lines.append(before)
        if found:
            session.config.banners[kind] = "\n".join(lines)
        else:
            session.reader = read

    read(text.removeprefix(delimiter))
    if session.reader:
        session.say(f"Enter TEXT message.  End with the character '{delimiter[0]}'.")


@command("config", "no banner {motd|login|exec|incoming}")
def no_banner(session, kind):
    session.config.banners.pop(kind, None)
