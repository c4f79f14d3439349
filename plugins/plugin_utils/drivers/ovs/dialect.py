"""What a bridge can be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.switchport import Aggregation
from ...model.vlans import DEFAULT_VLAN, format_vlans
from ...switch.config import HIDDEN, ExpressedGateway, Gateway, Interface, SwitchConfig, Unclassed, WantedInterface
from ...switch.driver import fields_but
from ...switch.fragment import Fragment
from ...switch.plan import Plan
from .bridge import Bridge
from .database import spelt
from .fragment import ovs_fragment
from .parts import parts
from .ports import BOND, DEFAULT_MTU, DESCRIPTION_KEY, LIMITS, Settings, assignments, interface_of, limits_of
from .side_edits import require_few_enough, require_movable
from .sides import PEER_KEY, SIDE_KEY
from .tagging import Tagging, patching_for

# `lacp` and `bond_mode`. Without LACP, balance-tcp would drop every frame.
_BONDING = {Aggregation.LACP: ("active", "balance-tcp"), Aggregation.STATIC: ("off", "balance-slb")}


@dataclass(frozen=True)
class OvsDialect:
    default_vlan = DEFAULT_VLAN
    default_mtu = DEFAULT_MTU
    channel_numbers = range(4096)

    bridge: Bridge

    def channel_name(self, number: int) -> str:
        return f"{BOND}{number}"

    @property
    def overlay(self) -> None:
        return None

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        return ""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        current = config.interfaces.get(wanted.name) or _new_bond(wanted.name, joining)
        settings: Settings = replace(current.syntax, description=wanted.description, bond=wanted.parent)
        if wanted.parent:
            settings = replace(settings, tagging=Tagging(), patching=None)
        elif wanted.switching and (wanted.switching != current.switching or (wanted.edge and current.translated_by)):
            require_few_enough(wanted)
            if wanted.translation and not current.translated_by:
                interfaces = [each.name for each in joining] if wanted.is_channel else [wanted.name]
                require_movable(wanted, settings, interfaces, self.bridge)
            patching = patching_for(wanted.switching) if wanted.translation else None
            settings = replace(settings, tagging=Tagging.of(wanted.switching), patching=patching)
        # The bridge's own port follows the smallest MTU, so one server's wish must not lower that for the host.
        mtu = current.mtu if wanted.mtu == current.mtu else max(wanted.mtu or 0, DEFAULT_MTU)
        if not wanted.is_channel:
            settings = settings.shut(not wanted.enabled)
            if (mtu or DEFAULT_MTU) != (current.mtu or DEFAULT_MTU):
                # Merely to clear the request would leave the device as it is.
                settings = replace(settings, mtu_request=mtu)
        elif wanted.aggregation and wanted.aggregation is not current.aggregation:
            lacp, bond_mode = _BONDING[wanted.aggregation]
            settings = replace(settings, lacp=lacp, bond_mode=bond_mode)
        expressed = interface_of(wanted.name, settings, is_channel=wanted.is_channel, mtu=mtu)
        return expressed if wanted.parent else replace(expressed, switching=expressed.switching or current.switching)

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        port = config.interfaces[name]
        settings = replace(port.syntax.shut(True), description=description)
        return replace(port, description=description, enabled=False, syntax=settings)

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        raise NotImplementedError("the family's record has no gateways, so the planner asks for none")

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        """Its `type` also says whether we have shut it."""
        attributes = ("description", "tagging", "patching", "mtu_request", "bond", "lacp", "bond_mode")
        columns: Unclassed = {line: line for line in assignments(interface.syntax.rest)}
        return {**fields_but(interface.syntax.shut(False), *attributes, "rest"), **columns}

    def show(self, interface: Interface | Gateway) -> str:
        """Its columns, as ovs-vsctl takes them."""
        settings: Settings = interface.syntax
        tagging = settings.tagging
        columns = {
            f"external_ids:{DESCRIPTION_KEY}": settings.description and spelt(settings.description),
            "type": settings.type,
            "mtu_request": settings.mtu_request,
            "vlan_mode": tagging.vlan_mode,
            "tag": tagging.tag,
            "trunks": format_vlans(tagging.trunks),
            "lacp": settings.lacp,
            "bond_mode": settings.bond_mode,
        }
        heading = f"Interface {interface.name} of Port {settings.bond}" if settings.bond else f"Port {interface.name}"
        lines = [f"{column}={value}" for column, value in columns.items() if value not in (None, "")]
        lines += assignments({} if settings.bond else limits_of(settings))
        if settings.patching is not None:
            lines.append("# on a bridge of its own, with patch ports for:")
            if plain := format_vlans(each.tag for each in settings.patching if each.tag == each.vlan):
                lines.append(f"# VLAN {plain}")
            lines += (
                f"# tag {each.tag} to VLAN {each.vlan}" for each in sorted(settings.patching) if each.tag != each.vlan
            )
        return f"{heading}\n" + "".join(f"    {line}\n" for line in lines)

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        return "", ""

    def fragment(self, fragment: Fragment) -> str:
        return ovs_fragment(fragment, self.bridge)

    def render(self, plan: Plan) -> list[str]:
        """The operations that change something."""
        operations = (operation for part in parts(plan, self.bridge) for operation in part.edits)
        return [spelt(_without_secrets(operation)) for operation in operations]


def _without_secrets(part: Any) -> Any:
    """A part of an operation, with the values of its maps hidden. Only our own are known to be no secrets."""
    match part:
        case ["map", pairs]:
            return [
                "map",
                [[key, value if key in (DESCRIPTION_KEY, PEER_KEY, SIDE_KEY) else HIDDEN] for key, value in pairs],
            ]
        case list():
            return list(map(_without_secrets, part))
        case dict():
            return {key: _without_secrets(value) for key, value in part.items()}
    return part


def _new_bond(name: str, joining: Sequence[Interface]) -> Interface:
    if not joining:
        message = "Open vSwitch has no bond without members"
        raise Refusal(Code.SWITCH_LIMIT, message, "Make the ports a portgroup in Ironic instead.")
    first, *others = ({column: each.syntax.rest.get(column) for column in LIMITS} for each in joining)
    if differing := [column for column in LIMITS if any(each[column] != first[column] for each in others)]:
        message = f"the bond's ports differ in `{differing[0]}`"
        raise Refusal(Code.MEMBERS_DIFFER, message, "Set that on all of them, or on none.")
    rest = {column: value for column, value in first.items() if value}
    return Interface(name, is_channel=True, syntax=Settings(rest=rest))
