---
- name: Ask Ironic about the nodes and their tenants
  rackwire.fabric.ironic_info:
    for_operations: "{{ __rackwire_operations | default(rackwire_operations) | default([]) }}"
  vars:
    ansible_connection: local
  run_once: true
  register: __rackwire_cables
  ignore_errors: true

- name: Carry out the operations, unless they depend on other switches
  rackwire.fabric.switch_ports:
    # To hand each switch a long list would take longer than to change it.
    operations: &own_operations >-
      {{ __rackwire_cables.shares.token
         if inventory_hostname not in __rackwire_cables.with_own_list | default([inventory_hostname])
         else __rackwire_operations | default(rackwire_operations) | default([]) }}
    ironic: "{{ __rackwire_cables }}"
    ask_first: true
    defer_failure: true
  register: __rackwire_switch
  ignore_errors: true
  ignore_unreachable: true

- name: Read those switches
  ansible.builtin.include_tasks: outside.yml
  vars:
    __rackwire_asking: __rackwire_switch
    __rackwire_surveyed: "{{ __rackwire_cables }}"
  when: __rackwire_switch.wants is defined

- name: Carry out the operations that waited
  rackwire.fabric.switch_ports:
    operations: *own_operations
    ironic: "{{ __rackwire_cables }}"
    pair_info: __rackwire_outside
    defer_failure: true
  when: __rackwire_switch.wants is defined
  register: __rackwire_switch_later
  ignore_errors: true
  ignore_unreachable: true

- name: Give the other switch of the pair the same VNIs
  rackwire.fabric.switch_peer:
    work: "{{ __rackwire_for_peer }}"
    ironic: "{{ __rackwire_cables }}"
    defer_failure: true
  vars:
    __rackwire_for_peer: >-
      {{ __rackwire_switch_later.for_peer | default(__rackwire_switch.for_peer) | default({}, true) }}
  delegate_to: "{{ __rackwire_for_peer.host | default(inventory_hostname) }}"
  when: __rackwire_for_peer | length > 0
  register: __rackwire_peer
  ignore_errors: true
  ignore_unreachable: true

- name: Record the quarantines in Ironic
  rackwire.fabric.ironic_quarantine:
    ironic: "{{ __rackwire_cables }}"
    registered: [__rackwire_switch, __rackwire_switch_later]
  vars:
    ansible_connection: local
  run_once: true
  when: __rackwire_cables.quarantines is defined
  register: __rackwire_quarantine
  ignore_errors: true
