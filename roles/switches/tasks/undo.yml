---
- name: Read Ironic, and the record of the change
  rackwire.fabric.ironic_info:
    for_undo: true
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_ironic

- name: Let the switches learn of each other
  ansible.builtin.include_tasks: survey.yml
  vars:
    __rackwire_surveyed: "{{ __rackwire_ironic }}"
  when: __rackwire_ironic.paired | length > 0

- name: Take the change back
  rackwire.fabric.switch_config:
    ironic: "{{ __rackwire_ironic.briefing }}"
    pair_info: __rackwire_gathered, __rackwire_outside, __rackwire_gathered_again, __rackwire_pair
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true
