---
- name: Check the switches
  ansible.builtin.import_playbook: rackwire.fabric.check_switches
