"""Intent and policy against one switch as it was read: names, ownership, guards and port-channel numbers. Pure."""
