---
all:
  vars:
    rackwire_fabric: lab
    rackwire_ironic_url: "{{ lookup('env', 'RACKWIRE_LAB_IRONIC') }}"
    rackwire_idle_network: access/native_vlan=9
    rackwire_node_confirm_timeout: 600  # emulation is slow
    rackwire_networks:
      - {name: native, subnets: [{name: native, vlan: 100, cidr: 172.20.1.0/24}]}
      - {name: storage, subnets: [{name: storage, vlan: 200, cidr: 172.20.2.0/24}]}
      - {name: backup, subnets: [{name: backup, vlan: 300, cidr: 172.20.3.0/24}]}
    rackwire_profiles:
      - name: bonded
        links:
          - {link: bond, network: native, subports: "{{ subports | default(['storage']) }}"}
