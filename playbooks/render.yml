---
- name: Write the intent to files
  hosts: "{{ rackwire_switch_group | default('switches', true) }}"
  gather_facts: false
  tasks:
    - name: Render
      ansible.builtin.import_role:
        name: rackwire.fabric.render
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
