---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Check the switches and the cabling against Ironic
    description: Changes nothing. Follow it with the role summary, which fails on findings.
    options:
      rackwire_netbox_url:
        description: NetBox's address. Without it, NetBox is not asked.
        type: raw
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
  nodes:
    short_description: Ping gateways from the nodes, at full MTU
    description: Runs on the nodes, and changes nothing.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
