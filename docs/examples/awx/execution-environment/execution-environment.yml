---
version: 3
images:
  base_image:
    name: almalinux:9
dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core~=2.19.0
  ansible_runner:
    package_pip: ansible-runner
  # The collection brings those for IOS and Junos, and names its own Python libraries. Add arista.eos or cisco.nxos.
  galaxy:
    collections:
      - {name: collections/rackwire-fabric.tar.gz, type: file}
  # Only for rackwire_netbox_url.
  python:
    - pynetbox>=7.8
  system:
    - openssh-clients
    - sshpass
    - python3.12-devel [compile]
additional_build_files:
  - {src: rackwire-fabric.tar.gz, dest: collections}
