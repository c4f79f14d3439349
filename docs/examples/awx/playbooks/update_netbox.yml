---
- name: Record in NetBox what the switches have on our ports
  ansible.builtin.import_playbook: rackwire.fabric.update_netbox
