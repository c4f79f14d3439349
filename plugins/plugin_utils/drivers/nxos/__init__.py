"""Cisco NX-OS, over its command line."""
