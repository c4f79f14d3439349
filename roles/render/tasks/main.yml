---
- name: Write the intent to files
  rackwire.fabric.intent_files:
    dest: "{{ rackwire_output_dir | default('rackwire-output', true) }}"
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_render
