---
- name: Take a change back
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Undo
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        tasks_from: undo
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
