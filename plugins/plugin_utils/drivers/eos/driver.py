"""An EOS session: what it reads, and how it keeps a commit from undoing someone else's change."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial

from ...base.problems import quoted
from ...intent.settings import Safety
from ...model.vlans import format_vlans
from ...switch.config import Neighbour, OverlayStatus, Status, SwitchConfig
from ...switch.driver import Family, SavedState, SwitchState
from ...switch.errors import Busy, Overtaken, Rejected, SwitchError, patiently
from ...switch.kinds import VNIS
from ...switch.plan import Plan
from ...switch.transport import Terminal
from ...switch.traps import refusals_of
from ..cli.answers import Questions
from ..cli.commit import Commit
from ..cli.driver import CliDriver
from ..cli.sections import Sections
from ..cli.session import CliSession, Manners, refusal_unless
from .dialect import EosDialect
from .extensions import VTEP, read_mappings
from .output import parse_config, sections_of
from .overlay import in_range_syntax
from .platform import takes_interface_mtu
from .sessions import ConfigSession
from .status import (
    read_chassis_id,
    read_dynamic_vlans,
    read_internal_vlans,
    read_neighbours,
    read_overlay_status,
    read_pair_identity,
    read_status,
)
from .translation import TranslationTrial

_RUNNING, _SAVE = "show running-config", "write memory"
_ATTEMPTS = 3
_MANNERS = Manners(
    find_refusal=refusal_unless(r"! portfast should only be enabled|! Access VLAN does not exist"),
    busy=re.compile("Maximum number of pending sessions|is locked|pending commit timer", re.IGNORECASE),
    slow_commands=(
        _SAVE,
        "show running-config",
        "show startup-config",
        "show session-config",
        "commit",
        "configure session",
    ),
    exec_prefix="",
    respell=in_range_syntax,
)


class _ChangedMeanwhile(Busy):
    """Someone has configured the switch since we read it."""


class EosDriver(CliDriver):
    _plan: Plan  # that is being pushed

    def __init__(self, family: Family, terminal: Terminal, safety: Safety) -> None:
        super().__init__(family, CliSession(terminal, _MANNERS))
        self._safety = safety
        self._sessions = ConfigSession(self._session, safety, self._check_session)
        self._trial = TranslationTrial(self._session, safety)
        self._as_read: Sections = {}
        self._questions = Questions()
        self._holds_lock = False

    def read(self) -> SwitchState:
        output = self._session.show(_RUNNING)
        self._as_read = _whole(_RUNNING, output)
        config, platform = parse_config(self._as_read)
        self._trial.note(config)
        takes_mtu = takes_interface_mtu(output, self._as_read)
        self._dialect = EosDialect(platform, self._internal_vlans, takes_mtu, self._trial)
        pair_identity = partial(read_pair_identity, self._session.show)
        return SwitchState(
            config, self._dialect, tuple(self._questions.unread), pair_identity, refusals_of(config.vlan_traps)
        )

    def neighbours(self, ports: Collection[str]) -> Mapping[str, Sequence[Neighbour]]:
        found = read_neighbours(self._session.show) if self._has_lldp else {}
        return {port: found[port] for port in ports if found.get(port)}

    def status(self, config: SwitchConfig) -> Status:
        return read_status(self._session.show, config, self.family.naming, has_lldp=self._has_lldp)

    def overlay_status(self) -> OverlayStatus | None:
        return read_overlay_status(self._session.show) if VTEP in self._as_read else None

    def chassis_ids(self) -> frozenset[str]:
        return Questions().attempt(lambda: read_chassis_id(self._session.show)) or frozenset()

    def uncommitted(self) -> Mapping[str, SwitchConfig | None]:
        """A session holds a whole configuration, and its commit replaces the running one with that."""
        found = {}
        for name in self._sessions.pending_of_others:
            sections = sections_of(self._session.show(f"show session-config named {name}"))
            found[f"configuration session {quoted(name)}"] = parse_config(sections)[0] if "end" in sections else None
        return found

    def saved(self) -> SavedState:
        command = "show startup-config"
        output = self._session.show(command)
        sections = sections_of(output)
        if "end" not in sections and "No startup-config was found" not in output and output.strip():
            raise Rejected(f"`{command}`", _reason_in(output))
        return SavedState(parse_config(sections)[0], (_SAVE,))

    def lock(self) -> bool:
        """Even a release without the lock has waited for other runs, which may have changed the switch."""
        patiently(self._take_turn, self._safety.lock_seconds)
        return True

    def unlock(self) -> None:
        super().unlock()
        if self._holds_lock:
            self._holds_lock = False
            self._session.show("configure unlock")

    def reconnect(self) -> None:
        self._holds_lock = False
        super().reconnect()

    def push(self, plan: Plan, *, provisional: bool) -> None:
        """Begin again after someone's change elsewhere on the switch. One that touches the plan needs a new plan."""
        self._plan = plan
        for _ in range(_ATTEMPTS - 1):
            with suppress(_ChangedMeanwhile):
                return super().push(plan, provisional=provisional)
            if subjects := plan.overtaken(parse_config(self._as_read)[0]):
                raise Overtaken(subjects)
        return super().push(plan, provisional=provisional)

    @property
    def _commit(self) -> Commit:
        return self._sessions

    @property
    def _has_lldp(self) -> bool:
        return "no lldp run" not in self._as_read

    @cached_property
    def _internal_vlans(self) -> Mapping[int, str]:
        ask, show = self._questions, self._session.show
        internal = ask.attempt(lambda: read_internal_vlans(show))
        dynamic = ask.attempt(lambda: read_dynamic_vlans(show)) if "interface Vxlan1" in self._as_read else None
        return (internal or {}) | (dynamic or {})

    def _take_turn(self) -> None:
        # Only newer releases have the lock. Without it, the comparison before the commit protects others' changes.
        with suppress(Rejected):
            self._session.enter("configure lock")
            self._holds_lock = True
        try:
            self._sessions.take_turn()
        except Busy:
            self.unlock()
            raise

    def _configuration(self, command: str = _RUNNING) -> Sections:
        return _whole(command, self._session.show(command))

    def _check_session(self) -> None:
        """Read the session back before it is live. The look for others' changes comes last, just before the commit."""
        loaded, _ = parse_config(self._configuration("show session-config"))
        missing = self._plan.remainder(loaded).subjects()
        if not self._holds_lock:
            self._sessions.break_tie()
        before, self._as_read = self._as_read, self._configuration()
        if before != self._as_read:
            raise _ChangedMeanwhile("someone keeps changing its configuration, which our commit would undo")
        if missing:
            raise SwitchError(f"{', '.join(missing)} did not load as intended{self._plan.advice_on_lines(loaded)}")
        mapped = read_mappings(before.get(VTEP, ())).keys() - self._plan.of(VNIS).keys()
        if unmapped := mapped - (loaded.vlans_with_vni or set()):
            raise SwitchError(f"our lines would have taken the VNI from VLAN {format_vlans(unmapped)}")

    def _save(self) -> None:
        output = self._session.show(_SAVE)
        if "Copy completed successfully" not in output:
            raise SwitchError(f"`{_SAVE}` answered {quoted(output)}")


def _whole(command: str, output: str) -> Sections:
    sections = sections_of(output)
    if "end" not in sections:
        raise SwitchError(f"cannot read `{command}` ({_reason_in(output)}); it needs privilege 15 or become")
    return sections


def _reason_in(output: str) -> str:
    """Why a configuration was not shown. A part of one is never quoted, since it holds secrets."""
    found = re.search(r"^%.*", output, re.MULTILINE)
    return found[0].strip().rstrip(".") if found else "it stops short"
