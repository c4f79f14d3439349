---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Record our switch ports in NetBox
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
