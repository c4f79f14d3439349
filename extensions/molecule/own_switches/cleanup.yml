---
- name: Cleanup
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Restore the ports, and check that each switch is as it was
      ansible.builtin.command:
        argv: [python, "-m", extensions.molecule.own_switches.steps, cleanup]
        chdir: "{{ playbook_dir }}/../../.."
      changed_when: true
