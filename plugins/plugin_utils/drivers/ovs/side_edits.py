"""The operations that give a link its side bridge, change its patch ports, and take all that away."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.attributes import PortSettings
from ...model.translation import Retag
from ...switch.config import Interface
from ...switch.driver import cannot_translate
from .bridge import MIRROR_COLUMNS, Bridge
from .database import EMPTY, Operation, on, single, uuids
from .ports import DESCRIPTION_KEY, Settings
from .sides import PEER_KEY, SIDE_KEY, Patch, Side, is_patch_port_of, side_name
from .tagging import Tagging, patched_by

# To remove more would not fit in one transaction.
_MOST_TRANSLATIONS = 700
# So many new pairs go with the rest of their link's change. More than that follow it, in transactions of their own.
_PAIRS_WITH_THE_LINK, _PAIRS_AT_ONCE = 20, 100
# Every bridge has a port to its host. No tag is this high, so no server reaches that one.
HOSTS_VLAN = 4095
Reference = list[str]  # of a row, in the protocol's notation


class SideChange:
    """What becomes of the side bridge of one Port row. Pairs that are still wanted stay, and go on forwarding."""

    def __init__(self, port: str, after: Interface | None, bridge: Bridge) -> None:
        self._port, self._after, self._bridge = port, after, bridge
        self._wanted: frozenset[Retag] | None = after.syntax.patching if after else None
        self._now = bridge.side_of.get(port)
        self._kept = self._now if self._wanted is not None else None
        self.name = self._kept.name if self._kept else side_name(bridge.name, port)
        patches = self._kept.patches if self._kept else ()
        # So a quarantine leaves the pairs as they are, whatever someone has made of them.
        if patches and self._wanted == {each for patch in patches for each in patched_by(patch)}:
            patches, missing = (), frozenset[Retag]()
        else:
            missing = self._wanted or frozenset()
        self._missing, self._unwanted = set(missing), list[Patch]()
        for patch in patches:
            if (joined := set(patched_by(patch))) <= self._missing and patch.near["name"] != self._plain_name:
                self._missing -= joined
            else:
                self._unwanted.append(patch)
        self._new_pairs = sorted(each for each in self._missing if each.tag != each.vlan)

    @property
    def is_aside(self) -> bool:
        return self._wanted is not None

    def conditions(self) -> Iterator[Operation]:
        if self.is_aside and not self._kept and self.name not in self._bridge.empty_sides:
            yield on("wait", "Bridge", self.name, columns=["name"], until="==", rows=[], timeout=0)

    def edits(self, row: Reference | None) -> Iterator[Operation]:
        """`row` is the link's Port row, if it is to have one."""
        # libvirt leaves a side bridge empty when it makes a port anew.
        for side in (self._now, self._bridge.empty_sides.get(side_name(self._bridge.name, self._port))):
            if side and side is not self._kept:
                yield from self._removing(side)
        # Ends that have lost their peers would keep new pairs from having their names.
        far_ends = (each["_uuid"] for name, each in self._bridge.ports.items() if is_patch_port_of(self._label, name))
        yield from _changing_ports(self._bridge.name, "delete", list(far_ends))
        if self._kept:
            yield from _changing_ports(self.name, "delete", [each["_uuid"] for each in self._kept.loose_ends])
        if not (self.is_aside and row):
            return
        if not self._kept:
            yield from self._making(row)
        plain = sorted(each.tag for each in self._missing if each.tag == each.vlan)
        trunk = {"vlan_mode": "trunk", "tag": EMPTY, "trunks": ["set", plain]}
        # With no `trunks`, a port would carry every VLAN.
        reused = next((each for each in self._unwanted if plain and each.near["name"] == self._plain_name), None)
        for end in (reused.near, reused.far) if reused else ():
            if Tagging.read(end) != Tagging.read(trunk):
                yield on("update", "Port", end["name"], row=trunk)
        gone = [each for each in self._unwanted if each is not reused]
        yield from _changing_ports(self.name, "delete", [each.near["_uuid"] for each in gone])
        yield from _changing_ports(self._bridge.name, "delete", [each.far["_uuid"] for each in gone])
        if plain and not reused:
            yield from self._patching([(self._plain_name, trunk, trunk)])
        if len(self._new_pairs) <= _PAIRS_WITH_THE_LINK:
            yield from self._translating(self._new_pairs)

    def follow_ups(self) -> Iterator[tuple[Operation, list[Operation]]]:
        """The further transactions, each with the condition that the link is still for the same server."""
        if not self._after or len(self._new_pairs) <= _PAIRS_WITH_THE_LINK:
            return
        table, description = "Port" if self._after.is_channel else "Interface", self._after.description
        condition = on("wait", table, self._port, columns=["name"], until="==", rows=[{"name": self._port}], timeout=0)
        if description:
            condition["where"].append(["external_ids", "includes", ["map", [[DESCRIPTION_KEY, description]]]])
        for at in range(0, len(self._new_pairs), _PAIRS_AT_ONCE):
            yield condition, list(self._translating(self._new_pairs[at : at + _PAIRS_AT_ONCE]))

    @property
    def _plain_name(self) -> str:
        """Of the pair that has all the VLANs which keep their IDs."""
        return f"{self.name}-plain"

    @property
    def _label(self) -> str:
        """Begins the names by which this transaction refers to its new rows."""
        return side_name(self._bridge.name, self._port)

    def _removing(self, side: Side) -> Iterator[Operation]:
        yield _changing_bridges("delete", side.row["_uuid"])
        yield from _changing_ports(self._bridge.name, "delete", [patch.far["_uuid"] for patch in side.patches])

    def _making(self, link: Reference) -> Iterator[Operation]:
        isolated = {"vlan_mode": "access", "tag": HOSTS_VLAN}
        yield from _inserting_port(self.name, f"{self._label}host", {"type": "internal"}, isolated)
        row = {
            "name": self.name,
            "ports": ["set", [link, ["named-uuid", f"{self._label}host"]]],
            "datapath_type": self._bridge.row["datapath_type"],
            "external_ids": ["map", [[SIDE_KEY, self._bridge.name]]],
        }
        yield {"op": "insert", "table": "Bridge", "row": row, "uuid-name": self._label}
        yield _changing_bridges("insert", ["named-uuid", self._label])

    def _translating(self, pairs: Sequence[Retag]) -> Iterator[Operation]:
        return self._patching(
            [(f"{self.name}-{each.tag}-{each.vlan}", {"tag": each.tag}, {"tag": each.vlan}) for each in pairs]
        )

    def _patching(self, pairs: Sequence[tuple[str, dict[str, Any], dict[str, Any]]]) -> Iterator[Operation]:
        """Each pair is its near end's name, and the VLAN columns of both ends."""
        near, far = list[Reference](), list[Reference]()
        for name, *columns in pairs:
            names = (name, f"{name}-far")
            for end, peer, vlans, rows in zip(names, names[::-1], columns, (near, far), strict=True):
                label = self._label + end.removeprefix(self.name).replace("-", "_")
                yield from _inserting_port(end, label, {"type": "patch", "options": ["map", [[PEER_KEY, peer]]]}, vlans)
                rows.append(["named-uuid", label])
        yield from _changing_ports(self.name, "insert", near)
        yield from _changing_ports(self._bridge.name, "insert", far)


def require_movable(wanted: PortSettings, settings: Settings, interfaces: Sequence[str], bridge: Bridge) -> None:
    """Refuse a link that would leave something behind on the switch's bridge."""
    rows = {bridge.ports[bridge.port_of[name]]["_uuid"][1] for name in interfaces}
    mirrored = {uuid for mirror in bridge.mirrors for column in MIRROR_COLUMNS for uuid in uuids(mirror[column])}
    macs = {single(bridge.interfaces[name]["mac_in_use"]) for name in interfaces}
    for is_in_the_way, what, remedy in (
        (rows & mirrored, "the mirror that selects it would miss it", "Take it out of the mirror."),
        (settings.rest.get("protected"), "`protected` would not keep it from other ports", "Remove that."),
        (bridge.runs_spanning_tree, "the spanning tree would not cover it", "Turn STP and RSTP off."),
        (bridge.borrowed_mac in macs - {None}, f"{bridge.name} would lose its MAC", "Set its other_config:hwaddr."),
    ):
        if is_in_the_way:
            raise cannot_translate(wanted, f"that takes a bridge of its own, and then {what}", remedy)


def require_few_enough(wanted: PortSettings) -> None:
    if len(wanted.translation) > _MOST_TRANSLATIONS:
        message = f"it needs {len(wanted.translation)} translated tags, which is too many for one link"
        raise Refusal(Code.SWITCH_LIMIT, message, f"Use at most {_MOST_TRANSLATIONS}.")


def _inserting_port(name: str, label: str, interface: dict[str, Any], port: dict[str, Any]) -> Iterator[Operation]:
    yield {"op": "insert", "table": "Interface", "row": {"name": name, **interface}, "uuid-name": f"{label}i"}
    row = {"name": name, "interfaces": ["named-uuid", f"{label}i"], **port}
    yield {"op": "insert", "table": "Port", "row": row, "uuid-name": label}


def _changing_ports(bridge: str, how: str, rows: list[Reference]) -> Iterator[Operation]:
    if rows:
        yield on("mutate", "Bridge", bridge, mutations=[["ports", how, ["set", rows]]])


def _changing_bridges(how: str, row: Reference) -> Operation:
    return {"op": "mutate", "table": "Open_vSwitch", "where": [], "mutations": [["bridges", how, row]]}
