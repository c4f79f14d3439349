"""Reads the <config> of an edit into steps. What RFC 7950 section 8.3.1 refuses is refused before any is applied.

Steps are in the order of the XML. A `replace` sets what it names, and only then removes what it does not name.
Unverified: a real device may take another order.
"""

from dataclasses import dataclass

from lxml import etree

from tests.lab.netconf import BASE

from .errors import RpcError
from .schema import ROOT
from .spec import Kind, Spec
from .tree import spelled

OPERATION = f"{{{BASE}}}operation"
REMOVALS = ("delete", "remove")
PRUNE = "prune"  # the end of a `replace`
_SETTING = ("merge", "replace", "create")


@dataclass(frozen=True)
class Step:
    operation: str
    path: tuple[str, ...]
    spec: Spec
    value: str | None = None  # of a leaf
    named: frozenset[tuple[str, ...]] = frozenset()  # what a PRUNE keeps, as paths from `path`
    inner: int = 0  # how many of the steps after it are inside its node

    @property
    def can_fault(self):
        """A planted fault strikes a leaf, a list entry, or the removal of a container."""
        if self.operation == PRUNE:
            return False
        return self.spec.kind is not Kind.CONTAINER or self.operation in REMOVALS

    def sets(self, path):
        """Whether it gives a value to a leaf at or below this path."""
        return self.spec.is_leafy and self.operation in _SETTING and self.path[: len(path)] == path

    def __str__(self):
        value = f" {self.value}" if self.spec.kind is Kind.LEAF and self.value is not None else ""
        return f"{self.operation} {spelled(self.path)}{value}"


def steps_of(config, device, default="merge"):
    """`config` is the element whose children are the top-level nodes."""
    return _inside(config, ROOT, (), default, device)


def _inside(parent, spec, path, operation, device):
    steps, named = [], set()
    for element in parent:
        child = _spec_of(element, spec, path, device)
        own = _operation_of(element, operation)
        if child.name in spec.keys:
            if own != operation and own in REMOVALS:
                raise RpcError(
                    "bad-attribute", "a key cannot be removed", bad_attribute="operation", bad_element=child.name
                )
            named.add((child.name,))
            continue
        found = _steps_for(element, child, path, own, device)
        named.add(found[0].path[len(path) :])
        steps += found
    if operation == "replace":
        steps.append(Step(PRUNE, path, spec, named=frozenset(named)))
    return steps


def _steps_for(element, spec, parent_path, operation, device):
    path = (*parent_path, spec.name)
    if spec.kind is Kind.LEAF:
        value = _value(element, spec, path) if operation in _SETTING else None
        return [Step(operation, path, spec, value)]
    if spec.kind is Kind.LEAF_LIST:
        value = _value(element, spec, path)
        return [Step(operation, (*path, value), spec, value)]
    if spec.kind is Kind.LIST:
        spec = spec.entry
        path = (*path, _key(element, spec, path))
    # What a removed node holds must be known to the schema too, though nothing is done with it.
    inner = _inside(element, spec, path, operation, device)
    if operation in REMOVALS:
        inner = []
    return [Step(operation, path, spec, inner=len(inner)), *inner]


def _spec_of(element, parent, path, device):
    name = etree.QName(element)
    spec = parent.children.get(name.localname)
    where = spelled((*path, name.localname))
    known = spec and spec.module.name not in device.absent and spec.path not in device.unsupported
    if known and spec.config and name.namespace == spec.module.namespace:
        return spec
    if name.namespace not in [module.namespace for module in device.implemented]:
        message = f"{where}: no module has the namespace {name.namespace or ''!r}"
        raise RpcError("unknown-namespace", message, bad_element=name.localname, bad_namespace=name.namespace or "")
    raise RpcError("unknown-element", f"{where} is not configuration in {name.namespace}", bad_element=name.localname)


def _operation_of(element, inherited):
    for attribute, value in element.attrib.items():
        info = {"bad_attribute": etree.QName(attribute).localname, "bad_element": etree.QName(element).localname}
        if attribute != OPERATION:
            raise RpcError("unknown-attribute", f"the only attribute is `operation` in {BASE}", **info)
        if value not in (*_SETTING, *REMOVALS):
            raise RpcError("bad-attribute", f"{value!r} is not an operation", **info)
    return element.get(OPERATION, inherited)


def _key(element, spec, path):
    (name,) = spec.keys
    key = element.find(f"{{{spec.module.namespace}}}{name}")
    if key is None:
        raise RpcError("missing-element", f"{spelled(path)} has no key {name}", bad_element=name)
    return _value(key, spec.children[name], (*path, name))


def _value(element, spec, path):
    if len(element):
        raise RpcError("unknown-element", f"{spelled(path)} is a leaf", bad_element=etree.QName(element[0]).localname)
    try:
        return spec.type(element)
    except ValueError as mistake:
        raise RpcError("invalid-value", f"{spelled(path)}: {mistake}", bad_element=spec.name) from None
