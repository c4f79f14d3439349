"""What the journal has of a switch since its fragment was written. The file itself may be an old copy, as from git."""

from contextlib import suppress
from dataclasses import replace
from json import dumps

from ..base.problems import Refusal
from ..model.last_known import LastKnown, highest_revision
from ..model.marker import is_marked
from ..switch.transaction import Outcome
from .files import Journal


def with_later_changes(known: LastKnown, journal: Journal, fabric: str, host: str) -> LastKnown:
    """Only revisions tell what is later. A journal that cannot be read adds nothing: no run needs it."""
    states, later = dict(known.states), set[str]()
    with suppress(Refusal):
        for entry in journal.entries(mentioning=[dumps(host)]):
            if (entry.fabric, entry.switch, entry.outcome) != (fabric, host, Outcome.APPLIED):
                continue
            is_later = highest_revision(each.after for each in entry.interfaces) > (known.revision or 0)
            for change in entry.interfaces:
                after, revision = change.after, highest_revision([states.get(change.name)])
                if after and (after.overlay or is_marked(after.description)):
                    if is_later and highest_revision([after]) >= revision:
                        states[change.name] = after
                        later.add(change.name)
                elif is_later or 0 < revision <= highest_revision([change.before]):
                    states.pop(change.name, None)
    return replace(known, states=states, from_journal=frozenset(later))
