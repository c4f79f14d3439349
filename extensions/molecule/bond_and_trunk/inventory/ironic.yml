---
plugin: rackwire.fabric.ironic
compose:
  ansible_host: "'192.0.2.50'"  # its management port
  ansible_timeout: "120"
