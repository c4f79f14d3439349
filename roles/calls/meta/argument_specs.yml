---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Answer the calls of the ironic-networking service
    description:
      - The C(rackwire) switch driver runs this role, on one switch at a time.
    options:
      rackwire_calls:
        description: The calls of the ironic-networking service, as switch_calls takes them. Without it,
          the role lists the switches.
        type: raw
      rackwire_called_switch:
        description: The switch that the calls are for. The play's others are only read. Without it, each
          switch of the play answers its own.
        type: raw
