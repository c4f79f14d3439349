---
- name: Read Ironic
  rackwire.fabric.ironic_info:
    for_switches: true
  run_once: true
  register: __rackwire_ironic

- name: Make the switch match Ironic
  rackwire.fabric.switch_config:
    ironic: "{{ __rackwire_ironic }}"
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true
