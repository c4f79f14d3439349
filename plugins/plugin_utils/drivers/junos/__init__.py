"""Junos, with ELS and with the legacy syntax, over NETCONF."""
