"""Arista EOS, over its command line."""
