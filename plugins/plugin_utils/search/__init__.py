"""Which switches a run for the nodes in rackwire_nodes has to log in to. docs/switches.md has the rules."""
