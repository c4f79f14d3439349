"""What an OpenConfig device can be told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.switchport import Aggregation
from ...model.vlans import DEFAULT_VLAN
from ...switch.config import ExpressedGateway, Gateway, Interface, SwitchConfig, Unclassed, WantedInterface
from ...switch.driver import fields_but
from ...switch.fragment import Fragment
from ...switch.plan import Plan
from .device import Device
from .edits import edits
from .fragment import openconfig_fragment
from .models import Module
from .mtu import DEFAULT_MTU, MtuSpelling
from .options import Options
from .ports import Settings, SwitchedVlan, interface_of
from .reminder import to_remind

# Where the leaves of the diff are in the models, below an interface. `{link}` is `ethernet` or `aggregation`.
_PLACES = {
    "description": "config",
    "enabled": "config",
    "mtu": "config",
    "aggregate-id": "ethernet/config",
    "lag-type": "aggregation/config",
    **dict.fromkeys(("interface-mode", "access-vlan", "native-vlan", "trunk-vlans"), "{link}/switched-vlan/config"),
}


@dataclass(frozen=True)
class OpenConfigDialect:
    default_vlan = DEFAULT_VLAN
    default_mtu = DEFAULT_MTU
    channel_numbers = range(1, 4096)

    device: Device
    options: Options
    mtu: MtuSpelling
    sets_edge: bool

    @property
    def cannot_save(self) -> Refusal | None:
        if self.device.is_known_to_persist or self.options.running_persists:
            return None
        message = "the device has no known way to save, so a reboot may undo any change"
        hint = (
            "If it keeps its running configuration, set rackwire_running_persists: true. Else use its vendor's driver."
        )
        return Refusal(Code.CANNOT_SAVE, message, hint)

    def channel_name(self, number: int) -> str:
        return f"{self.options.aggregate_prefix}{number}"

    @property
    def overlay(self) -> None:
        return None

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        if refusal := self.cannot_save:
            raise refusal
        return name or ""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        current = config.interfaces.get(wanted.name)
        settings = replace(current.syntax if current else Settings(is_aggregate=True), description=wanted.description)
        settings = replace(settings, enabled=wanted.enabled, aggregate_id=wanted.parent)
        is_moved = not current or wanted.parent != current.parent
        if self.options.sets_mtu and (is_moved or (current and wanted.mtu != current.mtu)):
            settings = replace(settings, mtu=wanted.mtu or DEFAULT_MTU)
        if wanted.is_channel and wanted.aggregation not in (None, settings.lag_type):
            settings = self._aggregating(settings, wanted.aggregation)
        if wanted.parent and (wanted.edge or is_moved):
            # A member's own VLANs would wake if someone took it out by hand.
            settings = replace(settings, vlans=SwitchedVlan())
        elif wanted.switching and not wanted.parent:
            if wanted.switching != settings.vlans.switching:
                settings = replace(settings, vlans=SwitchedVlan.of(wanted.switching))
                if wanted.edge and not settings.vlans.untagged and DEFAULT_VLAN in settings.vlans.trunk_vlans:
                    # The model gives native-vlan no default, but most devices then take this one.
                    settings = replace(settings, vlans=replace(settings.vlans, untagged=DEFAULT_VLAN))
            if wanted.edge and self.sets_edge:
                settings = replace(settings, is_edge=True, has_stp_entry=True)
        if not current or settings != current.syntax:
            self._require_possible(settings)
        return replace(interface_of(wanted.name, settings), mtu=wanted.mtu)

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        port = config.interfaces[name]
        settings = replace(port.syntax, description=description, enabled=False)
        return replace(port, description=description, enabled=False, syntax=settings)

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        raise NotImplementedError("the family's record has no gateways, so the planner asks for none")

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        attributes = ("description", "enabled", "mtu", "vlans", "aggregate_id", "lag_type", "has_lacp_entry")
        return fields_but(interface.syntax, *attributes, "is_edge", "has_stp_entry", "has_reminder")

    def show(self, interface: Interface | Gateway) -> str:
        """The leaves that we model, by their names in the models, without the containers around them."""
        lines = (f"  {name}: {value}\n" for name, value in self._leaves(interface.syntax).items())
        return f"interface {interface.name}\n" + "".join(lines)

    def _leaves(self, settings: Settings) -> dict[str, object]:
        vlans, is_default = settings.vlans, settings.vlans == SwitchedVlan()
        leaves = {
            "description": settings.description,
            "enabled": None if settings.enabled else "false",
            "mtu": None if settings.mtu == Settings.mtu else self.mtu.leaf(settings.mtu),
            "aggregate-id": settings.aggregate_id,
            "lag-type": settings.lag_type and settings.lag_type.upper(),
            "interface-mode": None if is_default else "TRUNK" if vlans.is_trunk else "ACCESS",
            "native-vlan" if vlans.is_trunk else "access-vlan": None if is_default else vlans.untagged,
            "trunk-vlans": ", ".join(vlans.trunk_values),
            "edge-port": settings.is_edge and "EDGE_ENABLE",
        }
        return {name: value for name, value in leaves.items() if value}

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        def block(vlan: int, name: str | None) -> str:
            return "" if name is None else f"vlan {vlan}\n" + (f"  name {name}\n" if name else "")

        changes = plan.vlans.items()
        return "".join(block(vlan, each.before) for vlan, each in changes), "".join(
            block(vlan, each.after) for vlan, each in changes
        )

    def fragment(self, fragment: Fragment) -> str:
        return openconfig_fragment(fragment, self.options.network_instance, self.mtu)

    def render(self, plan: Plan) -> list[str]:
        """The content of each <edit-config>."""
        reminded = to_remind(plan) if plan and self.device.hides_saved else frozenset()
        return edits(plan, self.options.network_instance, self.mtu, reminded, is_atomic=self.device.is_atomic)

    def _require_possible(self, settings: Settings) -> None:
        """Stop one node now, rather than have the device refuse the whole edit or forget it at a reboot."""
        if refusal := self.cannot_save:
            raise refusal
        link = "aggregation" if settings.is_aggregate else "ethernet"
        leaves = (name for name in self._leaves(settings) if name in _PLACES)
        paths = [f"interfaces/interface/{_PLACES[name].format(link=link)}/{name}" for name in leaves]
        if settings.has_lacp_entry:
            paths.append("lacp/interfaces/interface/config/lacp-mode")
        for path in filter(self.device.deviations.lacks, paths):
            message = f"it needs /{path}, which the device leaves out of its models"
            raise Refusal(Code.FEATURE_MISSING, message, "Ask for less, or use its vendor's driver.")

    def _aggregating(self, settings: Settings, aggregation: Aggregation | None) -> Settings:
        is_lacp = aggregation is Aggregation.LACP
        needed = [Module.AGGREGATE, Module.LACP] if is_lacp else [Module.AGGREGATE]
        self.device.require(needed, "its port-channel", "Use an active-backup bond.")
        return replace(settings, lag_type=aggregation, has_lacp_entry=is_lacp)
