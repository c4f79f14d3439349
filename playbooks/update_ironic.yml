---
- name: Allocate addresses, and store them in Ironic
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Update Ironic
      ansible.builtin.import_role:
        name: rackwire.fabric.ironic
        tasks_from: update
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
