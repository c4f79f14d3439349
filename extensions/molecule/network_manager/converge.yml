---
- name: Configure the node
  hosts: nodes
  gather_facts: false
  vars:
    rackwire_allow_restart: true  # with nmstate, no change is live
    both_nics: [{type: interface, name: nic1}, {type: interface, name: nic2}]
  tasks:
    - name: Apply its file
      rackwire.fabric.node_network:
        config:
          interface_mapping: {nic1: "52:54:00:00:00:01", nic2: "52:54:00:00:00:02"}
          slaac_interfaces: [bond0]
          network_config:
            - type: linux_bond
              name: bond0
              bonding_options: mode=active-backup miimon=100
              members: "{{ members | default(both_nics) }}"
              addresses: [{ip_netmask: "{{ address | default('172.20.1.10') }}/24"}]
              routes: [{ip_netmask: "{{ destination | default('10.1.0.0/16') }}", next_hop: 172.20.1.1}]
              dns_servers: "{{ dns_servers | default([]) }}"
            - type: vlan
              device: bond0
              vlan_id: 200
              mtu: "{{ vlan_mtu | default(1500) }}"
              addresses: [{ip_netmask: 172.20.2.10/24}]
