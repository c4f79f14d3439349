---
plugin: ansible.builtin.constructed
use_vars_plugins: true
groups:
  conformance: conformance_ports is defined
