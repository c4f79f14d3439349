"""The change on EOS, against the vendor's resource modules."""

from tests.lab.models import MODELS

MODEL = MODELS["eos"]
LABEL = "EOS"
TIMES_FASTER = 3.5
TIMES_FASTER_THAN_UNTUNED = 7


def interfaces(channel, ports, mode, vlans):
    if trunk := vlans.get("trunk"):
        vlans = {"trunk": {"native_vlan": trunk["native_vlan"], "trunk_allowed_vlans": trunk["allowed_vlans"]}}
    switched = [{"name": channel or ports[0], "mode": mode, **vlans}]
    members = [{"member": port, "mode": "active"} for port in ports]
    return switched, [{"name": channel, "members": members}] if channel else []
