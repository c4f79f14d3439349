---
- name: Shut all of a node's ports
  ansible.builtin.import_playbook: rackwire.fabric.quarantine
  vars:
    # The answer is one value in a list of ours, never part of a text that is parsed.
    rackwire_nodes: ["{{ quarantine_node | default('', true) | string }}"]
