---
- name: Read Ironic
  rackwire.fabric.ironic_info:
    for_switches: true
  run_once: true
  register: __rackwire_ironic

- name: Examine the switch
  rackwire.fabric.switch_info:
    ironic: "{{ __rackwire_ironic }}"
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true

- name: Compare the cabling with Ironic
  rackwire.fabric.ironic_cabling:
    registered: __rackwire_switch
  run_once: true
  register: __rackwire_cabling
  ignore_errors: true
