---
argument_specs:
  main:
    short_description: Check the switches and the cabling against Ironic
    description: Changes nothing. Follow it with the role summary, which fails on findings.
    options:
      rackwire_nodes: &nodes
        description: Only these nodes, by name or UUID.
        type: raw
  nodes:
    short_description: Ping gateways from the nodes, at full MTU
    description: Runs on the nodes, and changes nothing.
    options:
      rackwire_nodes: *nodes
