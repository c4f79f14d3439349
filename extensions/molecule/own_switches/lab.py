"""Ironic, and unless the user brought switches, one of each model with something on its ports to restore."""

import os

from tests.lab.containers.podman import scratch
from tests.lab.containers.topology import Switch
from tests.lab.models import MODELS

_IOS = """
vlan 77
interface GigabitEthernet1/0/1
 description someone's spare
 switchport access vlan 77
 switchport mode access
interface GigabitEthernet1/0/3
 description not named
"""
_JUNOS = """
set vlans spare vlan-id 77
set interfaces xe-0/0/1 description "someone's spare"
set interfaces xe-0/0/1 unit 0 family ethernet-switching vlan members spare
set interfaces xe-0/0/3 description "not named"
set protocols rstp interface all
"""


def build(lab):
    if os.environ["RACKWIRE_LAB_INVENTORY"].startswith(str(scratch())):
        switches = [Switch(name, model, number) for number, (name, model) in enumerate(MODELS.items(), 1)]
        for switch in switches:
            lab.switch(switch, _IOS if switch.model.is_ios else _JUNOS)
        lab.power_on()
        lab.inventory({each: {"conformance_ports": [each.model.port(1), each.model.port(2)]} for each in switches})
    lab.start_ironic()
