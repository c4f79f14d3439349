---
- name: Try every read on the switches
  # With no switches, localhost says so, unless --limit leaves it out: a run on no hosts would succeed.
  hosts: >-
    {% set switches = rackwire_switch_group | default('switches', true) -%}
    {{ switches if groups.get(switches) or query('ansible.builtin.inventory_hostnames', switches)
       else 'localhost' if ansible_limit is undefined
       else undef(hint='There are no switches. Put them in the group switches, or set rackwire_switch_group.') }}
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
