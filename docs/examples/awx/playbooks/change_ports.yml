---
- name: Carry out single operations
  ansible.builtin.import_playbook: rackwire.fabric.change_ports
