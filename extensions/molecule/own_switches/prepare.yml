---
- name: Prepare
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Record the switches' configuration, and enrol a node on each
      ansible.builtin.command:
        argv: [python, "-m", extensions.molecule.own_switches.steps, prepare]
        chdir: "{{ playbook_dir }}/../../.."
      changed_when: true
