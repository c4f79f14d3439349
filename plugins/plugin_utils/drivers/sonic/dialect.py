"""What a SONiC switch can be told."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from ...model.gateways import GatewayClaim
from ...model.portnames import natural_order
from ...model.vlans import DEFAULT_VLAN
from ...switch.config import ExpressedGateway, Gateway, Interface, SwitchConfig, Unclassed, WantedInterface
from ...switch.fragment import Fragment
from ...switch.plan import Plan
from . import gateways, ports
from .fragment import sonic_fragment
from .host import spelt
from .overlay import SonicOverlay
from .rows import DEFAULT_MTU, Rows, owner_of, shown, table_of, with_fields
from .snapshot import RELAY_OWED, no_native_key
from .steps import script_for
from .writer import RESTART_RELAY

# The fields that spell an attribute or a gateway's limits, or are harmless. Which rows there are is an attribute too.
_CLASSED = (
    *(*ports.MODELLED, *gateways.VLAN_FIELDS, "tagging_mode", "vrf_name", "if_type", "secondary"),
    *("dhcpv4_servers@", "dhcpv6_servers@"),
)


@dataclass(frozen=True)
class SonicDialect:
    default_vlan = DEFAULT_VLAN
    default_mtu = DEFAULT_MTU
    channel_numbers = range(1, 10000)

    overlay: SonicOverlay

    def channel_name(self, number: int) -> str:
        return f"{ports.CHANNEL}{number}"

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        return name or ""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        return ports.express(wanted, config, joining)

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        return ports.shut(name, description, config)

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        return gateways.express_gateway(claim, description, config.gateways.get(claim.vlan), self.overlay.snapshot)

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        fields = ((key, *each) for key, row in _rows(interface).items() for each in row.items())
        others: Unclassed = {line: line for line in interface.unmodelled}
        return {**others, **{(key, name, value): name for key, name, value in fields if name not in _CLASSED}}

    def show(self, interface: Interface | Gateway) -> str:
        ordered = sorted(_rows(interface).items(), key=lambda each: _place(each[0]))
        rows = {key: {name: row[name] for name in _CLASSED if name in row} for key, row in ordered}
        return shown(rows) + "".join(_as_remark(key, rows) for key in sorted(interface.unapplied))

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        def vlans(names: dict[int, str | None]) -> str:
            existing = ((vlan, name) for vlan, name in names.items() if name is not None)
            return shown({f"VLAN|Vlan{vlan}": with_fields({}, alias=name or None) for vlan, name in existing})

        changes = plan.vlans.items()
        return vlans({vlan: each.before for vlan, each in changes}), vlans({vlan: each.after for vlan, each in changes})

    def fragment(self, fragment: Fragment) -> str:
        return sonic_fragment(fragment, _CLASSED)

    def render(self, plan: Plan) -> list[str]:
        """Redis's commands, as the script gets them."""
        if not plan:
            return []
        script = script_for(plan, self.overlay.snapshot)
        commands = [spelt(command) for step in script.steps for edit in step.edits for command in edit.commands]
        return commands + [shlex.join(RESTART_RELAY)] * script.restarts_relay


def _rows(interface: Interface | Gateway) -> Rows:
    rows: Rows = interface.syntax.rows if isinstance(interface, Interface) else interface.syntax
    return rows


def _place(key: str) -> tuple[object, ...]:
    """Both sides of a diff must have one order, or a row that stays would seem to go and come."""
    return table_of(key) not in ("PORT", "PORTCHANNEL", "VLAN"), table_of(key), natural_order(key), key


def _as_remark(key: str, rows: Rows) -> str:
    if key == RELAY_OWED:
        return "# the DHCP relay is yet to be restarted\n"
    is_asked_for = key in rows or key == no_native_key(owner_of(key))
    return f"# not applied by the daemons: {key}\n" if is_asked_for else f"# removed, but still in effect: {key}\n"
