"""The part of a dialect that is the same on every IOS-like command line: how it shows and orders a plan."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

from ...model.vlans import DEFAULT_VLAN
from ...switch.config import Gateway, Interface, SwitchConfig, Unclassed
from ...switch.fragment import Fragment
from ...switch.kinds import GATEWAYS, OPTIONS, PORTS, VLANS, VNIS, VRFS
from ...switch.kinds.kind import ObjectKind
from ...switch.plan import Changes, Plan
from .fragment import cli_fragment
from .ordering import port_lines
from .overlay import CliOverlay
from .secrecy import named
from .settings import DESCRIPTION, SHUTDOWN
from .stanza import PortTable, Role, Stanza
from .svi import SviGrammar, gateway_lines, show_gateway, unclassed_lines
from .vlan_lists import vlan_lists


class CliDialect(ABC):
    """A family adds what it makes of wanted interfaces, VLANs and gateways."""

    channel_prefix: ClassVar[str]
    longest_description: ClassVar[int]
    svi_grammar: ClassVar[SviGrammar]

    @property
    @abstractmethod
    def table(self) -> PortTable: ...

    @abstractmethod
    def interface_of(self, name: str, stanza: Stanza, config: SwitchConfig) -> Interface:
        """What the block means on this switch."""

    def shown_table(self, interface: Interface) -> PortTable:
        """The table for the diff, where the lines that a switch hides depend on the interface."""
        return self.table

    @abstractmethod
    def ranges(self, names: list[str]) -> list[str]:
        """What follows `interface` to select these ports, in as few lines as the switch allows."""

    @property
    def default_vlan(self) -> int:
        return DEFAULT_VLAN

    @property
    def overlay(self) -> CliOverlay | None:
        return None

    def channel_name(self, number: int) -> str:
        return f"{self.channel_prefix}{number}"

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        stanza: Stanza = config.interfaces[name].syntax
        return self.interface_of(name, stanza.having(DESCRIPTION, description).having(SHUTDOWN, True), config)

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        if isinstance(interface, Gateway):
            return unclassed_lines(interface.syntax, self.svi_grammar)
        stanza: Stanza = interface.syntax
        rows = (row for row in self.table.rows if row.role is Role.UNCLASSED)
        lines = (*(line for row in rows for line in row.show(stanza[row])), *stanza.others)
        return {line: named(line) for line in lines if not self.table.line_rules.allows(line)}

    def show(self, interface: Interface | Gateway) -> str:
        if isinstance(interface, Gateway):
            return show_gateway(interface, self.svi_grammar)
        return self.shown_table(interface).show(interface.name, interface.syntax)

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        def block(vlan: int, name: str | None) -> str:
            naming = "".join(f"{self.svi_grammar.indent}{line}\n" for line in _naming(name))
            return "" if name is None else f"vlan {vlan}\n{naming}"

        before = "".join(block(vlan, change.before) for vlan, change in plan.vlans.items())
        after = "".join(block(vlan, change.after) for vlan, change in plan.vlans.items())
        return before, after + "".join(f"{key} {change.after}\n" for key, change in plan.options.items())

    def fragment(self, fragment: Fragment) -> str:
        return cli_fragment(fragment, self.table, self.svi_grammar, self.overlay)

    def render(self, plan: Plan) -> list[str]:
        spellings: dict[ObjectKind[Any, Any], Callable[[Changes], Iterable[str]]] = {
            VLANS: _vlan_lines,
            PORTS: lambda _: port_lines(plan, self.table, self.ranges, self.longest_description),
            OPTIONS: _option_lines,
            GATEWAYS: lambda changes: gateway_lines(changes.values(), self.svi_grammar),
        }
        steps = list(plan.in_safe_order())
        if overlay := self.overlay:
            last = next((changes for kind, changes in reversed(steps) if kind is VNIS), None)
            emptied = overlay.emptied_sections(plan)
            spellings[VNIS] = lambda changes: overlay.render(changes.values(), emptied if changes is last else ())
            spellings[VRFS] = lambda changes: overlay.render(changes.values())
        return [line for kind, changes in steps for line in spellings[kind](changes)]


def _vlan_lines(changes: Changes) -> Iterator[str]:
    created = {vlan for vlan, change in changes.items() if change.after is not None}  # a name may be empty
    signed = {vlan: lines for vlan in sorted(created) if (lines := _naming(changes[vlan].after))}
    yield from (line for vlans in vlan_lists(created - signed.keys()) for line in (f"vlan {vlans}", "exit"))
    yield from (line for vlan, lines in signed.items() for line in (f"vlan {vlan}", *lines, "exit"))
    yield from (f"no vlan {vlans}" for vlans in vlan_lists(changes.keys() - created))


def _naming(name: str | None) -> list[str]:
    """Any other name of a VLAN that we make is the switch's own default."""
    return [f"name {name}"] if name and name.startswith("rackwire-") else []


def _option_lines(changes: Changes) -> Iterator[str]:
    for option, change in changes.items():
        yield f"{option} {change.after}" if change.after else f"no {option} {change.before}"
