---
- name: Read a switch that is not to be changed
  rackwire.fabric.switch_pair_info:
    ironic: "{{ __rackwire_calls }}"
    switch: "{{ item }}"
  loop: "{{ __rackwire_calls.wants | reject('in', ansible_play_batch if __rackwire_gathered is defined else []) }}"
  delegate_to: "{{ item }}"
  register: __rackwire_outside
  ignore_errors: true
  ignore_unreachable: true

- name: Answer the calls
  rackwire.fabric.switch_calls:
    calls: "{{ rackwire_calls }}"
    pair_info: __rackwire_gathered, __rackwire_outside
  register: __rackwire_calls_later
