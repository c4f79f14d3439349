---
argument_specs:
  main:
    short_description: Check the switches and the cabling against Ironic
    options:
      rackwire_nodes: &nodes
        description: Only these nodes, by name or UUID.
        type: raw
  nodes:
    short_description: Ping gateways from the nodes, at full MTU
    options:
      rackwire_nodes: *nodes
