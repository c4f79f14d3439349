---
- name: Read Ironic
  ansible.builtin.import_tasks: read.yml

- name: Configure the nodes
  ansible.builtin.import_tasks: apply.yml
