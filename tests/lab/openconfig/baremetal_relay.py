"""Stands between networking-baremetal's driver and a simulated switch, and corrects four things in the driver's XML.

They depart from RFC 6241 and the YANG models, so the switch refuses them. The driver was tested on real switches, so
some must forgive as much, but no vendor says so. That is why the switch itself stays strict.
"""

from lxml import etree

from tests.lab.netconf import BASE, serve

from . import modules
from .device import AGGREGATE_TYPE
from .netconf import converse
from .payload import OPERATION
from .request import parse

_NAMESPACES = {"if": modules.INTERFACES.namespace, "ni": modules.INSTANCE.namespace, "vlan": modules.VLAN.namespace}


class Relay:
    """Is served over SSH in the place of the switch."""

    def __init__(self, switch):
        self._switch = switch

    def __getattr__(self, name):
        return getattr(self._switch, name)

    async def serve(self, process):
        await serve(self._switch, process, self._converse)

    async def _converse(self, session, channel):
        as_sent = channel.messages()
        channel.messages = lambda: (self._corrected(text) async for text in as_sent)
        await converse(session, channel)

    def _corrected(self, text):
        message = parse(text)
        for config in message.iterfind("{*}edit-config/{*}config"):
            _mend(config, self._switch.device)
        return etree.tostring(message, encoding="unicode")


def _mend(config, device):
    """Rewrite the <config> of an edit, in place, as the standards would have it."""
    # <config> itself without NETCONF's namespace.
    config.tag = f"{{{BASE}}}config"

    # `operation` without NETCONF's namespace.
    for element in config.iterfind(".//*[@operation]"):
        element.set(OPERATION, element.attrib.pop("operation"))

    # A network instance's VLANs in the namespace of the module that defines the grouping.
    for vlans in config.findall("ni:network-instances/ni:network-instance/vlan:vlans", _NAMESPACES):
        for element in vlans.iter():
            element.tag = f"{{{modules.INSTANCE.namespace}}}{etree.QName(element).localname}"

    # An aggregate without a type, which openconfig-interfaces lets a server take from the name.
    for settings in config.findall("if:interfaces/if:interface/if:config", _NAMESPACES):
        name = settings.getparent().findtext("if:name", "", _NAMESPACES)
        if device.interface_type(name) == AGGREGATE_TYPE and settings.find("if:type", _NAMESPACES) is None:
            tag = f"{{{modules.INTERFACES.namespace}}}type"
            etree.SubElement(settings, tag, nsmap={"t": modules.IF_TYPES.namespace}).text = f"t:{AGGREGATE_TYPE}"
