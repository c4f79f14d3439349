"""The NX-OS commands. Importing a module registers its own."""

from tests.lab.nxos.commands import (  # noqa: F401
    acls,
    channels,
    features,
    interfaces,
    modes,
    redundancy,
    routing,
    show_config,
    show_login,
    show_neighbours,
    show_ports,
    show_system,
    show_vlans,
    show_vpc,
    switchport,
    system,
    vlans,
    vpc,
    vxlan,
)
