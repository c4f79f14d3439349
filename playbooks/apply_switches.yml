---
- name: Make the switches match Ironic
  hosts: "{{ rackwire_switch_group | default('switches', true) }}"
  gather_facts: false
  roles:
    - rackwire.fabric.switches
    - rackwire.fabric.summary
