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
    # The newest that Python 3.12 runs.
    package_pip: ansible-core~=2.21.0
  ansible_runner:
    package_pip: ansible-runner
  # The collection brings ansible.netcommon, and names its own Python libraries.
  galaxy:
    collections:
      - {name: collections/rackwire-fabric.tar.gz, type: file}
      # Name those of your own switches: cisco.ios, cisco.nxos or arista.eos. The other families need none.
      - {name: cisco.ios}
  python:
    # From 51 on, ansible-core warns about DSA whenever it starts.
    - cryptography<51
    # Only for rackwire_netbox_url.
    - pynetbox>=7.8
  system:
    - openssh-clients
    - sshpass
    - python3.12-devel [compile]
additional_build_files:
  - {src: rackwire-fabric.tar.gz, dest: collections}
