"""The change on IOS, against the vendor's resource modules."""

from tests.lab.models import MODELS

MODEL = MODELS["ios-xe"]
LABEL = "IOS"
TIMES_FASTER = 3.5
TIMES_FASTER_THAN_UNTUNED = 10
TIMES_FASTER_WHEN_HARDER = 1
MOST_COMMANDS = 200


def interfaces(channel, ports, mode, vlans):
    switched = [{"name": name, "mode": mode, **vlans} for name in (channel, *ports) if name]
    members = [{"member": port, "mode": "active"} for port in ports]
    return switched, [{"name": channel, "members": members}] if channel else []
