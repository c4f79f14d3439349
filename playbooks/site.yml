---
- name: Store the addresses, and make the switches match Ironic
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  tasks:
    - name: Update Ironic
      ansible.builtin.import_role:
        name: rackwire.fabric.ironic
        tasks_from: update
        rolespec_validate: false

    - name: Configure the switches
      ansible.builtin.import_role:
        name: rackwire.fabric.switches
        rolespec_validate: false

    - name: Give the inventory the new addresses
      ansible.builtin.include_role:
        name: rackwire.fabric.nodes
        tasks_from: refresh
        rolespec_validate: false
      when: __rackwire_update is changed and not ansible_check_mode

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
  hosts:
    - "{{ rackwire_switch_group | default('switches', true) }}"
    - "{{ rackwire_node_group | default('nodes', true) }}"
  gather_facts: false
  tasks:
    - name: Sum up
      ansible.builtin.import_role:
        name: rackwire.fabric.summary
        rolespec_validate: false
