"""The change on NX-OS, against the vendor's resource modules."""

from tests.lab.models import MODELS

MODEL = MODELS["nxos"]
LABEL = "NX-OS"
TIMES_FASTER = 3.5
TIMES_FASTER_THAN_UNTUNED = 7


def interfaces(channel, ports, mode, vlans):
    if trunk := vlans.get("trunk"):
        vlans = {"trunk": {**trunk, "allowed_vlans": ",".join(trunk["allowed_vlans"])}}
    switched = [{"name": channel or ports[0], "mode": mode, **vlans}]
    members = [{"member": port, "mode": "active", "force": True} for port in ports]
    return switched, [{"name": channel, "members": members}] if channel else []
