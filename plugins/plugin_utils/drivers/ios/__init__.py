"""Cisco IOS and IOS-XE, over the command line."""
