---
- name: Record in NetBox what the switches have on our ports
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Update NetBox
      ansible.builtin.import_role:
        name: rackwire.fabric.netbox
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
