---
- name: Configure the nodes
  ansible.builtin.import_playbook: rackwire.fabric.apply_nodes
