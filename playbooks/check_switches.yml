---
- name: Try every read on the switches
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Check
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        tasks_from: check
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
      vars:
        # The inventory's report is of the fabric, about which this run says nothing.
        rackwire_report_file: ""
