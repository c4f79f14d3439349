---
- name: Bring a quarantined node's ports back up
  ansible.builtin.import_playbook: rackwire.fabric.lift_quarantine
  vars:
    rackwire_nodes: ["{{ quarantine_node | default('', true) | string }}"]
