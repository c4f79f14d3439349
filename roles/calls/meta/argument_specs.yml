---
argument_specs:
  main:
    short_description: Answer the calls of the ironic-networking service
    description:
      - The C(rackwire) switch driver runs this role, on one switch at a time.
    options:
      rackwire_calls:
        description: The calls, as M(rackwire.fabric.switch_calls) takes them. Without it, the role lists the switches.
        type: raw
