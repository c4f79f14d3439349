"""What a reboot would lose of our work. A run that was cut off just before its save leaves no other trace."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ..base.problems import Problem, error
from ..model.vlans import Vlans
from .config import Gateway, Interface, SwitchConfig
from .plan import Plan
from .resolve.facts import SwitchFacts
from .resolve.guards import is_uplink

_Key = TypeVar("_Key")
_T = TypeVar("_T")


def has_unsaved_work(facts: SwitchFacts, saved: SwitchConfig, needed_vlans: Vlans) -> bool:
    """Whether the saved configuration lacks a change that a run may have made. Other differences are not ours."""
    running = facts.config
    interfaces = _both_versions(running.interfaces, saved.interfaces)
    gateways = _both_versions(running.gateways, saved.gateways)
    return (
        any(_is_ours(facts, now, then) and _interface_differs(now, then) for now, then in interfaces)
        or any(_is_ours(facts, now, then) and _has_unsaved_lines(facts, now, then) for now, then in interfaces)
        or any(_is_ours(facts, now, then) and _gateway_differs(now, then) for now, then in gateways)
        or bool(needed_vlans & (running.vlans.keys() - saved.vlans.keys()))
        or any(needed_vlans & _unsaved_vlans(facts, saved, name) for name in running.interfaces)
    )


def may_hide_unsaved_work(facts: SwitchFacts) -> bool:
    """Whether only another save can make sure of our work."""
    return facts.hides_saved and _is_ours(facts, *facts.config.interfaces.values())


def unsaveable_work(facts: SwitchFacts, plan: Plan) -> list[Problem]:
    """The error for a switch that cannot save, if it has any of our work or is to get some."""
    if not facts.cannot_save or not (plan or _is_ours(facts, *facts.config.interfaces.values())):
        return []
    message = f"what we have configured on {facts.host} is not saved: {facts.cannot_save.message}"
    return [error(facts.cannot_save.code, None, message, facts.cannot_save.hint, switch=facts.host)]


def only_shuts(plan: Plan) -> bool:
    """Whether it leaves every interface that it touches shut. That is worth doing even if it cannot be saved."""
    return not plan.vlans and all(each.after and not each.after.enabled for each in plan.interfaces.values())


def unsaved_markers(facts: SwitchFacts, saved: SwitchConfig) -> frozenset[str]:
    """The ports that have our marker, and had none when the configuration was last saved."""
    return frozenset(
        name
        for name, port in facts.config.interfaces.items()
        if facts.marker(port) and not _is_ours(facts, saved.interfaces.get(name))
    )


def _both_versions(running: Mapping[_Key, _T], saved: Mapping[_Key, _T]) -> list[tuple[_T | None, _T | None]]:
    return [(running.get(key), saved.get(key)) for key in {*running, *saved}]


def _is_ours(facts: SwitchFacts, *versions: Interface | Gateway | None) -> bool:
    return any(facts.marker(each) for each in versions if each)


def _interface_differs(running: Interface | None, saved: Interface | None) -> bool:
    """An operator's unsaved `shutdown` is theirs to save. Ours comes with a change of marker."""
    if not running or not saved:
        return True
    return running.as_wanted() != replace(saved.as_wanted(), enabled=saved.enabled and running.enabled)


def _has_unsaved_lines(facts: SwitchFacts, running: Interface | None, saved: Interface | None) -> bool:
    """Only the baseline's lines are ours to save."""
    policy = facts.settings.policy
    unsaved = set(running.other_lines) - set(saved.other_lines) if running and saved else set()
    return not unsaved.isdisjoint((*policy.port_lines, *policy.portchannel_lines))


def _gateway_differs(running: Gateway | None, saved: Gateway | None) -> bool:
    if not running or not saved:
        return True
    is_shut = not running.routers
    return running.description != saved.description if is_shut else running != saved


def _unsaved_vlans(facts: SwitchFacts, saved: SwitchConfig, name: str) -> Vlans:
    """The VLANs that an uplink has gained since the last save."""
    now, then = facts.config.interfaces[name], saved.interfaces.get(name)
    if not (now.switching and then and then.switching and is_uplink(facts, facts.config, now)):
        return frozenset()
    return now.switching.vlans - then.switching.vlans
