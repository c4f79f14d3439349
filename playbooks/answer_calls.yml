---
- name: Answer the calls of the ironic-networking service
  hosts: "{{ rackwire_switch_group | default('switches', true) }}"
  gather_facts: false
  roles:
    - rackwire.fabric.calls
