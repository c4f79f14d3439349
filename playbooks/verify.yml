---
- name: Examine the switches and the cabling
  # With no switches, localhost says so, unless --limit leaves it out: a run on no hosts would succeed.
  hosts: >-
    {% set switches = rackwire_switch_group | default('switches', true) -%}
    {{ switches if groups.get(switches) or query('ansible.builtin.inventory_hostnames', switches)
       else 'localhost' if ansible_limit is undefined
       else undef(hint='There are no switches. Put them in the group switches, or set rackwire_switch_group.') }}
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
