"""Which of the baseline's lines an interface of ours is to have."""

from dataclasses import replace

from ..config import SwitchConfig, WantedInterface
from .facts import SwitchFacts


def with_baseline(facts: SwitchFacts, config: SwitchConfig, wanted: WantedInterface) -> WantedInterface:
    """The wanted settings with their lines. A member's port-channel must have its own in `config` already."""
    rules = facts.family.line_rules
    if not rules or not facts.has_baseline:
        return wanted
    if wanted.is_channel:
        return replace(wanted, lines=channel_lines(facts))
    lines = facts.settings.policy.port_lines
    if channel := config.interfaces.get(wanted.parent or ""):
        shared = {rules.setting(line) for line in channel_lines(facts) if rules.command(line).is_shared}
        own = (line for line in lines if rules.setting(line) not in shared)
        lines = (*own, *(line for line in channel.lines if rules.setting(line) in shared))
    return replace(wanted, lines=lines)


def channel_lines(facts: SwitchFacts) -> tuple[str, ...]:
    """A port-channel's own lines, and those of ports that it decides for its members. Its own win."""
    rules, policy = facts.family.line_rules, facts.settings.policy
    if not rules:
        return ()
    return rules.merged((line for line in policy.port_lines if rules.command(line).is_shared), policy.portchannel_lines)
