"""The part of OpenConfig in `check_switches`. The driver's own reading methods send every read that it has."""

from typing import ClassVar

from ...checkup import NO_WAY_BACK, Checkup, Rights, timer_of
from ...netconf import Rpc
from ...sieves import system_description, xml_keeping
from ...transport import Netconf
from .device import read_device
from .models import Module

_OF_A_PORT = "(/(config|state))?/(name|type|description|enabled|mtu|management|oper-status)"
_OF_ITS_LINK = (
    "/(ethernet|aggregation)/(config/(aggregate-id|lag-type)"
    "|switched-vlan/config/(interface-mode|access-vlan|native-vlan|trunk-vlans))"
)
_OF_ITS_ROUTING = (
    "/subinterfaces/subinterface/(index|ipv[46]/(addresses/address/ip|unnumbered/config/enabled|config/dhcp-client))"
)
_NEIGHBOUR = "lldp/interfaces/interface/neighbors/neighbor"
# Whole paths, since a vendor may add a leaf of any name anywhere, and a device may ignore our filter.
_READ = (
    f"interfaces/interface({_OF_A_PORT}|{_OF_ITS_LINK}|{_OF_ITS_ROUTING})",
    "(lacp|stp|lldp)/interfaces/interface(/(config|state))?/(name|enabled|edge-port|lacp-mode)",
    "lacp/interfaces/interface/members/member/(interface|state/distributing)",
    "lldp/(config|state)/(enabled|chassis-id)",
    f"{_NEIGHBOUR}/(state/(chassis-id|port-id|system-name)|capabilities/capability/(name|state/enabled))",
    "network-instances/network-instance/(name|vlans/vlan(/config)?/(vlan-id|status))",
    "network-instances/network-instance/fdb/mac-table/entries/entry/(mac-address|interface/interface-ref/state/interface)",
    "(modules-state|yang-library/module-set)/module/(name|revision|feature|deviation(/name)?)",
    "netconf-state/(schemas/schema/identifier|datastores/datastore/(name|locks/global-lock/locked-by-session))",
)
_TOP = "(/rpc-reply)?/data/"


class OpenConfigCheckup(Checkup):
    sieves: ClassVar = {
        ".*": xml_keeping(
            f"{_TOP}({'|'.join(_READ)})", {f"{_TOP}{_NEIGHBOUR}/state/system-description": system_description}
        )
    }

    def __init__(self, transport: Netconf) -> None:
        self._rpc = Rpc(transport)

    def product(self) -> str:
        """None of the models that we use has either, so this says what matters instead."""
        device = read_device(self._rpc)
        edges = "" if device.has(Module.STP) else ", without edge ports"
        return f"a device of unknown model and release, edited in its {device.target} datastore{edges}"

    def rights(self) -> Rights:
        return Rights("NETCONF does not show whether it may edit")

    def way_back(self, minutes: int) -> str:
        if read_device(self._rpc).has_timer:
            return timer_of(minutes, "a confirmed commit, which also ends with the session")
        return NO_WAY_BACK

    def saving(self) -> str:
        if "startup" in read_device(self._rpc).capabilities:
            return "`copy-config` to startup, once a change has been read back"
        return "it has no startup datastore"

    def lacks_for_lacp(self) -> list[str]:
        device = read_device(self._rpc)
        return [f"the model {each.yang_name}" for each in (Module.AGGREGATE, Module.LACP) if not device.has(each)]
