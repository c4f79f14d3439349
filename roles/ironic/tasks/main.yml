---
- name: Read Ironic
  rackwire.fabric.ironic_info:
  run_once: true
  register: rackwire_fleet
