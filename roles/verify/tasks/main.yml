---
- name: Begin
  vars:
    ansible_connection: local
  run_once: true
  block:
    - name: Read Ironic
      rackwire.fabric.ironic_info:
        for_switches: true
      register: __rackwire_ironic
  # This failure ends the playbook before its summary, and monitoring would go on showing the last run.
  rescue:
    - name: Write the failure to the report's files
      rackwire.fabric.report:
        registered: [__rackwire_ironic]
        dest: "{{ rackwire_report_file }}"
        verify: true
      when: rackwire_report_file | default('', true) != ''

    - name: End the run
      rackwire.fabric.summary:
        failure: Nothing was verified, because of the error above.

- name: Leave out the switches that have nothing of the named nodes
  ansible.builtin.include_role:
    name: rackwire.fabric.switches
    tasks_from: choose
    rolespec_validate: false
  vars:
    __rackwire_asked: "{{ __rackwire_ironic }}"
    __rackwire_purpose: verify
  when: __rackwire_ironic.search is defined
  run_once: "{{ __rackwire_ironic.search is not defined }}"  # to be skipped once, and not in a fork for each switch

- name: Let the switches learn of each other
  ansible.builtin.include_role:
    name: rackwire.fabric.switches
    tasks_from: survey
    rolespec_validate: false
  vars:
    __rackwire_surveyed: "{{ __rackwire_ironic }}"
  when: __rackwire_ironic.paired | length > 0

- name: Examine the switch
  rackwire.fabric.switch_info:
    ironic: "{{ __rackwire_ironic.briefing }}"
    pair_info: __rackwire_gathered, __rackwire_outside, __rackwire_gathered_again, __rackwire_pair
    defer_failure: true
  when: __rackwire_ironic.search is not defined or inventory_hostname not in __rackwire_choice.spared
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true

- name: Compare the cabling with Ironic
  rackwire.fabric.ironic_cabling:
    registered: __rackwire_switch
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_verified
  ignore_errors: true
