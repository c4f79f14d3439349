---
- name: Restore SONiC
  ansible.builtin.raw: "{{ item | map('quote') | join(' ') }}"
  loop: "{{ steps[inventory_hostname] }}"
  changed_when: true
