---
- name: Write the intent to files
  hosts: "{{ rackwire_switch_group | default('switches', true) }}"
  gather_facts: false
  roles:
    - rackwire.fabric.render
    - rackwire.fabric.summary
