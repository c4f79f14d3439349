---
- name: List the switches
  rackwire.fabric.switch_list:
  run_once: true
  when: rackwire_calls is not defined

- name: Answer the calls
  rackwire.fabric.switch_calls:
    calls: "{{ rackwire_calls }}"
  when: rackwire_calls is defined
