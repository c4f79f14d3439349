---
- name: Gather what the switches have shown
  rackwire.fabric.switch_surveys:
    registered: "{{ __rackwire_asking }}"
  vars:
    ansible_connection: local  # spares loading the switch's connection plugin
  run_once: true
  register: __rackwire_gathered

- name: Read a switch that is not to be changed
  rackwire.fabric.switch_pair_info:
    ironic: "{{ __rackwire_surveyed }}"
    switch: "{{ item }}"
  loop: "{{ __rackwire_gathered.outside }}"
  delegate_to: "{{ item }}"
  run_once: true
  register: __rackwire_outside
  ignore_errors: true
  ignore_unreachable: true
