---
- name: Run the whole chain
  ansible.builtin.import_playbook: rackwire.fabric.site
