---
- name: Say who changed what
  ansible.builtin.import_playbook: rackwire.fabric.history
