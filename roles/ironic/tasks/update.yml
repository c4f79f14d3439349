---
- name: Fill missing links first, since a node's segment follows from them
  ansible.builtin.include_tasks: fill_links.yml
  when: rackwire_fill_links | default(false, true) | bool

- name: Store the addresses in Ironic
  rackwire.fabric.ironic_nodes:
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_update
