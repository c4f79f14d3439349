---
# Logins come from AWX's credentials, and so does Ironic's address.
switches:
  children:
    ios:
      vars:
        ansible_network_os: cisco.ios.ios
        ansible_connection: ansible.netcommon.network_cli
        ansible_become: true
        ansible_become_method: ansible.netcommon.enable
      hosts:
        tor-1:
          ansible_host: 192.0.2.1
          rackwire_switch_id: "00:1b:54:aa:00:01"
    junos:
      vars:
        ansible_network_os: juniper.device.junos
        ansible_connection: ansible.netcommon.netconf
      hosts:
        tor-2:
          ansible_host: 192.0.2.2
          rackwire_switch_id: "2c:6b:f5:bb:00:02"
