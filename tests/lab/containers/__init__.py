"""The lab with real traffic: simulated switches over Open vSwitch, and nodes in containers or QEMU.

`runner` gives each scenario its namespaces, and `topology` builds its lab there from `image`, `podman` and `guest`.
`dataplane` and `filters` run inside a switch's container. `probes` is what the checks use.
"""
