---
- name: Allocate addresses, and store them in Ironic
  ansible.builtin.import_playbook: rackwire.fabric.update_ironic
