---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Write the fabric's intent to files
    description: Contacts no switch or node, and writes nothing to Ironic.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_phase:
        description: The phase for the nodes in rackwire_nodes, whatever their state. One of C(inspection),
          C(provisioning), C(cleaning), C(rescuing), C(servicing), C(tenant), C(idle).
        type: raw
      rackwire_readdress_nodes:
        description: Nodes whose addresses may change.
        type: raw
      rackwire_output_dir:
        description: Where render writes its files, on the controller. The default is C(rackwire-output).
        type: raw
