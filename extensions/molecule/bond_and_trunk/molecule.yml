---
# An LACP bond with tagged subports, in a node with a kernel of its own.
scenario:
  name: bond_and_trunk
