---
- name: Sum up
  vars:
    # Or each task would load the switch's connection plugin, which takes longer than its work.
    ansible_connection: local
    __rackwire_no_results: &no_results
      __rackwire_render: {}
      __rackwire_update: {}
      __rackwire_ironic: {}
      __rackwire_switch: {}
      __rackwire_history: {}
      __rackwire_netbox: {}
      __rackwire_import: {}
      __rackwire_node_intents: {}
      __rackwire_node: {}
      __rackwire_cabling: {}
      __rackwire_verified: {}
      __rackwire_probes: {}
      __rackwire_probe: {}
      __rackwire_switch_later: {}
      __rackwire_peer: {}
      __rackwire_quarantine: {}
      __rackwire_choice: {}
      __rackwire_check: {}
  block:
    - name: Gather the results
      rackwire.fabric.report:
        registered: "{{ __rackwire_no_results | list }}"
        dest: "{{ rackwire_report_file | default(omit, true) }}"
        verify: "{{ __rackwire_verified | default({}) | length > 0 }}"
      run_once: true
      register: __rackwire_report

    # Registered results outlive their playbook, and the summary of one that is chained to it would repeat them.
    - name: Forget the results
      ansible.builtin.set_fact: *no_results
      run_once: true

    - name: Publish the problems, the changes and the plans' digests
      ansible.builtin.set_stats:
        data: "{{ __rackwire_report.stats }}"
        aggregate: false
      run_once: true

    - name: Summary
      rackwire.fabric.summary:
        lines: "{{ __rackwire_report.summary }}"
      run_once: true

    - name: Fail where there were errors
      rackwire.fabric.summary:
        failure: >-
          The summary above lists {{ __rackwire_report.errors }} error(s).
          docs/reference/problems.md explains the codes in brackets.
      when: inventory_hostname in __rackwire_report.failed_hosts
      # To be skipped once, and not in a fork for each host.
      run_once: "{{ __rackwire_report.failed_hosts | length == 0 }}"
