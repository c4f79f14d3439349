"""Whether an EOS switch translates tags, and how it keeps a translated VLAN's own ID out.

Where tag 30 is mapped to VLAN 311, a second mapping, its *seal*, sends tag 311 to a VLAN that the trunk lacks.
Arista's own way, `in required`, drops all that matches no mapping, and no source exempts the native VLAN from that.
"""

import re
from contextlib import suppress

from ...intent.settings import Safety
from ...model.translation import Retag, translated_vlans
from ...model.vlans import DEFAULT_VLAN, Vlans
from ...switch.config import SwitchConfig, WantedInterface
from ...switch.driver import cannot_translate
from ...switch.errors import Busy, Rejected
from ..cli.session import CliSession
from ..cli.settings import NATIVE_VLAN
from ..cli.stanza import Stanza
from .ports import MAPPINGS
from .sessions import ConfigSession

# Where seals may lead: below the IDs that MLAG and internal VLANs commonly have.
_SINKS = frozenset(range(DEFAULT_VLAN + 1, 3968))
_LACKS_COMMAND = re.compile("not supported on this hardware platform|Invalid input")


class TranslationTrial:
    """Tries one mapping in a session that is never committed, since nothing that a switch shows tells if it can."""

    def __init__(self, session: CliSession, safety: Safety) -> None:
        self._session = session
        self._safety = safety
        self._is_tried = False
        self._refusal: str | None = None

    def note(self, config: SwitchConfig) -> None:
        """A switch that has a mapping needs no trial."""
        self._is_tried |= any(each.syntax[MAPPINGS] for each in config.interfaces.values())

    def require_passed(self, wanted: WantedInterface) -> None:
        if not self._is_tried:
            self._is_tried = True
            # A login that may only read learns nothing, and neither does one that finds no room for a session.
            with suppress(Busy, Rejected):
                self._try(wanted)
        if self._refusal:
            raise cannot_translate(wanted, f"this model refuses `{MAPPINGS.command}` ({self._refusal})")

    def _try(self, wanted: WantedInterface) -> None:
        trial = ConfigSession(self._session, self._safety, check=lambda: None)
        trial.begin(provisional=False)
        try:
            self._session.configure([f"interface {wanted.name}", MAPPINGS.show(wanted.translation)[0]])
        except Rejected as rejected:
            if MAPPINGS.command in str(rejected) and (found := _LACKS_COMMAND.search(rejected.reason)):
                self._refusal = found[0]
        trial.abort()


def with_seals(stanza: Stanza, wanted: WantedInterface, config: SwitchConfig, internal: Vlans) -> Stanza:
    """Add a seal for each translated VLAN whose own ID is no tag of the link. Those that it has stay, if they can."""
    taken = wanted.vlans | internal | {stanza[NATIVE_VLAN]}
    unsealed = translated_vlans(wanted.translation) - {each.tag for each in wanted.translation}
    current = config.interfaces.get(wanted.name)
    others = current.syntax[MAPPINGS] - current.translation if current else ()
    seals = {each.vlan: each for each in sorted(others) if each.tag in unsealed and each.vlan not in taken}
    open_tags = sorted(unsealed - {each.tag for each in seals.values()})
    sinks = sorted(_SINKS.difference(taken, seals, config.vlans), reverse=True) if open_tags else []
    if len(sinks) < len(open_tags):
        why = "the switch has too few unused VLAN IDs to which to divert those VLANs' own tags"
        raise cannot_translate(wanted, why, "Translate fewer tags.")
    return stanza.having(MAPPINGS, wanted.translation.union(seals.values(), map(Retag, open_tags, sinks)))
