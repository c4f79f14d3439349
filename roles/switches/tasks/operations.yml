---
- name: Carry out the operations
  rackwire.fabric.switch_ports:
    operations: "{{ rackwire_operations | default([]) }}"
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true
