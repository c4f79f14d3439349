"""`check_switches`: the read-only first contact with a switch, and the capture of its answers."""
