---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Answer the calls of the ironic-networking service
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
