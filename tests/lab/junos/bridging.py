"""What an expanded configuration does to frames.

Juniper's page "native-vlan-id": a trunk drops untagged frames unless its native VLAN is one that it carries.
Unverified: before ELS, a native VLAN that is also a member leaves tagged; an interface's own spanning-tree entry
replaces the one for `all`; the MTU counts 14 bytes of header, and 18 with `vlan-tagging`.
"""

from dataclasses import replace

from tests.lab.switch import PortView

from .values import span_ids

SPANNING_TREES = ("stp", "rstp", "mstp", "vstp")


def bundle_of(interface):
    return interface.text("ether-options", "802.3ad", "bundle") or interface.text(
        "gigether-options", "802.3ad", "bundle"
    )


def is_tagging(interface):
    return bool(interface.get("vlan-tagging") or interface.get("flexible-vlan-tagging"))


def ip_mtu(interface):
    mtu = interface.text("mtu")
    return int(mtu) - (18 if is_tagging(interface) else 14) if mtu else 1500


def is_trunk(family):
    return (family.text("interface-mode") or family.text("port-mode") or "access") != "access"


class Bridge:
    """The interfaces and VLANs of one expanded configuration."""

    def __init__(self, tree, model):
        self.tree = tree
        self.model = model
        self.interfaces = {node.value: node for node in tree.each("interfaces", "interface")}
        self.device_count = int(tree.text("chassis", "aggregated-devices", "ethernet", "device-count") or 0)
        self.members = {}  # aggregate: the ports that join it
        for name, node in self.interfaces.items():
            if bundle := bundle_of(node):
                self.members.setdefault(bundle, []).append(name)
        self.tags = {}  # VLAN name: IDs
        self.listed = {}  # logical interface: the VLANs that name it
        for vlan in tree.each("vlans", "vlan"):
            spans = vlan.values("vlan-id") + vlan.values("vlan-id-list") + vlan.values("vlan-range")
            self.tags[vlan.value] = {tag for span in spans for tag in span_ids(span)}
            for name in vlan.values("interface"):
                self.listed.setdefault(name, []).append(vlan.value)
        self.tags.setdefault("default", set())
        self.defined = set().union(*self.tags.values())
        if not self.tags["default"]:
            self.tags["default"] = {1}
            if model.els:
                self.defined.add(1)

    def unit(self, logical):
        device, _, number = logical.partition(".")
        return self.tree.get("interfaces", ("interface", device), ("unit", number or "0"))

    def resolve(self, member):
        """The IDs of the existing VLANs that a name, ID, range or `all` stands for."""
        if member == "all":
            return self.defined
        if member[0].isdigit():
            return self.defined.intersection(span_ids(member))
        return self.tags.get(member, set())

    def memberships(self, name, unit):
        return unit.values("family", "ethernet-switching", "vlan", "members") + self.listed.get(
            f"{name}.{unit.value}", []
        )

    def carried(self, name, unit):
        return set().union(*map(self.resolve, self.memberships(name, unit)))

    def spanning_tree_levels(self):
        """(Place, statement) for each level that may list interfaces."""
        for protocol in SPANNING_TREES:
            node = self.tree.get("protocols", protocol)
            if node and not node.get("disable"):
                yield f"protocols {protocol}", node
                for vlan in node.each("vlan"):
                    yield f"protocols {protocol} vlan {vlan.value}", vlan

    def ports(self, hardware):
        levels = [node for _, node in self.spanning_tree_levels()]
        aggregates = [name for name in {**self.interfaces, **self.members} if name.startswith("ae")]
        views = {name: self._view(name, levels) for name in (*hardware, *aggregates)}
        for aggregate, members in self.members.items():
            for name in views.keys() & members:
                views[name] = replace(
                    views[aggregate],
                    description=views[name].description,
                    enabled=views[name].enabled,
                    channel=aggregate,
                    suspended=aggregate not in self.interfaces,
                )
        return views

    def _view(self, name, levels):
        node = self.interfaces.get(name)
        if not node:
            return PortView()
        units = node.each("unit")
        live = [unit for unit in units if not unit.get("disable")]
        untagged, tagged = self._vlans(name, node, units)
        lacp = node.get("aggregated-ether-options", "lacp")
        own_mtu = node.text(("unit", "0"), "family", "inet", "mtu")
        return PortView(
            description=node.text("description") or "",
            enabled=not node.get("disable") and bool(live or not units),
            routed=any(unit.get("family", "inet") or unit.get("family", "inet6") for unit in units),
            untagged=untagged,
            tagged=frozenset(tagged),
            lacp=bool(lacp),
            edge=bool(node.get(("unit", "0"), "family", "ethernet-switching")) and self._is_edge(name, levels),
            mtu=int(own_mtu) if own_mtu else ip_mtu(node),
        )

    def _vlans(self, name, node, units):
        untagged, tagged = None, set()
        for unit in units:
            family = unit.get("family", "ethernet-switching")
            carried = self.carried(name, unit)
            if family and not is_trunk(family):
                untagged = min(carried if self.memberships(name, unit) else self.tags["default"], default=None)
                continue
            tagged |= carried
            if family and family.get("native-vlan-id"):
                untagged = min(self.resolve(family.text("native-vlan-id")) - carried, default=None)
        native = int(node.text("native-vlan-id") or 0)
        return (native, tagged - {native}) if native in tagged else (untagged, tagged)

    def _is_edge(self, name, levels):
        key = name if self.model.els else f"{name}.0"
        entries = (level.get(("interface", key)) or level.get(("interface", "all")) for level in levels)
        return any(entry and entry.get("edge") and not entry.get("disable") for entry in entries)
