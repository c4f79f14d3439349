---
- name: Read Ironic
  rackwire.fabric.ironic_info:
  vars:
    ansible_connection: local
  run_once: true
  register: rackwire_fleet
