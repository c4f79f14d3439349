---
- name: Store the nodes' addresses
  ansible.builtin.import_playbook: rackwire.fabric.update_ironic

- name: Deploy them
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Put them on the provisioning network, boot them by DHCP, and make them active
      ansible.builtin.command:
        argv: [python, "-m", extensions.molecule.spine_and_leaf.lab]
        chdir: "{{ playbook_dir }}/../../.."
      changed_when: true
