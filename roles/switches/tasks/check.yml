---
- name: Send every read, and change nothing
  rackwire.fabric.switch_check:
    defer_failure: true
  register: __rackwire_check
  ignore_errors: true
  ignore_unreachable: true
