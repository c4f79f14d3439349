"""What a run makes of a fragment. A switch that has gone back, and is not mended, must not take its file with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..model.last_known import LastKnown
from ..model.vlans import format_vlans, parse_vlans
from ..switch.config import SwitchConfig
from ..switch.kinds import GATEWAYS, VNIS, VRFS
from ..switch.ours import fragment_of, record_of
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.gone_back import in_doubt
from ..switch.resolve.recall import as_left
from ..switch.stale import changes_beside_ports, still_behind
from ..switch.states import state_of
from .notes import HEADING, notes_for, with_notes_of


@dataclass(frozen=True)
class Contents:
    text: str
    kept: tuple[str, ...] = ()  # what it has as earlier runs left it, where no other warning says so
    has_earlier_lines: bool = False  # only its record is new


def contents_for(facts: SwitchFacts, proposal: Proposal, earlier: str | None, *, is_refused: bool) -> Contents:
    """`facts` are of the switch after the run. A run that has seen to every node lets the file follow the switch."""
    intent, known, before = proposal.intent, facts.last_known or LastKnown(), proposal.as_read.facts
    expected = before.config if is_refused else proposal.plan.after
    unmended = dict(proposal.facts.recall.behind) if is_refused and proposal.facts.recall else still_behind(proposal)
    doubted = in_doubt(before, intent).items()
    unsure = {name: state for name, state in doubted if is_refused or name not in proposal.plan.interfaces}
    behind = {
        name: known.states.get(name, state)
        for name, state in (unsure | unmended).items()
        # Another run may have seen to it since.
        if name in facts.config.interfaces
        and facts.config.interfaces[name].description == expected.interfaces[name].description
    }
    is_final = intent.is_for_whole_switch and not (is_refused or facts.evidence().is_stale)
    changed = set() if is_refused else set(changes_beside_ports(proposal.plan))
    shown, lost = facts, list[str]()
    if not is_final and known.revision is not None:
        shown, lost = as_left(facts, intent, behind)
        lost += sorted(
            set(_missing(before, before.config, known)) & set(_missing(facts, shown.config, known)) - changed
        )
    fragment = fragment_of(shown, intent)
    record = record_of(shown, fragment, behind | {name: known.states[name] for name in lost if name in known.states})
    if lost:
        record = replace(record, vlans=format_vlans(parse_vlans([record.vlans, known.vlans])))
    notes = (HEADING, *notes_for(facts.settings.fabric, record))
    text = facts.dialect.fragment(replace(fragment, notes=notes)).encode(errors="replace").decode()
    if lost and earlier:
        return Contents(with_notes_of(text, earlier), tuple(lost), has_earlier_lines=True)
    return Contents(text, tuple(name for name in unsure if name not in unmended))


def _missing(facts: SwitchFacts, config: SwitchConfig, known: LastKnown) -> Iterator[str]:
    """What the record has beside the ports, perhaps only for the peer's sake, and the switch lacks in that form."""
    present = {
        each.name: state_of(each, config) for kind in (VNIS, VRFS, GATEWAYS) for each in kind.of(config).values()
    }
    recorded = (name for name, state in known.states.items() if state.overlay or state.routers is not None)
    yield from (name for name in recorded if present.get(name) != known.states[name])
    if facts.shares_vlans_with_peer:
        yield from (f"VLAN {vlan}" for vlan in parse_vlans(known.vlans) - config.vlans.keys())
