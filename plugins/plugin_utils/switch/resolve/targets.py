"""Route targets: which a new VNI gets where the inventory names none, and that no two networks share one."""

from collections.abc import Collection, Iterable

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.overlay import PLACEHOLDER, target_from
from ..overlay import SETTING_A_PATTERN, Extension, Vrf
from .facts import SwitchFacts

_AUTOMATIC = "automatic"


def habitual_target(facts: SwitchFacts, vni: int, *, is_routed: bool) -> str | None:
    """The target that the leaf's examples would give a VLAN's VNI or a VRF's. None is the switch's own choice."""
    if examples := _nearest_examples(facts, is_routed=is_routed):
        common = set.intersection(*map(patterns_of, examples))
        if len(common) == 1:
            (pattern,) = common
            return None if pattern == _AUTOMATIC else target_from(pattern, vni)
    elif facts.config.picks_targets:
        return None
    why = "those that the switch has follow no one pattern" if examples else "the switch has none to follow"
    raise Refusal(
        Code.OVERLAY_NOT_READY, f"the route target of VNI {vni} cannot be told, since {why}", SETTING_A_PATTERN
    )


def strays_from_habit(facts: SwitchFacts, ours: Extension) -> bool:
    """Whether it lacks the target that it would get today, as when the inventory has stopped giving it another.

    A new leaf would get that one, and not reach it. Only the network team's examples count, which no run changes.
    """
    is_routed = isinstance(ours, Vrf)
    examples = _nearest_examples(facts, is_routed=is_routed)
    if not (ours.vni and examples) or facts.has_made(examples[0]):
        return False
    try:
        target = habitual_target(facts, ours.vni, is_routed=is_routed)
    except Refusal:
        return False
    if target:
        return target not in ours.imports & ours.exports
    return not ours.is_automatic and _patterns_in_effect(ours).isdisjoint(_patterns_in_effect(examples[0]))


def patterns_of(example: Extension) -> set[str]:
    return {_AUTOMATIC} if example.is_automatic else _patterns_in_effect(example)


def _patterns_in_effect(example: Extension) -> set[str]:
    halves = (target.split(":") for target in example.imports & example.exports)
    patterns = (":".join(PLACEHOLDER if each == str(example.vni) else each for each in both) for both in halves)
    return {pattern for pattern in patterns if PLACEHOLDER in pattern}


def require_unshared(new: Extension, others: Collection[Extension]) -> None:
    """Refuse a VNI or a target that something else on the leaf has: the two networks would become one."""
    for other in (each for each in others if each.name != new.name):
        if other.vni == new.vni:
            hint = "Choose another. To move a VLAN's, run for all nodes. A renamed tenant's `vrf` needs its old `name`."
            raise Refusal(Code.VNI_CONFLICT, f"{new.name} would be {new.vni}, and so is {other.name}", hint)
        are_own = all(each.rewrites_targets or not each.is_automatic for each in (new, other))
        if are_own and (shared := new.targets & other.targets):
            message = f"{new.name} would have the route target {min(shared)}, and so has {other.name}"
            raise Refusal(Code.VNI_CONFLICT, message, "Choose another.")


def require_not_anothers(facts: SwitchFacts, name: str, vni: int, target: str | None) -> None:
    """Refuse a given target that the fabric's pattern gives to another VNI, which may be only on other leaves."""
    for other in _vnis_meant_by(facts, target) - {vni} if target else ():
        if user := facts.settings.user_of_vni(other):
            message = f"{name} would have the route target {target}, which is that of VNI {other}, of {user}"
            raise Refusal(Code.VNI_CONFLICT, message, "Choose another.")


def tenants_target_in(facts: SwitchFacts, theirs: Extension) -> tuple[str, str] | None:
    """Another tenant's target that it has in place of its own, and that tenant. One beside its own is a chosen leak."""
    meant = {target: _vnis_meant_by(facts, target) for target in sorted(theirs.imports & theirs.exports)}
    if theirs.is_automatic or not theirs.vni or any(theirs.vni in each for each in meant.values()):
        return None
    owner = facts.settings.tenant_of_vni(theirs.vni)
    found = ((target, facts.settings.tenant_of_vni(vni)) for target, vnis in meant.items() for vni in sorted(vnis))
    return next(((target, tenant) for target, tenant in found if tenant and tenant != owner), None)


def _vnis_meant_by(facts: SwitchFacts, target: str) -> set[int]:
    """By the inventory's pattern and the leaf's. With neither, a target is taken to end in its VNI, as most do."""
    first, _, second = target.partition(":")
    vnis = {f"{first}:{PLACEHOLDER}": second, f"{PLACEHOLDER}:{second}": first}
    examples = (*facts.config.vnis.values(), *facts.config.vrfs.values())
    patterns = {*filter(None, [facts.settings.numbering.target_pattern])}.union(*map(_patterns_in_effect, examples))
    halves = [half for pattern, half in vnis.items() if pattern in patterns] if patterns else [second]
    return {int(half) for half in halves if half.isdecimal()}


def _nearest_examples(facts: SwitchFacts, *, is_routed: bool) -> list[Extension]:
    vnis = facts.config.vnis.values()
    explicit = (each for each in vnis if not each.is_automatic)
    kinds: tuple[Iterable[Extension], ...]
    kinds = (facts.config.vrfs.values(), explicit, vnis) if is_routed else (vnis, facts.config.vrfs.values())
    return next(filter(None, (_examples(facts, kind) for kind in kinds)), [])


def _examples(facts: SwitchFacts, extensions: Iterable[Extension]) -> list[Extension]:
    """The network team's, or else our own."""
    working = [each for each in extensions if each.vni and not each.lacks and (each.targets or each.is_automatic)]
    return [each for each in working if not facts.has_made(each)] or working
