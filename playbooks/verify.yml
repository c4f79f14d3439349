---
- name: Examine the switches and the cabling
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Examine
      ansible.builtin.import_role:
        name: rackwire.fabric.verify
        rolespec_validate: false

- name: Try the network from the nodes
  # An inventory need have no nodes, so Ansible is not to warn of that.
  hosts: "{{ rackwire_node_group | default('nodes' if 'nodes' in groups else '!all', true) }}"
  gather_facts: false
  tasks:
    - name: Ping
      ansible.builtin.import_role:
        name: rackwire.fabric.verify
        tasks_from: nodes
        rolespec_validate: false

- name: Sum up
  hosts:
    - "{{ rackwire_switch_group | default('switches', true) }}"
    - "{{ rackwire_node_group | default('nodes' if 'nodes' in groups else '&all', true) }}"
  gather_facts: false
  tasks:
    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
