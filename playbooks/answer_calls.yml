---
- name: Answer the calls of the ironic-networking service
  hosts: "{{ rackwire_switch_group | default('switches', true) }}"
  gather_facts: false
  tasks:
    - name: Answer the calls
      ansible.builtin.import_role:
        name: rackwire.fabric.calls
        rolespec_validate: false
