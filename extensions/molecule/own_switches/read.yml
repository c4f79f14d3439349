---
- name: Read the switches without the collection's help
  hosts: conformance
  gather_facts: false
  tasks:
    - name: Read IOS
      cisco.ios.ios_command:
        commands: [show running-config, show vlan brief]
      register: ios
      when: ansible_network_os is search('ios$')

    - name: Read Junos
      ansible.netcommon.netconf_rpc:
        rpc: get-config
        content: <source><running/></source>
      register: junos
      when: ansible_network_os is search('junos$')

    - name: Keep the answer
      ansible.builtin.copy:
        dest: "{{ folder }}/{{ inventory_hostname }}.json"
        content: "{{ reading | to_json }}"
        mode: "0600"
      vars:
        reading:
          host: "{{ inventory_hostname }}"
          switch_id: "{{ rackwire_switch_id | default('') }}"
          ports: "{{ conformance_ports }}"
          vlans: "{{ conformance_vlans | default([3901, 3902, 3903, 3904]) }}"
          ios: "{{ ios.stdout | default(none) }}"
          # The module gives bytes.
          junos: "{{ junos.stdout | default('') | b64encode | b64decode }}"
      delegate_to: localhost
      become: false
