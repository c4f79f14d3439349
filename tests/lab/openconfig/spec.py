"""The kinds of schema node, and the walks over a tree that need nothing but its schema."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum

from . import values
from .modules import Module
from .tree import EMPTY, Node, remembered

Kind = Enum("Kind", "CONTAINER LIST ENTRY LEAF LEAF_LIST")


@dataclass(eq=False)
class Spec:
    name: str
    kind: Kind
    children: dict = field(default_factory=dict)  # of a container or an entry
    entry: "Spec | None" = None  # of a list
    keys: tuple[str, ...] = ()  # of an entry
    type: Callable = values.string
    default: str | None = None
    mandatory: bool = False
    names_interface: bool = False  # a leafref to /interfaces/interface/name
    when: Callable | None = None  # takes the parent's data
    config: bool = True
    module: Module | None = None  # its parent's, unless it is given
    opens_namespace: bool = False  # its module is not its parent's
    depth: int = -1
    path: str = ""  # from the root, such as `stp/interfaces`

    def below(self, name):
        """The Spec of what a tree has under this name or key."""
        return self.entry or self.children[name]

    @property
    def is_leafy(self):
        return self.kind in (Kind.LEAF, Kind.LEAF_LIST)


def leaf(name, type=values.string, **details):
    return Spec(name, Kind.LEAF, type=type, **details)


def leaves(names):
    """Leaves of state, which are never parsed and so need no type."""
    return [leaf(name) for name in names.split()]


def leaf_list(name, type=values.string, **details):
    return Spec(name, Kind.LEAF_LIST, type=type, **details)


def container(name, *children, **details):
    return Spec(name, Kind.CONTAINER, {child.name: child for child in children}, **details)


def keyed_list(name, keys, *children, **details):
    """Its keys' leaves are made here, with the types of their namesakes in `config`."""
    named = {child.name: child for child in children}
    typed = named["config"].children if "config" in named else {}
    key_leaves = {key: leaf(key, typed[key].type if key in typed else values.string) for key in keys.split()}
    return Spec(name, Kind.LIST, entry=Spec(name, Kind.ENTRY, key_leaves | named, keys=tuple(key_leaves)), **details)


def settings(*configured, state=()):
    """OpenConfig's pair of containers: `state` repeats the leaves of `config`, and adds its own."""
    return container("config", *configured), container("state", *map(replace, configured), *state, config=False)


def schema_of(*tops):
    """The root, with each node's module, depth and path filled in."""

    def place(spec, parent):
        spec.module = spec.module or parent.module
        spec.opens_namespace = spec.module is not parent.module
        spec.depth = parent.depth + 1
        spec.path = f"{parent.path}/{spec.name}".removeprefix("/")
        if spec.entry:
            spec.entry.module = spec.module
            place(spec.entry, parent)
        for child in spec.children.values():
            place(child, spec)

    root = container("", *tops)
    for top in tops:
        place(top, root)
    return root


@remembered
def without_modules(node, spec, names):
    """The tree without the data of the modules of these names."""
    kept = Node()
    for name, data in node.items():
        child = spec.below(name)
        if not child.is_leafy:
            data = without_modules(data, child, names)
        if child.module.name not in names and data != EMPTY:
            kept[name] = data
    return node if kept == node else kept


@remembered
def without_path(node, spec, names):
    """The tree without what a path of the schema leads to, in every entry of each list on the way."""
    if spec.entry:
        return Node((key, without_path(entry, spec.entry, names)) for key, entry in node.items())
    name, rest = names[0], names[1:]
    if name not in node:
        return node
    return node.put((name,), without_path(node[name], spec.children[name], rest) if rest else None)


@remembered
def with_defaults(node, spec):
    """The tree with each default that is in use (RFC 7950 section 7.6.1)."""
    if spec.kind is Kind.LIST:
        return Node((key, with_defaults(entry, spec.entry)) for key, entry in node.items())
    filled = Node(node)
    for name, child in spec.children.items():
        if not child.config or (child.when and not child.when(node)):
            continue
        if child.default is not None:
            filled.setdefault(name, child.default)
        elif not child.is_leafy and (data := with_defaults(node.at(name), child)):
            filled[name] = data
    return filled
