---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Make switches match Ironic, or carry out single operations
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
