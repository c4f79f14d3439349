---
- name: Read Ironic
  rackwire.fabric.ironic_info:
    for_switches: true
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_before_import

- name: Leave out the switches that have nothing of the named nodes
  ansible.builtin.include_role:
    name: rackwire.fabric.switches
    tasks_from: choose
    rolespec_validate: false
  vars:
    __rackwire_asked: "{{ __rackwire_before_import }}"
    __rackwire_purpose: cables
  when: __rackwire_before_import.search is defined
  # To be skipped once, and not in a fork for each switch.
  run_once: "{{ __rackwire_before_import.search is not defined }}"

- name: Read what the switch has
  rackwire.fabric.switch_import_info:
    ironic: "{{ __rackwire_before_import.briefing }}"
  when: __rackwire_before_import.search is not defined or inventory_hostname not in __rackwire_choice.spared
  register: __rackwire_reading
  ignore_errors: true
  ignore_unreachable: true

- name: Work out what Ironic lacks
  rackwire.fabric.ironic_import_draft:
    readings: __rackwire_reading
    searched: "{{ __rackwire_choice.searched if __rackwire_before_import.search is defined else [] }}"
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_draft

- name: Let the switches learn of each other, as apply_switches would
  ansible.builtin.include_role:
    name: rackwire.fabric.switches
    tasks_from: survey
    rolespec_validate: false
  vars:
    __rackwire_surveyed: "{{ __rackwire_draft }}"
  when: __rackwire_draft.paired | length > 0

- name: Plan the next apply_switches, as if Ironic had the settings
  rackwire.fabric.switch_import_info:
    ironic: "{{ __rackwire_draft.briefing }}"
    pair_info: __rackwire_gathered, __rackwire_outside, __rackwire_gathered_again, __rackwire_pair
    trial: true
  when: inventory_hostname in __rackwire_draft.intents
  register: __rackwire_trial
  ignore_errors: true
  ignore_unreachable: true

- name: Write into Ironic what would change only descriptions
  rackwire.fabric.ironic_import:
    draft: "{{ __rackwire_draft }}"
    trials: __rackwire_trial
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_import
