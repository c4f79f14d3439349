---
- name: Run the whole chain
  ansible.builtin.import_playbook: rackwire.fabric.site
  vars:
    rackwire_allow_restart: true  # the first run takes over interfaces that are up
