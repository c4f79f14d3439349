---
# __rackwire_asked is the result of ironic_info. The tasks that follow leave out __rackwire_choice.spared.
- name: Look for the named nodes on their own switches
  rackwire.fabric.switch_node_info:
    ironic: "{{ __rackwire_asked }}"
    purpose: "{{ __rackwire_purpose }}"
  when: inventory_hostname in __rackwire_asked.own_switches
  register: __rackwire_own_traces
  ignore_errors: true
  ignore_unreachable: true

- name: Ask whether the other switches must be searched
  rackwire.fabric.switch_choice:
    ironic: "{{ __rackwire_asked }}"
    purpose: "{{ __rackwire_purpose }}"
    own: __rackwire_own_traces
  vars:
    ansible_connection: local  # spares loading the switch's connection plugin
  run_once: true
  register: __rackwire_doubt

- name: Search the other switches for a former port or a stray cable
  rackwire.fabric.switch_node_info:
    ironic: "{{ __rackwire_asked }}"
    purpose: "{{ __rackwire_purpose }}"
  when: inventory_hostname in __rackwire_doubt.to_search
  register: __rackwire_other_traces
  ignore_errors: true
  ignore_unreachable: true

- name: Choose the switches to leave out
  rackwire.fabric.switch_choice:
    ironic: "{{ __rackwire_asked }}"
    purpose: "{{ __rackwire_purpose }}"
    own: __rackwire_own_traces
    others: __rackwire_other_traces
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_choice
