"""Turns wanted settings into Junos statements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.baseline import Place
from ...model.gateways import GatewayClaim
from ...model.marker import is_marked_as_rail
from ...model.switchport import Aggregation, Mode
from ...model.vlans import Vlans, format_vlans
from ...switch.config import ExpressedGateway, Gateway, Interface, SwitchConfig, Unclassed, WantedInterface
from ...switch.driver import require_room
from ...switch.fragment import Fragment
from ...switch.plan import Plan
from .baseline import LINE_RULES, noting_lines
from .bridge import DEVICE_COUNT, Bridge, in_place, place_name
from .commands import commands, rest_as_lines
from .detaching import Offers, detached, offers_to, sources_in_the_way
from .editor import Editor
from .fragment import junos_fragment
from .gateways import express_gateway
from .inheritance import Inheritance
from .overlay import JunosOverlay
from .reader import STANDARD_MTU, bound_by
from .secrecy import is_public, named
from .service import is_of_service, service_of, with_service
from .spelling import folded
from .statements import Statements, line, number, set_lines, value
from .syntax import Syntax
from .translation import noting_tags, require_translatable
from .traps import barred_by, in_instance
from .unclassed import unclassed_statements

_NEED_SWITCHING = frozenset({"dot1x", "switch-options", "igmp-snooping", "layer2-control"})


@dataclass(frozen=True)
class JunosDialect:
    bridge: Bridge
    inheritance: Inheritance
    overlay: JunosOverlay
    default_mtu: int = STANDARD_MTU
    service: Statements = frozenset()  # the class of service as it is written, also of aggregates that do not exist

    @property
    def default_vlan(self) -> int:
        return self.bridge.default_vlan

    @property
    def channel_numbers(self) -> range:
        return range(self.bridge.product.aggregates)

    def channel_name(self, number: int) -> str:
        return f"ae{number}"

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        if instance := self.bridge.instance_vlans.get(vlan):
            raise in_instance(instance).refusal(frozenset({vlan}))
        name = name or f"vlan{vlan}"
        namesakes = (in_place(each, name) for each in (None, *self.bridge.mac_vrfs))
        if any(each in self.bridge.tags or self.bridge.vlan_root(each) in self.bridge.frozen for each in namesakes):
            name += "-rackwire"
        name = in_place(self.bridge.instance_for_local_vlans, name)
        self.bridge.require_writable([(*self.bridge.vlan_root(name), "vlan-id")])
        return name

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        current = config.interfaces.get(wanted.name)
        syntax: Syntax = current.syntax if current else self._blank(wanted.name)
        if wanted.detach:
            syntax = self._detached(wanted.name, syntax, is_member=bool(wanted.parent or wanted.routing))
            # A port-channel takes its link settings from its members, as they will be.
            joining = [replace(each, syntax=self._detached(each.name, each.syntax, is_member=True)) for each in joining]
        return self._edited(wanted, syntax, config, joining)

    def _blank(self, name: str) -> Syntax:
        awaiting = service_of(name, self.service)
        return Syntax(ranges=self.inheritance.ranges_of(name), mentions=awaiting, awaiting=awaiting)

    def _detached(self, name: str, syntax: Syntax, *, is_member: bool) -> Syntax:
        """Take the interface out of each source that is in the way, or will be when its node is undeployed."""
        for source in sources_in_the_way(name, self._offers(name, syntax), self.bridge, is_member=is_member):
            if freed := detached(name, syntax, source, self.inheritance, self.bridge):
                # That may bring another source to light.
                return self._detached(name, freed, is_member=is_member)
        return syntax

    def _edited(
        self, wanted: WantedInterface, syntax: Syntax, config: SwitchConfig, joining: Sequence[Interface]
    ) -> Interface:
        is_new = wanted.name not in config.interfaces
        editor = Editor(wanted.name, syntax.own, self._offers(wanted.name, syntax), self.bridge)
        current = config.interfaces.get(wanted.name) or Interface(wanted.name, True, mtu=editor.inherited_mtu)
        wanted = self._as_junos_has_it(wanted, current, syntax, editor.inherited_mtu)
        mentions = with_service(syntax.mentions, wanted, LINE_RULES, joins=wanted.parent != current.parent)
        self.bridge.require_writable(sorted(mentions ^ syntax.mentions))
        syntax = replace(syntax, mentions=mentions)
        self._require_movable(wanted, current, syntax)
        if is_new and int(wanted.name.removeprefix("ae")) >= self.bridge.device_count:
            self.bridge.require_writable([DEVICE_COUNT])
        if joining and not config.members(wanted.name):
            editor.take_link_settings(max(joining, key=lambda port: len(port.syntax.own)))
        editor.describe(wanted.description)
        if is_new or wanted.enabled != current.enabled:
            editor.enable(wanted.enabled)
        if current.parent and wanted.parent != current.parent:
            editor.leave(None if wanted.parent else config.interfaces.get(current.parent))
        if current.routing and not wanted.routing:
            editor.stop_routing()
        elif wanted.routing and wanted.routing != current.routing:
            self._require_routable(syntax)
            editor.route(wanted.routing, wanted.lines)
        editor.remove_lines(wanted.without_lines)
        for text in _possible_lines(wanted, current):
            editor.set_line(text)
        if any(port.parent != wanted.name for port in joining):
            require_room(joining, self.bridge.product.most_members)
            editor.require_one_speed(joining)
        if wanted.parent and wanted.parent != current.parent:
            editor.join(config.interfaces[wanted.parent])
        if wanted.mtu != current.mtu:
            editor.set_mtu(wanted.mtu)
        if wanted.switching and not current.switching:
            editor.require_switchable()
        if wanted.switching and wanted.switching != current.switching:
            editor.switch(wanted.switching, current.switching)
            if self.bridge.mac_vrfs:
                editor.move_to(self._instance_for(wanted.switching.vlans, config))
        if wanted.switching and (wanted.edge or wanted.translation != current.translation):
            if wanted.translation:
                require_translatable(wanted, config, self.bridge)
            editor.translate(wanted.translation)
        if wanted.switching and wanted.edge:
            editor.make_edge(wanted.switching.vlans)
        if (wanted.aggregation, wanted.multihoming) != (current.aggregation, current.multihoming):
            editor.aggregate(wanted.aggregation, wanted.multihoming)
        if wanted.multihoming and wanted.edge:
            self._require_evpn(wanted, config)
        syntax = replace(syntax, own=editor.statements)
        if changed := sorted(syntax.own ^ (current.syntax.own if current.syntax else frozenset())):
            self.bridge.require_writable([syntax.frozen] if syntax.frozen else changed)
        edited = replace(
            current,
            description=wanted.description,
            enabled=wanted.enabled,
            switching=wanted.switching,
            routing=wanted.routing,
            parent=wanted.parent,
            aggregation=wanted.aggregation,
            multihoming=wanted.multihoming,
            mtu=wanted.mtu,
            barred=current.barred or barred_by(wanted.name, syntax, wanted.switching, self.bridge),
            bound_by=bound_by(wanted.name, syntax, self.inheritance, self.bridge),
            syntax=syntax,
        )
        return noting_tags(noting_lines(edited))

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        port = config.interfaces[name]
        editor = Editor(name, port.syntax.own, {}, self.bridge)
        editor.describe(description)
        editor.enable(False)
        # Junos takes no edit of what is protected, and a deactivated interface ignores its `disable`.
        kept_by_force = port.syntax.own - editor.statements
        if any(stem in kept_by_force or stem in (("interfaces",), ("interfaces", name)) for stem in self.bridge.frozen):
            return port
        return replace(port, description=description, enabled=False, syntax=replace(port.syntax, own=editor.statements))

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        return express_gateway(claim, description, config, self.bridge)

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        return unclassed_statements(interface, self.bridge)

    def show(self, interface: Interface | Gateway) -> str:
        syntax = interface.syntax
        if isinstance(interface, Gateway):
            return _text(set_lines(filter(is_public, syntax.own)))
        sources = {*syntax.ranges, *self.inheritance.offers(interface.name, syntax.ranges, syntax.own).values()}
        comments = sorted(f"# also inherits from {source}" for source in sources)
        arriving = map(named, syntax.own - folded(syntax.stored))
        return _text([*comments, *set_lines({*filter(is_public, syntax.own | syntax.mentions), *arriving})])

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        before, after = rest_as_lines(plan, self.bridge)
        return _text(before), _text(after)

    def fragment(self, fragment: Fragment) -> str:
        return junos_fragment(fragment, self.bridge)

    def render(self, plan: Plan) -> list[str]:
        return commands(plan, self.bridge, named)

    def _as_junos_has_it(
        self, wanted: WantedInterface, current: Interface, syntax: Syntax, inherited_mtu: int | None
    ) -> WantedInterface:
        """Restate the wanted settings as Junos will show them, so that the read-back compares equal."""
        if wanted.parent:
            # A member says only which aggregate it is in.
            mtu = current.mtu if wanted.parent == current.parent else inherited_mtu
            return replace(wanted, switching=None, aggregation=None, mtu=mtu)
        switching, multihoming = wanted.switching, wanted.multihoming
        if switching and not self.bridge.els and switching.vlans == {switching.untagged}:
            # A legacy trunk needs a tagged member. With none, it would do just what an access port does.
            switching = replace(switching, mode=Mode.ACCESS)
        only_gains = switching and switching.extends(current.switching) and not wanted.edge
        if switching and only_gains and self.bridge.els and switching.is_all_tagged:
            # An uplink's native VLAN counts from when it is a member.
            native = number([*syntax.own, *syntax.inherited], "interfaces", wanted.name, "native-vlan-id")
            switching = replace(switching, untagged=native if native in switching.vlans else None)
        if multihoming and wanted.aggregation is Aggregation.STATIC:
            multihoming = replace(multihoming, system_id=None, key=None)
        mtu = None if wanted.mtu == STANDARD_MTU and current.mtu is None else wanted.mtu or inherited_mtu
        return replace(wanted, switching=switching, multihoming=multihoming, mtu=mtu)

    def _offers(self, name: str, syntax: Syntax) -> Offers:
        return offers_to(name, syntax, self.inheritance, self.bridge) if self.inheritance else {}

    def _instance_for(self, vlans: Vlans, config: SwitchConfig) -> str | None:
        """The one instance that has these VLANs, since a port is in only one."""
        bridge, examples = self.bridge, dict[str | None, int]()
        for vlan in sorted(vlans):
            unmade = None if vlan == self.default_vlan else bridge.instance_for_local_vlans
            examples.setdefault(bridge.instance_of(config.vlans[vlan]) if vlan in config.vlans else unmade, vlan)
        if len(examples) > 1:
            places = " and ".join(f"VLAN {vlan} is in {place_name(each)}" for each, vlan in examples.items())
            hint = "Use VLANs of one instance. A trunk that needs no untagged VLAN takes `native_vlan: none`."
            raise Refusal(Code.VLAN_UNAVAILABLE, f"{places}, and a port can be in only one instance", hint)
        return next(iter(examples), None)

    def _require_movable(self, wanted: WantedInterface, current: Interface, syntax: Syntax) -> None:
        """Refuse a change that would break what another part of the configuration says of the interface."""
        if (wanted.switching, wanted.parent) == (current.switching, current.parent):
            return
        # Only a rail of ours gets this far as a routed port, and an earlier operation may have switched it since.
        is_rail = is_marked_as_rail(value(syntax.stored, "interfaces", wanted.name, "description") or "")
        instance = None if is_rail else self.bridge.instance_ports.get(wanted.name)
        if instance and instance not in self.bridge.mac_vrfs:
            message = f"it is in the routing instance {instance}"
            hint = "Only ports of the default switch, or of a vlan-aware mac-vrf that runs EVPN, can be changed."
            raise Refusal(Code.CONFLICTING_CONFIG, message, hint)
        needs_unit = (each for each in syntax.mentions if "dot1x" in each[:2] or "unit" in each)
        if wanted.parent and (statement := min(needs_unit, default=None)):
            message = (
                f"`{line('set', named(statement))}` names its unit, which a member of a port-channel does not have"
            )
            raise Refusal(Code.CONFLICTING_CONFIG, message, "Remove that, or use an active-backup bond.")

    def _require_routable(self, syntax: Syntax) -> None:
        if not self.bridge.els:
            message = "it is to be a rail, and we make no routed ports on a model without ELS"
            raise Refusal(Code.SWITCH_LIMIT, message, "Cable it to another leaf, or give it a switched network.")
        for statement in sorted(each for each in syntax.mentions if _NEED_SWITCHING.intersection(each[:2])):
            message = f"`{line('set', named(statement))}` needs a switched port, and it is to be a routed one"
            raise Refusal(Code.CONFLICTING_CONFIG, message, "Remove that.")

    def _require_evpn(self, channel: WantedInterface, config: SwitchConfig) -> None:
        otherwise = "or use an active-backup bond."
        if not (self.bridge.els and self.bridge.has_evpn):
            raise Refusal(
                Code.PAIR_NOT_READY,
                "an aggregate across two switches needs EVPN",
                f"Configure `protocols evpn`, {otherwise}",
            )
        vlans = channel.switching.vlans if channel.switching and not channel.has_shut_members else ()
        planned = {vlan: each for vlan in vlans if (each := config.vnis.get(vlan))}
        extended = {vlan for vlan, each in planned.items() if not each.lacks or self.bridge.is_extended(vlan)}
        if local := [vlan for vlan in vlans if vlan not in extended]:
            raise Refusal(
                Code.PAIR_NOT_READY,
                f"VLAN {format_vlans(local)} has no VNI in EVPN, which an aggregate across two switches needs",
                f"Give it one on both switches, {otherwise}",
            )


def _possible_lines(wanted: WantedInterface, current: Interface) -> Iterator[str]:
    """The baseline's lines, without any that would turn LACP on or give a member or a rail a switched unit.

    A port that is about to join gets those of its unit, so that it agrees with its port-channel as it gives them up.
    """
    stays_member = wanted.parent and wanted.parent == current.parent
    for text in filterfalse(is_of_service, wanted.lines):
        command = LINE_RULES.command(text)
        lacks_lacp = command.needs_lacp and wanted.aggregation is not Aggregation.LACP
        if not lacks_lacp and not ((stays_member or wanted.routing) and command.place is Place.MOVED):
            yield text


def _text(lines: list[str]) -> str:
    return "".join(f"{each}\n" for each in lines)
