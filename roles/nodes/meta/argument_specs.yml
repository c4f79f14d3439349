---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Apply os-net-config on Ironic's active nodes
    description:
      - Works out each node's file from Ironic and the profiles, applies it, and confirms it.
      - The entry points C(read) and C(apply) are its two halves, for a rollout in batches.
    options:
      rackwire_allow_restart:
        description: Whether a change may restart a node's interfaces, also in its first run. The default
          is C(false).
        type: raw
      rackwire_node_confirm_timeout:
        description: Seconds that a node waits for the controller before it restores itself. The default
          is C(120).
        type: raw
      rackwire_node_provider:
        description: The os-net-config provider. One of C(auto), C(ifcfg), C(nmstate). The default is
          C(auto).
        type: raw
      rackwire_node_serial:
        description: The batch sizes of apply_nodes and site. The last one repeats. The default is C(1,25%).
        type: raw
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
