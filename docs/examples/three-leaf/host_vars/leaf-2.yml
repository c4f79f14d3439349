---
ansible_host: leaf-2.example.com
ansible_connection: ansible.netcommon.network_cli
ansible_network_os: cisco.ios.ios
rackwire_switch_id: "00:1b:54:aa:00:02"
rackwire_segment: leaf2
