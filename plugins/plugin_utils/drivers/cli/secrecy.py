"""What may be shown of an interface's line that we do not model. Any may hold a secret, unless it is known not to."""

import re

from ...switch.config import HIDDEN

# Commands of which no form takes a key, a password or free text.
_PUBLIC = re.compile(
    r"(no )?(switchport|spanning-tree|storm-control|service-(policy|profile)|speed|duplex|negotiat(e|ion)|fec|medium"
    r"|error-correction|flowcontrol|priority-flow-control|dcbx|(mls )?qos|lacp|port-channel|channel-protocol|vpc|udld"
    r"|lldp (transmit|receive)|cdp enable|sflow enable|load-interval|logging event|snmp trap|bandwidth|l2 mtu|autostate"
    r"|profile|inherit port-profile|source template|vrf|ip vrf|dot1x (pae|port-control|host-mode)"
    r"|(ip|ipv6|mac) (port )?(access-group|traffic-filter)|ip(v6)? (address|redirects|unreachables|proxy-arp)"
    r"|ip (dhcp snooping (trust|limit)|arp inspection|verify))( |$)"
)
# The first word is the command's own. After these, so is the second.
_KEYWORDS = re.compile(r"(no )?((ip|ipv6|mac|dot1x|authentication|access-session) )?\S+")


def is_public(line: str) -> bool:
    return bool(_PUBLIC.match(line))


def named(line: str) -> str:
    """The whole line if it is public, or else only the words that say which command it is."""
    line = line.strip()
    keywords = _KEYWORDS.match(line)
    return line if is_public(line) or not keywords or keywords[0] == line else f"{keywords[0]} {HIDDEN}"
