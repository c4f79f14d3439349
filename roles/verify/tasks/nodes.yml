---
- name: Work out what each node should reach
  rackwire.fabric.node_probes:
  run_once: true
  register: __rackwire_probes

- name: Ping from the node
  rackwire.fabric.node_probe:
    probes: "{{ __rackwire_probes.probes[inventory_hostname] }}"
  when: inventory_hostname in __rackwire_probes.probes
  register: __rackwire_probe
  ignore_errors: true
  ignore_unreachable: true
