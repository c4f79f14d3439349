---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run the scenario's checks, which build on each other
      ansible.builtin.command:
        argv:
          - pytest
          - --exitfirst
          - --verbose
          - --durations=0
          - --tb=short
          - -pno:cacheprovider
          - "{{ lookup('env', 'MOLECULE_SCENARIO_DIRECTORY') }}/checks.py"
        chdir: "{{ playbook_dir }}/../../.."
      register: checks
      changed_when: false
      failed_when: false

    - name: Show them
      ansible.builtin.debug:
        msg: "{{ checks.stdout_lines + checks.stderr_lines }}"
      failed_when: checks.rc != 0
