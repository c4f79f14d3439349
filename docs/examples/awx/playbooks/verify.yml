---
- name: Verify the fabric
  ansible.builtin.import_playbook: rackwire.fabric.verify
