---
- name: Copy the settings of running servers from the switches into Ironic
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Import
      ansible.builtin.import_role:
        name: rackwire.fabric.ironic
        tasks_from: import
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
