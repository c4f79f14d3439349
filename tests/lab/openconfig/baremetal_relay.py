"""What a device with the option `lenient` forgives. networking-baremetal's driver relies on all of it.

That driver was tested on real switches, so some must forgive as much. A client that follows the standards needs none.
"""

from lxml import etree

from . import modules
from .device import AGGREGATE_TYPE
from .payload import OPERATION

_NAMESPACES = {"if": modules.INTERFACES.namespace, "ni": modules.INSTANCE.namespace, "vlan": modules.VLAN.namespace}


def mend(config, device):
    """Rewrite the <config> of an edit, in place, as the standards would have it."""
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
