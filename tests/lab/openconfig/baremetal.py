"""Has networking-baremetal's own `netconf-openconfig` driver configure a simulated switch, over SSH on loopback.

The package depends on all of Neutron, but the driver imports only neutron-lib and libraries that Ironic has too. So
`make setup` puts those two packages in a folder of their own, and they run in the Python of the lab's Ironic.
RACKWIRE_NETWORKING_BAREMETAL names another folder.
"""

import json
import os
import subprocess
from pathlib import Path

from tests.lab.ironic import BIN
from tests.lab.ssh import PASSWORD, USER, serving

from .baremetal_relay import Relay

PACKAGES = Path(os.environ.get("RACKWIRE_NETWORKING_BAREMETAL") or BIN.parents[1] / "networking-baremetal").resolve()
_SCRIPT = Path(__file__).with_name("baremetal_script.py")


def is_installed():
    return (PACKAGES / "networking_baremetal").is_dir() and (BIN / "python").exists()


def network(vlan):
    """A request to create a VLAN network."""
    return {"vlan": vlan}


def port(vlan, *names, bond_mode=None, mtu=1500):
    """A request to bind a port with these links. `802.3ad` makes it an LACP bond."""
    return {"vlan": vlan, "links": names, "bond_mode": bond_mode, "mtu": mtu}


def configure(switch, *requests, corrected=True):
    """Raises RuntimeError if the driver fails, as it does unless its XML is `corrected` on the way."""
    with serving(Relay(switch) if corrected else switch) as tcp_port:
        options = {
            "host": "127.0.0.1",
            "port": tcp_port,
            "username": USER,
            "password": PASSWORD,
            "key_filename": "",
            "hostkey_verify": False,
            "allow_agent": False,
            "look_for_keys": False,
            "network_instance": switch.device.network_instance,
            "link_aggregate_prefix": switch.device.aggregate_prefix,
        }
        # -P keeps this folder off the path, where `profile.py` would hide Python's own module.
        finished = subprocess.run(
            [BIN / "python", "-P", _SCRIPT],
            input=json.dumps({"options": options, "requests": requests}),
            env=os.environ | {"PYTHONPATH": str(PACKAGES)},
            capture_output=True,
            text=True,
            timeout=120,
        )
    if finished.returncode:
        raise RuntimeError(f"networking-baremetal failed:\n{finished.stderr}")
