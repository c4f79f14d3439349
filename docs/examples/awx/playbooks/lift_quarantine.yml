---
- name: Bring a quarantined node's ports back up
  ansible.builtin.import_playbook: rackwire.fabric.change_ports
  vars:
    rackwire_operations:
      - {operation: enable_port, node: "{{ quarantine_node | string }}"}
