---
galaxy_info:
  author: The rackwire.fabric maintainers
  description: Sum up a run, and fail on its errors
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
dependencies: []
