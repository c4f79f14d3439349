---
# Deploys one available node, with its network_data.json in the config drive. Run update_ironic first.
- name: Deploy a node with its networks
  hosts: localhost
  gather_facts: false
  vars:
    switches: "{{ groups.switches | map('extract', hostvars) }}"
  tasks:
    - name: Read Ironic
      ansible.builtin.import_role:
        name: rackwire.fabric.ironic

    # With authentication, add url_username and url_password, or an X-Auth-Token header.
    - name: Ask Ironic to deploy it
      ansible.builtin.uri:
        url: "{{ rackwire_ironic_url }}/v1/nodes/{{ node }}/states/provision"
        method: PUT
        headers:
          X-OpenStack-Ironic-API-Version: "1.66"
        body_format: json
        body:
          target: active
          configdrive:
            meta_data:
              hostname: "{{ node }}"
            network_data: "{{ rackwire_fleet | rackwire.fabric.network_data(node, switches) }}"
        status_code: 202
      changed_when: true
