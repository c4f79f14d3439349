---
- name: List the switches
  rackwire.fabric.switch_list:
  vars:
    ansible_connection: local
  run_once: true
  when: rackwire_calls is not defined

- name: Answer the calls
  when: rackwire_calls is defined
  block:
    - name: Answer the calls, unless they depend on other switches
      rackwire.fabric.switch_calls:
        calls: "{{ rackwire_calls }}"
        ask_first: true
      when: rackwire_called_switch | default('', true) in ['', inventory_hostname]
      register: __rackwire_calls

    - name: Read the play's other switches side by side
      ansible.builtin.include_tasks: beside.yml
      when:
        - rackwire_called_switch | default('', true) | length > 0
        - hostvars[rackwire_called_switch].__rackwire_calls.wants is defined

    - name: Read those switches, and answer
      ansible.builtin.include_tasks: later.yml
      when: __rackwire_calls.wants is defined
  # One call that fails, fails the task, though the others were carried out.
  always:
    - name: Give the other switch of the pair the same VNIs
      rackwire.fabric.switch_peer:
        work: "{{ __rackwire_answered.for_peer }}"
        ironic: "{{ __rackwire_answered }}"
      vars:
        __rackwire_answered: "{{ __rackwire_calls_later | default(__rackwire_calls) }}"
      delegate_to: "{{ __rackwire_answered.for_peer.host | default(inventory_hostname) }}"
      when: __rackwire_answered.for_peer is defined
