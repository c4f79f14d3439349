---
- name: Read the journal
  rackwire.fabric.journal_info:
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_history
