---
- name: Carry out single operations
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Change the ports
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        tasks_from: operations
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
