"""A generic NETCONF server that holds OpenConfig, written from the RFCs and the YANG models and never from our drivers.

It is no vendor's switch. `device` says what it supports, out of the `modules`. A `schema`, made of `spec` nodes and
`values`, types a configuration `tree`. `payload` turns an <edit-config> into steps, which `edits` applies and `checks`
validates. `datastores` holds the results, with their locks and the confirmed commit. `forwarding` says what running
does to traffic, and `state` adds what <get> shows. `session` answers RPCs, with `filters` and `render`, and `netconf`
carries them over SSH. `likenesses` makes it depart from the standards as some real servers do.

Software that we did not write judges it: see `yanglint`, `audit` and `baremetal`. `netconfd` is a real server
that holds the same models.
"""

from .errors import ConfigError
from .switch import OpenConfigSwitch

__all__ = ["ConfigError", "OpenConfigSwitch"]
