"""A fragment as the content of an <edit-config>, with a line for each entry of a list."""

import re
from dataclasses import replace

from ...model.vlans import Vlans, spans
from ...switch.config import Interface
from ...switch.fragment import Fragment
from .edits import Entry, as_xml, interface_entries, named_interface, vlan_entry
from .models import Module, identity, leaf, node
from .mtu import MtuSpelling
from .ports import AGGREGATE, ETHERNET, Settings


def openconfig_fragment(fragment: Fragment, instance: str, mtu: MtuSpelling) -> str:
    names = {vlan: name if vlan in fragment.named_vlans else "" for vlan, name in fragment.vlans.items()}
    entries = [vlan_entry(vlan, instance, name) for vlan, name in names.items()]
    for each in fragment.interfaces:
        # The link is stated even where it is up, since another tool may have shut it.
        ours = replace(each.syntax, has_stp_entry=each.syntax.is_edge)
        entries += interface_entries(each.name, Settings(enabled=not each.enabled), ours, mtu)
    for each in fragment.marked:
        ours = Settings(each.is_channel, each.description, each.enabled)
        entries += interface_entries(each.name, Settings(), ours, mtu)
    entries += (_addition(*each) for each in fragment.additions)
    lines = (replace(each, xml="\n  " + each.xml.replace("\n", "&#10;").replace("\r", "&#13;")) for each in entries)
    text = re.sub(r"(</interface>|</vlan>)(?=</)", "\\1\n", as_xml(list(lines)))
    return (text and f"{text}\n") + "".join(f"<!-- {note} -->\n" for note in fragment.notes)


def _addition(uplink: Interface, vlans: Vlans) -> Entry:
    """A merge adds to a leaf-list."""
    listed = (leaf("trunk-vlans", span.replace("-", "..")) for span in spans(vlans))
    switched = node("switched-vlan/config", *listed, module=Module.VLAN)
    link, module = ("aggregation", Module.AGGREGATE) if uplink.is_channel else ("ethernet", Module.ETHERNET)
    kind = identity("type", Module.IF_TYPES, AGGREGATE if uplink.is_channel else ETHERNET)
    xml = named_interface(uplink.name, [kind], node(link, switched, module=module))
    return Entry(Module.INTERFACES, "interfaces", xml)
