---
- name: Work out the nodes' networks
  rackwire.fabric.node_intents:
    switch_result: __rackwire_switch
  run_once: true
  register: __rackwire_node_intents

# A play's `hosts` and `serial` see no inventory variable, but can look at one host's facts.
- name: Pass on the hosts to configure, and the batch sizes
  ansible.builtin.set_fact:
    rackwire_rollout:
      hosts: "{{ __rackwire_node_intents.configs | list }}"
      batches: "{{ __rackwire_node_intents.batches }}"
  run_once: true
  delegate_to: localhost
  delegate_facts: true
