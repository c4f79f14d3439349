---
- name: Read Ironic
  rackwire.fabric.ironic_info:
    for_filling: true
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_before_filling

- name: Leave out the switches that have nothing of the named nodes
  ansible.builtin.include_role:
    name: rackwire.fabric.switches
    tasks_from: choose
    rolespec_validate: false
  vars:
    __rackwire_asked: "{{ __rackwire_before_filling }}"
    __rackwire_purpose: cables
  when: __rackwire_before_filling.search is defined

- name: Ask the switch what it sees
  rackwire.fabric.switch_info:
    ironic: "{{ __rackwire_before_filling }}"
    defer_failure: true
  when: __rackwire_before_filling.search is not defined or inventory_hostname not in __rackwire_choice.spared
  register: __rackwire_seen
  ignore_errors: true
  ignore_unreachable: true

- name: Fill the missing links
  rackwire.fabric.ironic_cabling:
    registered: __rackwire_seen
    fill_missing: true
    searched: "{{ __rackwire_choice.searched if __rackwire_before_filling.search is defined else [] }}"
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_cabling
