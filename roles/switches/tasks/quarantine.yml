---
- name: Shut all the ports of the nodes in rackwire_nodes
  ansible.builtin.import_tasks: operations.yml
  vars:
    __rackwire_operations:
      - {operation: disable_port, nodes: "{{ rackwire_nodes | default('') }}"}
