---
- name: Ask NetBox for the time of its last edit
  rackwire.fabric.netbox_info:
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_before_recording

- name: Read our ports
  rackwire.fabric.switch_netbox_info:
    ironic: "{{ __rackwire_before_recording.briefing }}"
  register: __rackwire_our_ports
  ignore_errors: true
  ignore_unreachable: true

- name: Write to NetBox what differs
  rackwire.fabric.netbox_interfaces:
    begun: "{{ __rackwire_before_recording }}"
    registered: __rackwire_our_ports
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_netbox
