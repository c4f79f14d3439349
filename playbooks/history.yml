---
- name: Say who changed what
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Look it up
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        tasks_from: history
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
