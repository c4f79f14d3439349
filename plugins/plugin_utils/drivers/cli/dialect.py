"""The part of a dialect that is the same on every IOS-like command line: how it shows and orders a plan."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ...model.vlans import DEFAULT_VLAN
from ...switch.config import Gateway, Interface, SwitchConfig
from ...switch.plan import Plan
from .ordering import render
from .settings import DESCRIPTION, SHUTDOWN
from .stanza import PortTable, Stanza
from .svi import SviGrammar, routing_lines, show_gateway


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

    def channel_name(self, number: int) -> str:
        return f"{self.channel_prefix}{number}"

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        stanza: Stanza = config.interfaces[name].syntax
        return self.interface_of(name, stanza.having(DESCRIPTION, description).having(SHUTDOWN, True), config)

    def show(self, interface: Interface | Gateway) -> str:
        if isinstance(interface, Gateway):
            return show_gateway(interface, self.svi_grammar)
        return self.shown_table(interface).show(interface.name, interface.syntax)

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        lines = [*(f"vlan {vlan}" for vlan in plan.vlans), *(f"{key} {to.after}" for key, to in plan.options.items())]
        return "", "".join(f"{line}\n" for line in lines)

    def render(self, plan: Plan) -> list[str]:
        return render(plan, self.table, self.ranges, routing_lines(plan, self.svi_grammar), self.longest_description)
