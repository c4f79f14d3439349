---
- name: Bring the nodes in rackwire_nodes back from their quarantine
  ansible.builtin.import_tasks: operations.yml
  vars:
    __rackwire_operations:
      - {operation: enable_port, nodes: "{{ rackwire_nodes | default('') }}"}
