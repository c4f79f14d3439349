---
argument_specs:
  main:
    short_description: Apply os-net-config on Ironic's active nodes
    description:
      - Works out each node's file from Ironic and the profiles, applies it, and confirms it.
      - The entry points C(read) and C(apply) are its two halves, for a rollout in batches.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_allow_restart:
        description: Whether a change may restart a node's interfaces, also in its first run. False by default.
        type: raw
      rackwire_node_confirm_timeout:
        description: Seconds that a node waits for the controller before it restores itself. 120 by default.
        type: raw
      rackwire_node_provider:
        description: The os-net-config provider, C(auto) (the default), C(ifcfg) or C(nmstate).
        type: raw
      rackwire_node_serial:
        description: The batch sizes of the playbooks C(apply_nodes) and C(site). C(1,25%) by default.
        type: raw
