---
- name: Read SONiC's configuration
  ansible.builtin.raw: sonic-cfggen -d --print-data
  changed_when: false
  register: tables

- name: Read the members that its daemons have made
  ansible.builtin.raw: sonic-db-cli APPL_DB KEYS '*_MEMBER_TABLE:*'
  changed_when: false
  register: made

- name: Take the configuration from the replies
  ansible.builtin.set_fact:
    conformance_configuration:
      tables: "{{ tables.stdout | string }}"
      made: "{{ made.stdout_lines }}"
