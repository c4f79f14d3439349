---
- name: Write the intent to files
  # With no such group, localhost says so: a run on no hosts would succeed.
  hosts: "{{ rackwire_switch_group | default('switches' if 'switches' in groups else 'localhost', true) }}"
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
