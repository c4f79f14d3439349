"""The change on Junos, against the vendor's resource modules."""

from tests.lab.models import MODELS

MODEL = MODELS["junos-els"]
LABEL = "Junos"
TIMES_FASTER = 4
# The modules cannot set this.
BLANK = "set chassis aggregated-devices ethernet device-count 8"


def interfaces(channel, ports, mode, vlans):
    switched = [{"name": channel or ports[0], **vlans}]
    members = [{"member": port} for port in ports]
    return switched, [{"name": channel, "mode": "active", "members": members}] if channel else []
