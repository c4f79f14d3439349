---
- name: Store the addresses in Ironic
  rackwire.fabric.ironic_nodes:
  run_once: true
  register: __rackwire_update
