"""Debian's netconfd, a real NETCONF server that we did not write, holding the OpenConfig models.

It is a datastore and no switch: it has no links and no LLDP neighbours, and it passes no traffic.
"""

from .server import Netconfd

__all__ = ["Netconfd"]
