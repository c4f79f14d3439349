---
# Surveys send strings, so each type is raw, and the module validates the values.
argument_specs:
  main:
    short_description: Write the fabric's intent to files
    description: Contacts no switch or node, and writes nothing to Ironic.
    options:
      rackwire_output_dir:
        description: The directory, on the controller. The default is rackwire-output.
        type: raw
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_phase:
        description: Show those nodes in this phase, whatever their state.
        type: raw
      rackwire_readdress_nodes:
        description: Show the addresses that update_ironic would give these nodes.
        type: raw
