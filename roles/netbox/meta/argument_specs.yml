---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Record in NetBox what the switches have on our ports
    description: Changes no switch. Follow it with the role summary, which fails on errors.
    options:
      rackwire_netbox_url:
        description: NetBox's address. Without it, NetBox is not asked.
        type: raw
        required: true
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
