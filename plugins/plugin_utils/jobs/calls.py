"""`answer_calls`: what Ironic's switch driver runs, for the calls of the ironic-networking service."""

import time
from dataclasses import dataclass, field, replace

from ..base.codec import encode
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal
from ..base.values import as_list
from ..calls.batch import Batch
from ..calls.call import Answer, with_peers_problems
from ..calls.lookup import impatient
from ..calls.outside import Listing
from ..intent.directory import Directory, PackedDirectory
from ..intent.settings import Settings
from ..ironic.source import read_source
from ..model.catalog import PackedCatalog
from ..model.claims import SwitchIntent
from ..model.evidence import Evidence
from ..model.packed_evidence import PackedEvidence
from ..switch.converge import LiveIronic, MustReadOthers
from ..switch.result import PeerWork, SwitchResult
from .briefing import Briefing
from .fabric import gather, identity_of, inventory_switches
from .inventory import Inventory, value_or_none
from .peer import follow_peer
from .steps import Waiting, attempt, on_each
from .surveys import Shown, gather_surveys, read_other, read_others
from .switch import Switch

# A refused login is quick to try again. One that took this long had no answer at all.
_SILENT_SECONDS = 9
# These are read one after another, while the conductor waits 120 s.
_MOST_OTHERS = 4


@dataclass(frozen=True)
class Answered:
    answers: tuple[Answer, ...]
    changed: bool
    is_silent: bool  # a login to the switch timed out
    for_peer: PeerWork | None = None
    briefing: Briefing | None = None  # for that
    # A tenant's first VNI needs these switches read. A second run has them in its play, to read them side by side.
    unread: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CallsWaiting(Waiting):
    changed: bool  # by earlier calls of the batch
    briefing: Briefing  # for reading the other switches


def answer_calls(inventory: Inventory) -> Listing | Answered | CallsWaiting:
    """The driver runs it without calls to learn of the switches, and with them on one switch at a time."""
    if (calls := value_or_none(inventory, "calls")) is None:
        return list_switches(inventory)
    host = str(value_or_none(inventory, "called_switch") or inventory.hosts[0])
    done = answer_on_switch(inventory, host, calls, Shown(), asks_first=True)
    if isinstance(done, CallsWaiting):
        of_play = [each for each in inventory.hosts if each != host]
        shown = gather_surveys(on_each(of_play, read_other, inventory, done.briefing)).shown
        shown |= read_others(inventory, done.briefing, (each for each in done.wants if each not in of_play))
        done = answer_on_switch(inventory, host, calls, shown, asks_first=False)
    if isinstance(done, Answered) and done.for_peer and done.briefing:
        followed = attempt(follow_peer, inventory, done.for_peer, done.briefing)
        return replace(done, answers=with_peers_problems(done.answers, followed.problems))
    return done


def list_switches(inventory: Inventory) -> Listing:
    identities, problems = [], list[Problem]()
    for host in inventory_switches(inventory):
        try:
            identities.append(identity_of(inventory, host))
        except Invalid as invalid:
            problems += [replace(each.prefixed(host), switch=host) for each in invalid.problems]
    if problems:
        raise Invalid(problems)
    switches = {host: sorted(each.switch_ids) for host, each in Directory(identities).switches.items()}
    by_port = [each.host for each in identities if each.traits.has_chassis_id_per_port]
    return Listing(switches, _encoded_source(inventory), by_port)


def answer_on_switch(
    inventory: Inventory, host: str, calls: object, shown: Shown, *, asks_first: bool
) -> Answered | CallsWaiting:
    """Carry out the calls that concern one switch. If it `asks_first`, it may wait for others to be read."""
    fabric, listed = gather(inventory), as_list(calls)
    methods = ", ".join(sorted({str(call.get("method")) for call in listed if isinstance(call, dict)}))
    changes = _Changes(inventory, fabric.directory, shown, methods, asks_first)
    settings = next(each for each in fabric.switches if each.host == host)
    batch = Batch(settings, fabric.directory, impatient(fabric.source, fabric.variables), changes.make)
    try:
        answers = batch.answer(listed)
    except MustReadOthers as others:
        wants = tuple(others.hosts[:_MOST_OTHERS])
        return CallsWaiting(wants=wants, changed=changes.changed, briefing=changes.briefing(settings))
    if inventory.is_check:
        answers = [replace(answer, receipt=None) for answer in answers]
    briefing = changes.briefing(settings) if changes.for_peer else None
    is_unproven = any(problem.code is Code.VNI_UNPROVEN for each in answers for problem in each.problems)
    switches = changes.evidence.segments if is_unproven else ()
    unread = tuple(each for each in switches if each != host and not settings.may_go_unread(each))
    return Answered(tuple(answers), changes.changed, changes.is_silent, changes.for_peer, briefing, unread)


@dataclass
class _Changes:
    """Makes the changes of a batch, and remembers how they went."""

    inventory: Inventory
    directory: Directory
    shown: Shown
    methods: str
    asks_first: bool
    changed: bool = False
    is_silent: bool = False
    evidence: Evidence = field(default_factory=Evidence)  # of the latest
    for_peer: PeerWork | None = None

    def briefing(self, settings: Settings) -> Briefing:
        """What a step on another switch needs."""
        return Briefing(
            evidence=PackedEvidence.of(self.evidence),
            directory=PackedDirectory.of(self.directory),
            catalog=PackedCatalog.of(settings.catalog),
        )

    def make(self, intent: SwitchIntent, settings: Settings, ironic_now: LiveIronic | None) -> SwitchResult:
        switch, started = Switch(self.inventory, settings, ironic_now, lambda: self.directory), time.monotonic()
        self.evidence = switch.evidence()
        intent = self.shown.added_to(intent)
        result = switch.change(intent, asks_first=self.asks_first, leads_peer=True, ironic_call=self.methods)
        self.for_peer = result.for_peer or self.for_peer
        self.changed |= result.has_effect
        no_session = any(problem.code is Code.LOGIN_FAILED for problem in result.problems)
        self.is_silent |= no_session and time.monotonic() - started > _SILENT_SECONDS
        return result


def _encoded_source(inventory: Inventory) -> str | None:
    try:
        variables = inventory.variables()
        return encode(impatient(read_source(variables), variables))
    except (Refusal, Invalid):
        # The first call says what is wrong.
        return None
