---
- name: Configure the node's network
  rackwire.fabric.node_network:
    config: "{{ __rackwire_node_intents.configs[inventory_hostname] }}"
    stopped_by: "{{ groups.rackwire_failed_nodes | default([]) }}"
    defer_failure: true
  when: inventory_hostname in __rackwire_node_intents.configs
  become: true
  register: __rackwire_node
  ignore_errors: true
  ignore_unreachable: true

- name: Stop the rollout after a failure
  ansible.builtin.group_by:
    key: rackwire_failed_nodes
  when: __rackwire_node is not skipped and __rackwire_node.has_errors | default(true)
  changed_when: false
