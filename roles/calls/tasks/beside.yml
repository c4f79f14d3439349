---
- name: Read a switch of the play that is not to be changed
  rackwire.fabric.switch_pair_info:
    ironic: "{{ hostvars[rackwire_called_switch].__rackwire_calls }}"
    switch: "{{ inventory_hostname }}"
  when: inventory_hostname != rackwire_called_switch
  register: __rackwire_beside
  ignore_errors: true
  ignore_unreachable: true

- name: Gather what they have shown
  rackwire.fabric.switch_surveys:
    registered: __rackwire_beside
  vars:
    ansible_connection: local
  when: inventory_hostname == rackwire_called_switch
  register: __rackwire_gathered
