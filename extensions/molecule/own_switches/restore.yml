---
- name: Put the ports back
  hosts: conformance
  gather_facts: false
  tasks:
    - name: Restore IOS
      cisco.ios.ios_command:
        commands: "{{ steps[inventory_hostname] }}"
      when: ansible_network_os is search('ios$') and steps[inventory_hostname] | length > 0

    - name: Restore Junos
      ansible.netcommon.netconf_rpc:
        rpc: "{{ item.rpc }}"
        content: "{{ item.content | default(omit) }}"
      loop: "{{ steps[inventory_hostname] }}"
      loop_control:
        label: "{{ item.rpc | default('') }}"
        break_when: sent is failed
      register: sent
      when: ansible_network_os is search('junos$')
