"""The two simulated models. Other differences stand beside the commands that they affect.

Source: Catalyst 3750 Software Configuration Guide, "EtherChannel Configuration Guidelines" (48 groups).
Unverified: the description limits, the VLAN limits and the 9300's highest group.
"""

from typing import NamedTuple

XE, CLASSIC = "ios-xe", "ios-15"


class Model(NamedTuple):
    name: str
    hardware: str
    version: str
    management_port: str
    highest_group: int
    longest_description: int
    most_vlans: int

    @property
    def xe(self):
        return self.name == XE


MODELS = {
    XE: Model(XE, "C9300-48T", "17.9", "GigabitEthernet0/0", 128, 200, 4094),
    CLASSIC: Model(CLASSIC, "WS-C3750X-48", "15.2", "FastEthernet0", 48, 240, 1005),
}
