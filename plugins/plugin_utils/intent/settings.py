"""One switch's variables, validated."""

import re
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_path
from ..base.problems import BadValue, Invalid, Problem, about, collecting, error, quoted
from ..base.values import as_bool, as_list, as_text, parse_names, unpacked
from ..base.variable_table import Topic
from ..base.variables import PREFIX, Variables, choice_parser, default_of, names_about, number_parser
from ..model.baseline import LineRules, require_allowed, split_lines
from ..model.catalog import Catalog, VlanEntry, VniEntry
from ..model.fleet import Node
from ..model.identity import UNKNOWN_TRAITS, Identity, Traits
from ..model.mac import canonical_mac, parse_switch_id, parse_switch_ids, with_datapath_ids
from ..model.marker import FABRIC_NAME
from ..model.overlay import Numbering, parse_target_pattern, parse_vnis
from ..model.pairs import Pair
from ..model.phase import NETWORK_KEYS, Phase
from ..model.policy import Policy, parse_channel_numbers
from ..model.port_classes import PortClass
from ..model.portsets import PortSet, parse_ports
from ..model.switchport import SWITCH_DEFAULTS, Switchport, parse_phase_network
from ..model.vlans import ALL_VLANS, DEFAULT_VLAN, Vlans, parse_vlans
from ..networks.addresses import parse_addresses
from ..networks.design import Design, read_design
from ..networks.subnets import Networks
from .port_classes import parse_port_classes

_ALL_OR_NONE = ("true", "yes", "false", "no")
IDENTITY_VARIABLES = names_about(Topic.IDENTITY)


@dataclass(frozen=True)
class Scope:
    """Which nodes a run is about."""

    nodes: frozenset[str] | None = None  # None is all of them
    phase: Phase | None = None  # overrides their provision state
    readdress: frozenset[str] = frozenset()  # only where addresses are allocated
    shards: frozenset[str] = frozenset()  # if given, other shards' nodes are read only for the addresses that they hold

    def includes(self, node: Node) -> bool:
        is_in_shards = not self.shards or node.record["shard"] in self.shards
        return is_in_shards and (self.nodes is None or node.is_among(self.nodes))

    def passes_over(self, node: Node) -> bool:
        """Whether the node is busy and was not named. A busy node is written to only when someone names it."""
        return bool(node.busy) and self.nodes is None and not node.is_among(self.readdress)


@dataclass(frozen=True)
class Safety:
    adopt: bool | frozenset[str] = default_of("adopt")  # every node's foreign ports, or the named nodes'
    allow_loss: bool | frozenset[str] = default_of("allow_loss")  # to every node, or to the named nodes
    max_resets: int | None = None  # unset, it allows no loss, except by an edit through Ironic's driver
    approved_plans: frozenset[str] | None = None
    lock_seconds: int = default_of("lock_timeout")
    revert_minutes: int = default_of("revert_minutes")
    # For the switch's own log, and the journal. It is new in each run, and no setting.
    change_id: str = field(default_factory=lambda: secrets.token_hex(6), compare=False)
    now: int = field(default_factory=lambda: int(time.time()), compare=False)  # likewise; in seconds since 1970

    def allows_loss(self, *names: str | None) -> bool:
        """Whether the node with this name or UUID may suffer any loss."""
        return self.allow_loss if isinstance(self.allow_loss, bool) else not self.allow_loss.isdisjoint(names)

    def may_adopt(self, *names: str | None) -> bool:
        """Whether the node with this name or UUID may take ports that are not ours."""
        return self.adopt if isinstance(self.adopt, bool) else not self.adopt.isdisjoint(names)


@dataclass(frozen=True)
class Settings:
    identity: Identity
    fabric: str
    networks: Mapping[Phase, Switchport] = field(default_factory=dict)
    policy: Policy = field(default_factory=Policy)
    pairs: tuple[Pair, ...] = ()
    unread_switches: tuple[str, ...] = ()  # globs, in lower case
    scope: Scope = field(default_factory=Scope)
    safety: Safety = field(default_factory=Safety)
    design: Design = field(default_factory=Design)  # as the fabric-wide variables have it
    # With this switch's rackwire_subnets applied and no other's, so that it is the same in a job slice.
    networks_by_name: Networks = field(default_factory=dict)
    numbering: Numbering = field(default_factory=Numbering)
    catalog: Catalog = field(default_factory=Catalog)  # from the design, or from the step that has read that
    fragment_dir: Path | None = None

    @property
    def host(self) -> str:
        return self.identity.host

    @property
    def asks_for_vnis(self) -> bool:
        return self.numbering.is_set or bool(self.catalog.vnis)

    def entry(self, vlan: int) -> VlanEntry:
        return self.catalog.entry(self.identity.segment, vlan)

    def vni_of(self, vlan: int) -> int | None:
        """The VNI that the inventory gives a VLAN on this switch."""
        entry, numbering = self.entry(vlan), self.numbering
        if entry.vni or vlan in numbering.by_vlan:
            return entry.vni or numbering.by_vlan[vlan]
        return None if numbering.base is None or entry.is_local or vlan == DEFAULT_VLAN else numbering.base + vlan

    def user_of_vni(self, vni: int) -> VniEntry | None:
        """The network, VRF or VLAN to which the inventory gives this VNI."""
        if named := self.catalog.vnis.get(str(vni)):
            return named
        listed = (vlan for vlan, each in self.numbering.by_vlan.items() if each == vni)
        vlan = next(listed, vni - (self.numbering.base or 0))
        if vlan not in ALL_VLANS or self.vni_of(vlan) != vni:
            return None
        return VniEntry(self.entry(vlan).tenant, self.entry(vlan).network, vlan)

    def tenant_of_vni(self, vni: int) -> str | None:
        return user.tenant if (user := self.user_of_vni(vni)) else None

    def may_go_unread(self, switch: str) -> bool:
        """Whether the network team vouches that no run need wait for this switch, as when it is out of service."""
        spellings = switch.lower(), switch.lower().replace(":", "-")
        return any(fnmatchcase(name, each) for each in self.unread_switches for name in spellings)

    def baseline(self, port_class: str | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The lines for ports and for port-channels of the class that a marker names. One that is gone has none."""
        policy = self.policy
        if port_class is None:
            return policy.port_lines, policy.portchannel_lines
        if not (found := next((each for each in self.identity.port_classes if each.word == port_class), None)):
            return (), ()
        return (
            policy.port_lines if found.port_lines is None else found.port_lines,
            policy.portchannel_lines if found.portchannel_lines is None else found.portchannel_lines,
        )

    @cached_property
    def all_lines(self) -> tuple[str, ...]:
        """Those of the switch's baseline, and of every class's."""
        words = (None, *(each.word for each in self.identity.port_classes))
        return tuple(line for word in words for lines in self.baseline(word) for line in lines)

    def phase_vlans(self, default_vlan: int) -> Vlans:
        """The VLANs on which nodes wait or are worked on. Without an idle network, they wait on the default VLAN."""
        networks = {Phase.IDLE: SWITCH_DEFAULTS, **self.networks}.values()
        return frozenset(vlan for network in networks for vlan in network.vlans(default_vlan))

    def shared_vlans(self, default_vlan: int) -> Vlans:
        return self.policy.shared_vlans | self.phase_vlans(default_vlan)


def read_identity(host: str, variables: Variables, traits: Traits = UNKNOWN_TRAITS) -> Identity:
    if variables.is_set("subnets") and not variables.is_set("segment"):
        variables.problems.append(
            error(
                Code.INVALID_VARIABLE,
                None,
                "rackwire_subnets is set without rackwire_segment",
                "Name the segment that they are on.",
            )
        )
    switch_ids = variables.get("switch_id", parse_switch_ids, frozenset[str]())
    return Identity(
        host,
        with_datapath_ids(switch_ids) if traits.has_datapath_id else switch_ids,
        variables.get("segment", as_text, None),
        variables.get("subnets", parse_names, frozenset()),
        manages_gateways := variables.get("manage_gateways", as_bool),
        variables.is_set("manage_gateways") and not manages_gateways,
        variables.get("gateway_addresses", parse_addresses, ()),
        traits,
        variables.get("port_classes", parse_port_classes, ()),
    )


def read_scope(variables: Variables) -> Scope:
    if variables.is_set("phase") and not variables.is_set("nodes"):
        variables.problems.append(
            error(
                Code.INVALID_VARIABLE,
                None,
                "rackwire_phase is set without rackwire_nodes",
                "Name the nodes to move to that phase.",
            )
        )
    return Scope(
        variables.get("nodes", parse_names, None),
        variables.get("phase", lambda value: Phase(choice_parser("phase", "phase")(value)), None),
        shards=variables.get("ironic_shards", parse_names, frozenset()),
    )


def read_settings(
    host: str, values: Mapping[str, object], design: Design | None = None, traits: Traits = UNKNOWN_TRAITS
) -> Settings:
    """Validate one switch's variables, or raise Invalid with everything that is wrong.

    A caller with many switches reads the `design` once, and passes it. `traits` are those of the switch's family.
    """
    variables = Variables(values)
    settings = _read_without_design(host, variables, traits)
    try:
        design = design or read_design(values)
    except Invalid as invalid:
        raise Invalid([*variables.problems, *invalid.problems]) from None
    variables.check()
    own = design.on([settings.identity]) if settings.identity.subnets else design
    settings = replace(settings, design=design, networks_by_name=own.networks, catalog=own.catalog)
    variables.problems += _against_the_catalog(settings)
    variables.check()
    return settings


def _against_the_catalog(settings: Settings) -> Iterator[Problem]:
    for phase, network in settings.networks.items():
        for vlan in sorted(network.vlans(DEFAULT_VLAN)):
            if tenant := settings.entry(vlan).tenant:
                message = f"{PREFIX}{NETWORK_KEYS[phase]} has VLAN {vlan}, which is tenant {tenant}'s"
                yield error(Code.INVALID_VARIABLE, None, message, "Every node would join that tenant: use another.")
    for each in settings.identity.port_classes:
        yield from _tenants_in_class(settings, each)
    for vlan, vni in settings.numbering.by_vlan.items():
        if (entry := settings.entry(vlan)).vni not in (None, vni):
            message = f"rackwire_vnis gives VLAN {vlan} {vni or 'no VNI'}, and its network {entry.network} {entry.vni}"
            yield error(Code.INVALID_VARIABLE, None, message, "Keep one of them.")


def _tenants_in_class(settings: Settings, port_class: PortClass) -> Iterator[Problem]:
    for vlan in sorted(port_class.network.vlans(DEFAULT_VLAN)) if port_class.network else ():
        tenant = settings.entry(vlan).tenant
        if tenant or vlan in settings.policy.shared_vlans:
            whose = f"tenant {tenant}'s" if tenant else "in rackwire_shared_vlans"
            message = f"rackwire_port_classes: the network of class {port_class.name} has VLAN {vlan}, which is {whose}"
            yield error(Code.INVALID_VARIABLE, None, message, "Tenants would reach that class's ports: use another.")


def read_own_settings(host: str, values: Mapping[str, object], traits: Traits) -> Settings:
    """As `read_settings`, but without the fabric's routed networks, which a switch with its intent does not need."""
    variables = Variables(values)
    settings = _read_without_design(host, variables, traits)
    variables.check()
    return settings


def read_contact_settings(host: str, variables: Variables, traits: Traits) -> Settings:
    """The few that a first look at a switch goes by. It needs no fabric yet."""
    pairs = variables.get("switch_pairs", _parse_pairs, ())
    return Settings(read_identity(host, variables, traits), "", pairs=pairs, safety=_read_safety(variables))


def _read_without_design(host: str, variables: Variables, traits: Traits) -> Settings:
    if not variables.is_set("fabric"):
        variables.problems.append(
            error(
                Code.INVALID_VARIABLE,
                None,
                "rackwire_fabric is not set",
                "Name this fabric in group_vars/all.yml: rackwire_fabric: prod",
            )
        )
    networks = {phase: variables.get(key, parse_phase_network, None) for phase, key in NETWORK_KEYS.items()}
    identity = read_identity(host, variables, traits)
    for each in identity.port_classes:
        subject = f"rackwire_port_classes: class {each.name}"
        _check_lines(variables, f"{subject}: port_lines", each.port_lines or (), traits.line_rules, is_channel=False)
        for_channels = each.portchannel_lines or ()
        _check_lines(variables, f"{subject}: portchannel_lines", for_channels, traits.line_rules, is_channel=True)
    return Settings(
        identity=identity,
        fabric=variables.get("fabric", _parse_fabric, ""),
        networks={phase: network for phase, network in networks.items() if network},
        policy=_read_policy(variables, traits),
        pairs=variables.get("switch_pairs", _parse_pairs, ()),
        unread_switches=variables.get("unread_switches", lambda each: tuple(map(parse_switch_name, as_list(each))), ()),
        scope=read_scope(variables),
        safety=_read_safety(variables),
        numbering=read_numbering(variables),
        fragment_dir=variables.get("fragment_dir", parse_path, None),
    )


def read_numbering(variables: Variables) -> Numbering:
    return Numbering(
        base=variables.get("vni_base", number_parser("vni_base"), None),
        by_vlan=variables.get("vnis", parse_vnis, {}),
        target_pattern=variables.get("route_target", parse_target_pattern, None),
        is_managed=variables.get("manage_vnis", as_bool),
    )


def flag_value(name: str | None, uuid: str | None) -> str:
    """The narrowest value that picks a node in a flag: its name, if a shell and a list take that as it is."""
    is_plain = name and re.fullmatch(r"[A-Za-z0-9][\w.~-]*", name, re.ASCII) and name.lower() not in _ALL_OR_NONE
    return name if name and is_plain else uuid or "true"


def parse_switch_name(value: object) -> str:
    """Read an inventory name in lower case, or a chassis ID in its canonical spelling."""
    text = as_text(value) if isinstance(value, str) else parse_switch_id(value)
    return canonical_mac(text) or text.lower()


def _read_channel_numbers(variables: Variables) -> frozenset[int]:
    """networking-baremetal has another name for the same setting."""
    theirs = variables.get("link_aggregate_range", parse_channel_numbers, None)
    ours = variables.get("portchannel_range", parse_channel_numbers)
    return ours if theirs is None or variables.is_set("portchannel_range") else theirs


def _read_policy(variables: Variables, traits: Traits) -> Policy:
    ports = partial(parse_ports, naming=traits.naming)
    return Policy(
        allowed_vlans=variables.get("allowed_vlans", parse_vlans, None),
        denied_vlans=variables.get("denied_vlans", parse_vlans, frozenset()),
        tenant_vlans=variables.get("tenant_vlans", parse_vlans, None),
        shared_vlans=variables.get("shared_vlans", parse_vlans, frozenset()),
        allowed_ports=variables.get("allowed_ports", ports, None),
        denied_ports=variables.get("denied_ports", ports, PortSet()),
        portchannels_allowed=variables.get("portchannels_allowed", as_bool),
        portchannel_range=_read_channel_numbers(variables),
        uplinks=variables.get("uplinks", ports, PortSet()),
        idle_ports=variables.get("idle_ports", ports, PortSet()),
        manage_vlans=variables.get("manage_vlans", as_bool),
        prune_vlans=variables.get("prune_vlans", as_bool),
        port_lines=_read_lines(variables, "port_lines", traits.line_rules, is_channel=False),
        portchannel_lines=_read_lines(variables, "portchannel_lines", traits.line_rules, is_channel=True),
    )


def _read_lines(variables: Variables, name: str, rules: LineRules | None, *, is_channel: bool) -> tuple[str, ...]:
    lines = variables.get(name, split_lines, list[str]())
    _check_lines(variables, PREFIX + name, lines, rules, is_channel=is_channel)
    return tuple(lines)


def _check_lines(
    variables: Variables, subject: str, lines: Sequence[str], rules: LineRules | None, *, is_channel: bool
) -> None:
    """Record each line of a baseline that is refused. A family without rules is never sent any."""
    if rules:
        for index, line in enumerate(lines):
            with collecting(variables.problems), about(subject):
                require_allowed(line, lines[:index], rules, is_channel=is_channel)


def _read_safety(variables: Variables) -> Safety:
    return Safety(
        adopt=variables.get("adopt", _parse_nodes_or_all),
        allow_loss=variables.get("allow_loss", _parse_nodes_or_all),
        max_resets=variables.get("max_resets", number_parser("max_resets"), None),
        approved_plans=variables.get("approved_plan", _parse_digests, None),
        lock_seconds=variables.number("lock_timeout"),
        revert_minutes=variables.number("revert_minutes"),
    )


def _parse_fabric(value: object) -> str:
    name = as_text(value)
    if not FABRIC_NAME.fullmatch(name):
        raise BadValue(f"{quoted(value)} cannot name a fabric", "Use up to 32 letters, digits, dots and dashes.")
    return name


def _parse_nodes_or_all(value: object) -> bool | frozenset[str]:
    """Read true, false or nodes' names. A node may be named 1 or on, and must not stand for all of them."""
    return as_bool(value) if str(value).strip().lower() in _ALL_OR_NONE else parse_names(value)


def _parse_pairs(value: object) -> tuple[Pair, ...]:
    pairs = [list(dict.fromkeys(map(parse_switch_name, as_list(pair)))) for pair in as_list(value)]
    if any(len(pair) != 2 for pair in pairs):
        raise BadValue("each entry must name two switches", "Write [[leaf-1a, leaf-1b], [leaf-2a, leaf-2b]].")
    return tuple(Pair.of(*pair) for pair in pairs)


def _parse_digests(value: object) -> frozenset[str]:
    """Read the approved digests. Each covers its switch's name, so the names beside them are only for people."""
    value = unpacked(value)
    entries = list(value.values()) if isinstance(value, Mapping) else as_list(value)
    digests = frozenset(as_text(entry).rpartition("=")[2].strip().lower() for entry in entries)
    for digest in digests:
        if not re.fullmatch(r"plan-[0-9a-f]{16}", digest):
            raise BadValue(f"{quoted(digest)} is not a plan's digest", "Copy it from the summary of a --check run.")
    return digests
