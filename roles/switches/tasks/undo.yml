---
- name: Read Ironic, and the record of the change
  rackwire.fabric.ironic_info:
    for_undo: true
  run_once: true
  register: __rackwire_ironic

- name: Let the switches learn of each other
  ansible.builtin.import_role:
    name: rackwire.fabric.switches
    tasks_from: survey
    rolespec_validate: false
  vars:
    __rackwire_surveyed: "{{ __rackwire_ironic }}"

- name: Take the change back
  rackwire.fabric.switch_config:
    ironic: "{{ __rackwire_ironic }}"
    pair_info: __rackwire_gathered, __rackwire_outside, __rackwire_pair
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true
