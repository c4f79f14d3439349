---
- name: Shut all of a node's ports
  ansible.builtin.import_playbook: rackwire.fabric.change_ports
  vars:
    # The answer is one value in a list of ours, never part of a text that is parsed.
    rackwire_operations:
      - {operation: disable_port, node: "{{ quarantine_node | string }}"}
