---
# __rackwire_surveyed has the intents. A task that follows names these tasks' results in its option pair_info.
- name: Read and plan each switch before any changes
  rackwire.fabric.switch_pair_info:
    ironic: "{{ __rackwire_surveyed }}"
  when:
    - inventory_hostname in __rackwire_surveyed.paired
    - __rackwire_surveyed.search is not defined or inventory_hostname not in __rackwire_choice.spared
  register: __rackwire_pair
  ignore_errors: true
  ignore_unreachable: true

- name: Read the other switches on which a plan depends
  ansible.builtin.import_tasks: outside.yml
  vars:
    __rackwire_asking: __rackwire_pair

- name: Plan again with what the other switches have
  rackwire.fabric.switch_pair_info:
    ironic: "{{ __rackwire_surveyed }}"
    pair_info: __rackwire_gathered, __rackwire_outside
  when: __rackwire_pair.wants | default([]) | length > 0 and __rackwire_surveyed.paired | length > 1
  register: __rackwire_again
  ignore_errors: true
  ignore_unreachable: true

- name: Gather those plans
  rackwire.fabric.switch_surveys:
    registered: __rackwire_again
  vars:
    ansible_connection: local
  run_once: true
  when: __rackwire_gathered.wanted | length > 0
  register: __rackwire_gathered_again
