---
- name: Work out the nodes' networks
  hosts: "{{ rackwire_node_group | default('nodes', true) }}"
  gather_facts: false
  tasks:
    - name: Read Ironic
      ansible.builtin.import_role:
        name: rackwire.fabric.nodes
        tasks_from: read
        rolespec_validate: false

- name: Configure the nodes
  hosts: "{{ hostvars.localhost.rackwire_rollout.hosts | default('!all', true) }}"
  gather_facts: false
  serial: "{{ hostvars.localhost.rackwire_rollout.batches | default(1) }}"
  tasks:
    - name: Apply os-net-config
      ansible.builtin.import_role:
        name: rackwire.fabric.nodes
        tasks_from: apply
        rolespec_validate: false

- name: Sum up
  hosts: "{{ rackwire_node_group | default('nodes', true) }}"
  gather_facts: false
  tasks:
    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
