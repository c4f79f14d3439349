---
- name: Shut all the ports of the nodes in rackwire_nodes
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Change the ports
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        tasks_from: quarantine
        rolespec_validate: false

    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
