"""Someone's uncommitted work, which would undo ours as soon as they commit it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, error
from .config import SwitchConfig
from .driver import Driver
from .errors import SessionLost, SwitchError
from .proposal import Proposal
from .unsaved import has_unsaved_work


def uncommitted_problems(driver: Driver, proposal: Proposal) -> Iterator[Problem]:
    """An error for each piece of such work. It stops no change: a release or a quarantine is better made than not."""
    facts, host = replace(proposal.facts, config=proposal.plan.after), proposal.facts.host
    try:
        found = _ask(driver)
    except SwitchError as failure:
        message = f"{host} may not stay as intended: we could not look for uncommitted changes, because {failure}"
        yield error(failure.code, None, message, failure.hint, switch=host)
        return
    for name, config in found.items():
        # To commit it is to lose all that it lacks, just as a reboot loses what was not saved.
        if config is None or has_unsaved_work(facts, config, proposal.resolution.needed_vlans):
            effect = "may undo" if config is None else "would undo"
            message = f"{host} is not final: someone's pending {name} {effect} our settings if it were committed"
            yield error(Code.CHANGE_PENDING, None, message, "Have them abort it, and run again.", switch=host)


def _ask(driver: Driver) -> Mapping[str, SwitchConfig | None]:
    try:
        return driver.uncommitted()
    except SessionLost:
        driver.reconnect()
        return driver.uncommitted()
