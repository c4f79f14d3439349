---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Read Ironic's nodes, ports and portgroups into rackwire_fleet
    description: Runs once, on the controller, and keeps only allow-listed fields.
    options:
      rackwire_ironic_cloud:
        description: A cloud in clouds.yaml. Without it, the OS_* variables are used, or else the only
          cloud.
        type: raw
      rackwire_ironic_url:
        description: Ironic's address. Alone, it means no authentication.
        type: raw
      rackwire_ironic_files:
        description: Export files to read instead of the API. They cannot be updated.
        type: raw
  update:
    short_description: Allocate addresses, and store them in Ironic
    description: Networks and profiles are described in docs/networks.md.
    options:
      rackwire_ironic_cloud:
        description: A cloud in clouds.yaml. Without it, the OS_* variables are used, or else the only
          cloud.
        type: raw
      rackwire_ironic_url:
        description: Ironic's address. Alone, it means no authentication.
        type: raw
      rackwire_ironic_files:
        description: Export files to read instead of the API. They cannot be updated.
        type: raw
      rackwire_placeholders:
        description: Whether to write the placeholders that the ironic-networking service needs on ports.
          The default is C(false).
        type: raw
      rackwire_fill_links:
        description: Whether to ask the switches for missing links, and for MLAG and vPC IDs to store.
          The default is C(false).
        type: raw
      rackwire_netbox_url:
        description: NetBox's address. Without it, NetBox is not asked.
        type: raw
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_readdress_nodes:
        description: Nodes whose addresses may change.
        type: raw
  import:
    short_description: Copy the settings of running servers from the switches into Ironic
    description: It changes no switch, and is described in docs/import.md.
    options:
      rackwire_ironic_cloud:
        description: A cloud in clouds.yaml. Without it, the OS_* variables are used, or else the only
          cloud.
        type: raw
      rackwire_ironic_url:
        description: Ironic's address. Alone, it means no authentication.
        type: raw
      rackwire_ironic_files:
        description: Export files to read instead of the API. They cannot be updated.
        type: raw
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
