"""What IOS-like command lines share: sections, VLAN lists, port settings, the safe order, and the session."""
