---
- name: Make the named ports, and no others, match the lab's Ironic
  hosts: conformance
  gather_facts: false
  # A play's variables win over the inventory's, which may describe a fabric in use.
  vars:
    spare_vlans: "{{ conformance_vlans | default([3901, 3902, 3903, 3904]) }}"
    rackwire_fabric: conformance
    rackwire_switch_group: conformance
    rackwire_ironic_url: "{{ lookup('env', 'RACKWIRE_LAB_IRONIC') }}"
    rackwire_idle_network: access/native_vlan={{ spare_vlans[0] }}
    rackwire_provisioning_network: access/native_vlan={{ spare_vlans[1] }}
    rackwire_allowed_ports: "{{ conformance_ports }}"
    rackwire_allowed_vlans: "{{ spare_vlans }}"
    rackwire_tenant_vlans: "{{ spare_vlans[2:] }}"
    rackwire_portchannels_allowed: true
    rackwire_adopt: true
    rackwire_allow_loss: true  # the ports are spare
    rackwire_manage_gateways: false
    rackwire_ironic_cloud: ""
    rackwire_ironic_files: ""
    rackwire_ironic_shards: ""
    rackwire_uplinks: ""
    rackwire_idle_ports: ""
    rackwire_networks: ""
    rackwire_networks_file: ""
    rackwire_subnets: ""
    rackwire_profiles: ""
    rackwire_fixed_addresses: ""
    rackwire_reserved_addresses: ""
  roles:
    - rackwire.fabric.switches
    - rackwire.fabric.summary
