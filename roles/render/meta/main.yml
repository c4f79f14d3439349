---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Write the fabric's intent to files
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
