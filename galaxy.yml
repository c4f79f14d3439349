---
namespace: rackwire
name: fabric
version: 0.3.0
readme: README.md
authors:
  - The rackwire.fabric maintainers
description: Make top-of-rack switches and bare-metal nodes match what OpenStack Ironic knows, without Neutron.
license:
  - GPL-3.0-or-later
tags: [networking, infrastructure, openstack, ironic, baremetal, cisco, junos, arista, sonic]
repository: https://example.com/rackwire/fabric  # Galaxy requires one; replace it when publishing
# No vendor's collection: a run names the one that a switch lacks.
dependencies:
  ansible.netcommon: ">=7.0.0"
build_ignore:
  - .*
  - "*/.*"
  - "*.tar.gz"
  - dist
  # Ironic finds its driver only in a pip install, and the Molecule scenarios need the lab in tests.
  - extensions
  - tests
  - requirements
  - ARCHITECTURE.md
  - CONTRIBUTING.md
  - Makefile
  - hatch_build.py
  - pyproject.toml
  - rackwire-output
