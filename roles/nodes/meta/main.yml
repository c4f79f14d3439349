---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Apply os-net-config on Ironic's active nodes
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
