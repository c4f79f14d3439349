"""Works out the statements of a new VNI or VRF, in the way in which the leaf has its others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.marker import Marker
from ...model.overlay import Receipt, VniClaim, VrfClaim, vni_subject, vrf_subject
from ...switch.config import SwitchConfig
from ...switch.driver import OverlayDialect
from ...switch.overlay import (
    SETTING_A_PATTERN,
    UNMANAGING,
    Extension,
    Vni,
    Vrf,
    distinguisher,
    number_for_vrf,
    require_set_up,
    the_habit,
)
from .bridge import INSTANCES, Bridge, in_place, options_root, place_name
from .extensions import RECEIPT, ROUTES, SYMMETRIC, Extensions, listing_of_vni, options_of_vni
from .gateways import require_no_egress_filter
from .inheritance import matches
from .secrecy import named
from .statements import Statement, set_lines, under, value
from .strays import Strays
from .targets import COMMUNITY, POLICY, Targets, spelt
from .translation import require_untranslated

LONGEST_DESCRIPTION = 200
_REPLICATION = ("vxlan", "ingress-node-replication")
_VRF_HABITS = (("vrf-table-label",), ("routing-options", "multipath"))


@dataclass(frozen=True)
class JunosOverlay(OverlayDialect):
    read: Extensions

    @property
    def lacks(self) -> Sequence[str]:
        return self.read.underlay.lacks if self._bridge.els else ["a model with ELS"]

    def vlan_with_vni(self, name: str) -> str:
        self._require_ready("a VNI")
        ways = {place_name(each): each for each in self._bridge.evpn_instances}
        hint = f"Create the VLAN in the one that is meant, and we give it its VNI there. {UNMANAGING}"
        instance = ways[the_habit(ways, "the instance of a new VLAN with a VNI", hint) or ""]
        if instance and instance not in self._bridge.mac_vrfs:
            message = f"its EVPN instance {instance} is no mac-vrf with `service-type vlan-aware`"
            raise Refusal(Code.OVERLAY_NOT_READY, message, f"Have the network team set one up. {UNMANAGING}")
        return in_place(instance, self._bridge.vlan_root(name)[-1])

    def express_vni(self, claim: VniClaim, receipt: Receipt, config: SwitchConfig) -> Vni:
        vlan, name, subject = claim.vlan, config.vlans[claim.vlan], vni_subject(claim.vlan)
        instance, root = self._bridge.instance_of(name), self._bridge.vlan_root(name)
        self._require_ready(subject)
        self._require_mappable(vlan, name)
        require_untranslated(vlan, config, self._bridge)
        self._strays.require_none(subject, claim.vni, claim.target, home=options_root(instance))
        require_no_egress_filter(config.gateways.get(vlan), self._bridge)
        statements = {(*RECEIPT, str(receipt)), (*root, "vxlan", "vni", str(claim.vni)), *self._vxlan_options(name)}
        if self._needs_listing(instance, claim.vni):
            statements.add(listing_of_vni(instance, claim.vni))
        if claim.target:
            imports = exports = frozenset({claim.target})
            statements.update(self._targeting(instance, claim.target, receipt))
        else:
            imports, exports = self.read.automatic_targets(instance, claim.vni)
            if not imports & exports:
                message = f"{subject} would not import the route target that `{place_name(instance)}` gives it"
                raise Refusal(Code.OVERLAY_NOT_READY, message, SETTING_A_PATTERN)
        self._bridge.require_writable(sorted(statements))
        return Vni(
            subject,
            claim.vni,
            frozenset(statements),
            receipt.fabric,
            imports,
            exports,
            is_automatic=not claim.target,
            vlan=vlan,
            holds_vlan=self.read.holds_vlan(vlan, name, receipt.fabric),
        )

    def express_vrf(self, claim: VrfClaim, marker: Marker, config: SwitchConfig, spare_vlans: Iterable[int]) -> Vrf:
        root, subject, current = (INSTANCES, claim.name), vrf_subject(claim.name), config.vrfs.get(claim.name)
        self._require_ready(subject)
        body = self._bridge.index.under(*root)
        if body and claim.name not in self.read.vrfs:
            message = f"the switch has a routing instance {claim.name}, which is no VRF"
            raise Refusal(Code.VNI_CONFLICT, message, "Give the tenant's `vrf` another `name`.")
        if not claim.target:
            message = f"{subject} needs a route target, since Junos picks none for a VRF"
            raise Refusal(Code.OVERLAY_NOT_READY, message, SETTING_A_PATTERN)
        self._strays.require_none(subject, claim.vni, claim.target, home=root)
        if not body:
            self._require_no_group_targets(claim.name)
        old = under(current.syntax, *root) if current and not current.is_blank else []
        lines = {
            ("description", value(old, "description") or marker.description(LONGEST_DESCRIPTION)),
            ("instance-type", "vrf"),
            # To change an RD withdraws its routes, so one that is there stays.
            ("route-distinguisher", value(old, "route-distinguisher") or self._distinguisher(claim.vni, config)),
            ("vrf-target", spelt(claim.target)),
            (*ROUTES, "advertise", "direct-nexthop"),
            (*ROUTES, "encapsulation", "vxlan"),
            (*ROUTES, "vni", str(claim.vni)),
            *self._vrf_habits(claim.vni, [old] if old else self._model_vrfs),
        }
        policies = [each for each in body if _overrides_target(each) and each not in old]
        targets = Targets([*policies, *lines], self._bridge.index)
        if claim.target not in targets.imports & targets.exports:
            message = f"the policies of {subject} do not both import and export the route target {claim.target}"
            raise Refusal(Code.VNI_CONFLICT, message, "Have the network team mend its `vrf-import` and `vrf-export`.")
        syntax = frozenset((*root, *each) for each in lines)
        self._bridge.require_writable(sorted(syntax))
        return Vrf(
            subject, claim.vni, syntax, marker.fabric, targets.imports, targets.exports, table=claim.name, has_ipv6=True
        )

    def show(self, extension: Extension) -> str:
        return "".join(f"{each}\n" for each in set_lines(map(named, extension.syntax)))

    @property
    def _bridge(self) -> Bridge:
        return self.read.bridge

    def _require_ready(self, subject: str) -> None:
        if not self._bridge.els:
            raise Refusal(Code.SWITCH_LIMIT, f"{subject} is asked for, and a model without ELS has no EVPN", UNMANAGING)
        require_set_up(self.lacks, subject)

    def _require_mappable(self, vlan: int, name: str) -> None:
        if self._bridge.instance_of(name) not in self._bridge.evpn_instances:
            message = f"VLAN {vlan} is in the default switch, and EVPN runs only in {self._bridge.evpn_instances[0]}"
            hint = "Delete the VLAN once no port is on it, or have the network team move it there."
            raise Refusal(Code.VLAN_UNAVAILABLE, message, hint)
        if len(self._bridge.tags.get(name, ())) > 1:
            message = f"VLAN {vlan} is one of the list {name}, which can have no VNI"
            raise Refusal(Code.CONFLICTING_CONFIG, message, "Define it on its own.")
        if vlan not in self.read.vnis and self.read.written.whole(*self._bridge.vlan_root(name), "vxlan"):
            message = f"VLAN {vlan} has someone's `vxlan` statements, but no VNI"
            raise Refusal(Code.CONFLICTING_CONFIG, message, "Delete them, or add its VNI there, and we use that.")

    def _require_no_group_targets(self, name: str) -> None:
        """The switch shows what a wildcard gives a VRF only once that exists. It could be another tenant's routes."""
        for statement in self.read.written.under("groups"):
            match statement:
                case (group, "routing-instances", pattern, *rest) if _overrides_target(tuple(rest)):
                    is_applied = any(each[-2:] == ("apply-groups", group) for each in self.read.written.whole())
                    if is_applied and matches(pattern, name):
                        message = f"the group {group} would decide the route targets of {vrf_subject(name)}"
                        hint = "Make the VRF on the switch, and we use that. Or have the group leave it out."
                        raise Refusal(Code.VNI_CONFLICT, message, hint)

    @cached_property
    def _strays(self) -> Strays:
        return Strays(self.read)

    def _vxlan_options(self, name: str) -> Iterator[Statement]:
        """A mapping keeps what it has. EVPN replicates at ingress anyway, so a new one says so only if all do."""
        root = self._bridge.vlan_root(name)
        if own := self.read.written.whole(*root, "vxlan"):
            yield from (each for each in own if each[-2] != "vni")
        elif self._all_name_their_replication:
            yield (*root, *_REPLICATION)

    @cached_property
    def _all_name_their_replication(self) -> bool:
        mapped = [self._bridge.vlans[vlan] for vlan, each in self.read.vnis.items() if each.vni]
        roots = map(self._bridge.vlan_root, mapped)
        return bool(mapped) and all(self.read.written.whole(*root, *_REPLICATION) for root in roots)

    def _needs_listing(self, instance: str | None, vni: int) -> bool:
        if listed := self._bridge.listed_vnis(instance):
            return "all" not in listed and not self.read.is_listed_by_group(instance, vni)
        if not instance and any(each.vni and not each.made_by for each in self.read.vnis.values()):
            message = f"VNI {vni} needs an `extended-vni-list`, and to begin one might cut off the switch's other VNIs"
            raise Refusal(Code.OVERLAY_NOT_READY, message, "Have the network team configure it.")
        return not instance

    def _targeting(self, instance: str | None, target: str, receipt: Receipt) -> Iterator[Statement]:
        """Where a policy decides the imports, one of ours goes before it. The network team's is never edited."""
        options, shared, name = options_of_vni(instance, receipt.vni), self.read.targets_of(instance), str(receipt)
        if not (under(shared.options, "vrf-target") or (not instance and under(shared.options, "vrf-export"))):
            message = f"`{place_name(instance)}` has no `vrf-target`, without which Junos takes none for a VNI"
            raise Refusal(Code.OVERLAY_NOT_READY, message, "Have the network team configure it.")
        if not (chain := shared.import_chain):
            yield (*options, "vrf-target", spelt(target))
            return
        # Early releases have only this form.
        is_export = any("export" in each for each in self._bridge.index.under(*options[:-1]))
        yield (*options, "vrf-target", *["export"] * is_export, spelt(target))
        if name not in chain and shared.with_chain(each for each in chain if not Receipt.parse(each)).accepts(target):
            return
        entry = (*options_root(instance), "vrf-import")
        if [" ".join(each) for each in self.read.written.under(*entry)] != chain or any(" " in each for each in chain):
            message = f"its `vrf-import` does not accept {spelt(target)}, and comes from a group or is an expression"
            raise Refusal(Code.OVERLAY_NOT_READY, message, "Have the network team make it accept that target.")
        yield (*entry, name)
        yield (*COMMUNITY, name, "members", spelt(target))
        yield (*POLICY, name, "term", "target", "from", "community", name)
        yield (*POLICY, name, "term", "target", "then", "accept")
        if name in chain and shared.with_chain(chain[: chain.index(name)]).verdict(target) == "reject":
            message = f"a policy before {name} in its `vrf-import` rejects {spelt(target)}"
            raise Refusal(Code.OVERLAY_NOT_READY, message, f"Have the network team put {name} first.")

    @cached_property
    def _model_vrfs(self) -> list[list[Statement]]:
        """The statements of the network team's VRFs, or else of ours."""
        working = [each for each in self.read.vrfs.values() if not each.lacks]
        models = [each for each in working if not each.made_by] or working
        return [under(each.syntax, INSTANCES, each.table) for each in models]

    def _vrf_habits(self, vni: int, models: list[list[Statement]]) -> Iterator[Statement]:
        """Leaves that route a VRF differently may not take each other's routes, so that must not be guessed."""
        yield from (each for each in _VRF_HABITS if models and all(each in model for model in models))
        ways = (SYMMETRIC[2] if under(model, *SYMMETRIC) else f"only {ROUTES[2]}" for model in models)
        hint = f"Make the VRF on the switch, and we use that. {UNMANAGING}"
        if the_habit(ways, "how a VRF routes between leaves", hint) == SYMMETRIC[2]:
            yield (*SYMMETRIC, str(vni))

    def _distinguisher(self, vni: int, config: SwitchConfig) -> str:
        planned = (each[-1] for vrf in config.vrfs.values() for each in vrf.syntax if each[2] == "route-distinguisher")
        return distinguisher(self.read.underlay.router_id or "", number_for_vrf(vni), [*self._distinguishers, *planned])

    @cached_property
    def _distinguishers(self) -> list[str]:
        return [each[-1] for each in self._bridge.statements if each[-2:-1] == ("route-distinguisher",)]


def _overrides_target(line: Statement) -> bool:
    """Whether this line of an instance outranks its plain `vrf-target`."""
    ways = ("import", "export")
    return any(line[:1] == (f"vrf-{way}",) or line[:2] == ("vrf-target", way) for way in ways)
