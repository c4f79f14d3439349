"""Wanted settings to Junos statements, and a plan to `set` and `delete` commands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...model.gateways import GatewayClaim
from ...model.problems import Refusal
from ...model.switchport import Aggregation, Mode
from ...model.vlans import format_vlans
from ..config import ExpressedGateway, Gateway, Interface, SwitchConfig
from ..plan import Change, Plan
from .bridge import DEVICE_COUNT, Bridge
from .editor import Editor
from .gateways import express_gateway
from .inheritance import Inheritance
from .reader import STANDARD_MTU, Syntax
from .statements import Statement, delete_lines, line, set_lines


@dataclass(frozen=True)
class JunosDialect:
    bridge: Bridge
    inheritance: Inheritance
    default_mtu: int = STANDARD_MTU

    @property
    def default_vlan(self) -> int:
        return self.bridge.default_vlan

    @property
    def channel_numbers(self) -> range:
        return range(1000 if self.bridge.els else 112)

    def channel_name(self, number: int) -> str:
        return f"ae{number}"

    def new_vlan(self, vlan: int) -> str:
        return f"vlan{vlan}-rackwire" if f"vlan{vlan}" in self.bridge.tags else f"vlan{vlan}"

    def express(self, wanted: Interface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        current = config.interfaces.get(wanted.name) or Interface(wanted.name, True, syntax=Syntax())
        wanted = self._as_junos_has_it(wanted, current)
        syntax: Syntax = wanted.syntax or Syntax()
        editor = Editor(wanted.name, syntax.own, self._offers(wanted.name, syntax), self.bridge)
        if wanted.syntax is None and joining:
            editor.take_link_settings(max(joining, key=lambda port: len(port.syntax.own)))
        editor.describe(wanted.description)
        if wanted.enabled != current.enabled:
            editor.enable(wanted.enabled)
        if current.parent and wanted.parent != current.parent:
            editor.leave(None if wanted.parent else config.interfaces.get(current.parent))
        if wanted.parent and wanted.parent != current.parent:
            editor.join(config.interfaces[wanted.parent])
        if wanted.mtu != current.mtu:
            editor.set_mtu(wanted.mtu)
        if wanted.switching and wanted.switching != current.switching:
            editor.switch(wanted.switching)
        if wanted.switching and wanted.edge:
            editor.make_edge()
        if (wanted.aggregation, wanted.multihoming) != (current.aggregation, current.multihoming):
            editor.aggregate(wanted.aggregation, wanted.multihoming)
        if wanted.multihoming and wanted.edge:
            self._require_evpn(wanted)
        if syntax.frozen and editor.statements != syntax.own:
            raise Refusal(
                f"`{line('edit', syntax.frozen).removeprefix('edit ')}` is deactivated or protected",
                "Activate, unprotect or delete that statement.",
            )
        return replace(wanted, edge=False, syntax=replace(syntax, own=editor.statements))

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        return express_gateway(claim, description, config, self.bridge)

    def show(self, interface: Interface | Gateway) -> str:
        sources = sorted(set(self.inheritance.offers(interface.name).values()))
        return _text([*(f"# also inherits from {source}" for source in sources), *set_lines(interface.syntax.own)])

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        before = [(*option.split(), change.before) for option, change in plan.options.items() if change.before]
        if 0 < self.bridge.device_count < self.device_count(plan):
            before.append((*DEVICE_COUNT, str(self.bridge.device_count)))
        return _text(set_lines(before)), _text(self._rest(plan))

    def render(self, plan: Plan) -> list[str]:
        commands = self._rest(plan)
        changes: list[Change[Any]] = [*plan.interfaces.values(), *plan.gateways.values()]
        for change in changes:
            before, after = (side.syntax if side else Syntax() for side in (change.before, change.after))
            commands += delete_lines(before.own, after.own, before.roots)
            commands += set_lines(after.own - before.own)
        commands += [f"delete {option}" for option, change in plan.options.items() if not change.after]
        return commands + [line("delete", ("vlans", gone.before)) for gone in plan.vlans.values() if gone.before]

    def device_count(self, plan: Plan) -> int:
        """The least that covers the plan's aggregates."""
        channels = (name for name, change in plan.interfaces.items() if change.after and change.after.is_channel)
        return max((int(name.removeprefix("ae")) + 1 for name in channels), default=0)

    def _rest(self, plan: Plan) -> list[str]:
        statements: list[Statement] = [
            ("vlans", change.after, "vlan-id", str(vlan)) for vlan, change in plan.vlans.items() if change.after
        ]
        statements += [(*option.split(), change.after) for option, change in plan.options.items() if change.after]
        if self.device_count(plan) > self.bridge.device_count:
            statements.append((*DEVICE_COUNT, str(self.device_count(plan))))
        return [line("set", statement) for statement in statements]

    def _as_junos_has_it(self, wanted: Interface, current: Interface) -> Interface:
        if wanted.parent:
            # A member says only which aggregate it is in.
            mtu = current.mtu if wanted.parent == current.parent else None
            return replace(wanted, switching=None, aggregation=None, mtu=mtu)
        switching, multihoming = wanted.switching, wanted.multihoming
        if switching and not self.bridge.els and switching.vlans == {switching.untagged}:
            # A legacy trunk needs a tagged member. With none, it would do just what an access port does.
            switching = replace(switching, mode=Mode.ACCESS)
        if multihoming and wanted.aggregation is Aggregation.STATIC:
            multihoming = replace(multihoming, system_id=None, key=None)
        mtu = None if wanted.mtu == STANDARD_MTU and current.mtu is None else wanted.mtu
        return replace(wanted, switching=switching, multihoming=multihoming, mtu=mtu)

    def _offers(self, name: str, syntax: Syntax) -> dict[Statement, str]:
        ranges = " or ".join(f"interface-range {key}" for key in self.inheritance.ranges_of(name))
        return dict.fromkeys(sorted(syntax.inherited), ranges or "a configuration group") | self.inheritance.offers(
            name
        )

    def _require_evpn(self, channel: Interface) -> None:
        otherwise = "or use an active-backup bond."
        if not (self.bridge.els and self.bridge.has_evpn):
            raise Refusal("an aggregate across two switches needs EVPN", f"Configure `protocols evpn`, {otherwise}")
        vlans = channel.switching.vlans if channel.switching else ()
        if local := [vlan for vlan in vlans if not self.bridge.is_extended(vlan)]:
            raise Refusal(
                f"VLAN {format_vlans(local)} has no VNI in EVPN, which an aggregate across two switches needs",
                f"Give it one on both switches, {otherwise}",
            )


def _text(lines: list[str]) -> str:
    return "".join(f"{each}\n" for each in lines)
