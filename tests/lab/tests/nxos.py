"""What the tests of the NX-OS lab share."""

from tests.lab.nxos.profile import PROFILES

(NXOS,) = PROFILES
PORT, OTHER, CHANNEL = "Ethernet1/1", "Ethernet1/2", "port-channel5"
BOND = NXOS.vlans(10, 20) + NXOS.lacp_channel(5, [PORT], 10, 20)


def typed(switch, *lines):
    """What the last of these configuration lines prints."""
    session = switch.open_session()
    return [session.send(line) for line in ("configure terminal", *lines)][-1]


def block(switch, name):
    text = switch.open_session().send(f"show running-config | section '^interface {name}$'")
    return [line.strip() for line in text.splitlines()[1:]]
