---
ansible_host: leaf-3.example.com
ansible_connection: ansible.netcommon.netconf
ansible_network_os: junipernetworks.junos.junos
rackwire_switch_id: "00:1b:54:aa:00:03"
rackwire_segment: leaf3
