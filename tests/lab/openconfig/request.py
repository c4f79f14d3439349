"""Reads an RPC's operation and parameters, as ietf-netconf.yang defines and RFC 7950 section 7.14.4 encodes them."""

import re

from lxml import etree

from tests.lab.netconf import BASE

from .errors import RpcError, protocol_error

WITH_DEFAULTS = "{urn:ietf:params:xml:ns:yang:ietf-netconf-with-defaults}with-defaults"
_FILTER_ATTRIBUTES = ("type", "select")


def parse(text):
    """RFC 6241 section 3.2 forbids a document type declaration."""
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=False, huge_tree=True)
    try:
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as mistake:
        raise RpcError("malformed-message", str(mistake), layer="rpc") from None
    if root.getroottree().docinfo.doctype:
        raise RpcError("malformed-message", "a message may have no DOCTYPE", layer="rpc")
    return root


def local(element):
    return etree.QName(element).localname


def name_of(element, namespace=BASE):
    """The name of an element of this namespace. Any other is spelled with its namespace, and so matches no name."""
    name = etree.QName(element)
    return name.localname if name.namespace == namespace else f"{{{name.namespace or ''}}}{name.localname}"


def has_text(element):
    return bool((element.text or "").strip() or any((child.tail or "").strip() for child in element))


def log_entry(operation):
    """The operation on one line, without the prefix and declarations that it has from its envelope."""
    text = " ".join(etree.tostring(operation, encoding="unicode", with_tail=False).split())
    if operation.prefix:
        text = re.sub(f"(</?){re.escape(operation.prefix)}:", r"\1", text)
    start, bracket, rest = text.partition(">")
    return re.sub(rf' xmlns(:[\w.-]+)?="{re.escape(BASE)}"', "", start) + bracket + rest


def _refuse_attributes(element, allowed=()):
    for attribute in element.attrib:
        if attribute not in allowed:
            info = {"bad_attribute": etree.QName(attribute).localname, "bad_element": local(element)}
            raise protocol_error("unknown-attribute", f"<{local(element)}> takes no attribute {attribute}", **info)


def _refuse_text(element):
    if has_text(element):
        raise protocol_error("bad-element", f"<{local(element)}> holds no text", bad_element=local(element))


def empty(element):
    """YANG's type of that name."""
    if has_text(element):
        raise ValueError("it takes no value")
    return True


class Parameters:
    """The children of an operation, which may have only the given names, in that order and in its own namespace."""

    def __init__(self, element, *names):
        _refuse_attributes(element)
        _refuse_text(element)
        self._found = {}
        to_come = list(names)
        for child in element:
            name = child.tag if child.tag == WITH_DEFAULTS else name_of(child, etree.QName(element).namespace)
            if name not in to_come:
                message = f"<{local(element)}> does not take <{name}> {'here' if name in names else 'on this device'}"
                raise protocol_error("unknown-element", message, bad_element=local(child))
            _refuse_attributes(child, _FILTER_ATTRIBUTES if name == "filter" else ())
            to_come = to_come[to_come.index(name) + 1 :]
            self._found[name] = child

    def __contains__(self, name):
        return name in self._found

    def element(self, name):
        if name not in self:
            raise protocol_error("missing-element", f"<{name}> is missing", bad_element=name)
        return self._found[name]

    def value(self, name, type, default=None):
        """`type` is one of `values`."""
        if name not in self:
            return default
        element = self._found[name]
        if len(element):
            raise protocol_error("unknown-element", f"<{local(element)}> is a leaf", bad_element=local(element[0]))
        try:
            return type(element)
        except ValueError as mistake:
            raise protocol_error("invalid-value", f"<{name}>: {mistake}", bad_element=local(element)) from None

    def choice(self, name, allowed):
        """The name of the one element in a <source> or a <target>."""
        parent = self.element(name)
        _refuse_text(parent)
        if len(parent) != 1:
            raise protocol_error("bad-element", f"<{name}> must name one datastore", bad_element=name)
        chosen = name_of(parent[0])
        if chosen.startswith("{"):
            raise protocol_error("unknown-element", f"<{name}> does not take <{chosen}>", bad_element=local(parent[0]))
        if chosen not in allowed:
            raise protocol_error("operation-not-supported", f"<{chosen}> cannot be the {name} on this device")
        if chosen != "config":
            Parameters(parent[0])
        return chosen
