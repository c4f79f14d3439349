---
- name: Create the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start Ironic, the switches and the nodes
      ansible.builtin.command:
        argv: [python, "-m", tests.lab.containers, create, "{{ lookup('env', 'MOLECULE_SCENARIO_NAME') }}"]
        chdir: "{{ playbook_dir }}/../../.."
      changed_when: true
