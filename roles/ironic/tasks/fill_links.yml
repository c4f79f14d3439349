---
- name: Read Ironic
  rackwire.fabric.ironic_info:
    for_switches: true
  run_once: true
  register: __rackwire_before_filling

- name: Ask the switch what it sees
  rackwire.fabric.switch_info:
    ironic: "{{ __rackwire_before_filling }}"
    defer_failure: true
  register: __rackwire_seen
  ignore_errors: true
  ignore_unreachable: true

- name: Fill the missing links
  rackwire.fabric.ironic_cabling:
    registered: __rackwire_seen
    fill_missing: true
  run_once: true
  register: __rackwire_cabling
