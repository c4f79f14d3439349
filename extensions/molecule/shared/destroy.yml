---
- name: Destroy the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop all that it started
      ansible.builtin.command:
        argv: [python, "-m", tests.lab.containers, destroy]
        chdir: "{{ playbook_dir }}/../../.."
      changed_when: true
