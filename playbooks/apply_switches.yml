---
- name: Make the switches match Ironic
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Configure the switches
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
