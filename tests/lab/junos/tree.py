"""A configuration: a tree of statements, each typed by the schema."""

import re
from functools import cache

_KINDS = {"ge": 0, "xe": 0, "et": 0}


@cache
def natural(name):
    """Junos lists ports by position, whatever their speed, and before every other interface."""
    parts = re.split(r"(\d+)", name)
    if "/" in name and name[:2] in _KINDS:
        parts[0] = ""
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))


class Node:
    """A statement. `value` is a leaf's value, a list entry's key, or one value of a leaf-list."""

    __slots__ = ("children", "group", "inactive", "range", "spec", "value")

    def __init__(self, spec, value=None, group=None, range=None):
        self.spec = spec
        self.value = value
        self.children = {}  # (name, key or None): Node
        self.inactive = False
        self.group = group  # where it was inherited from
        self.range = range

    @property
    def slot(self):
        return self.spec.name, self.value if self.spec.keyed else None

    @property
    def hollow(self):
        """Empty, and meaningless when empty."""
        return self.spec.nests and not self.spec.presence and not self.children

    def add(self, child):
        self.children[child.slot] = child
        return child

    def copy(self, *, active_only=False):
        twin = Node(self.spec, self.value, self.group, self.range)
        twin.inactive = self.inactive
        for slot, child in self.children.items():
            if not (active_only and child.inactive):
                twin.children[slot] = child.copy(active_only=active_only)
        return twin

    def get(self, *steps):
        """The statement down these names, or (name, key) pairs; else None."""
        node = self
        for step in steps:
            node = node.children.get((step, None) if isinstance(step, str) else step)
            if node is None:
                return None
        return node

    def text(self, *steps):
        node = self.get(*steps)
        return node.value if node else None

    def each(self, *steps):
        """The entries of the list or leaf-list that the last step names."""
        parent = self.get(*steps[:-1])
        return [child for slot, child in parent.children.items() if slot[0] == steps[-1]] if parent else []

    def values(self, *steps):
        return [child.value for child in self.each(*steps)]

    def ordered(self):
        if len(self.children) < 2:
            return list(self.children.values())
        order = self.spec.order
        return sorted(
            self.children.values(),
            key=lambda child: (order.get(child.spec.name, len(order)), natural(child.value) if child.spec.sort else ()),
        )
