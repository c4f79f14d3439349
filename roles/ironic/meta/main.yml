---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Read Ironic, or store the nodes' addresses in it
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
