---
ansible_host: leaf-1.example.com
ansible_connection: ansible.netcommon.network_cli
ansible_network_os: cisco.ios.ios
rackwire_switch_id: "00:1b:54:aa:00:01"
rackwire_segment: leaf1
