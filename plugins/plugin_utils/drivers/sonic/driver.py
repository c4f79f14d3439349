"""SONiC has no timer and no lock. Each write is conditional, and a change is saved once the daemons have applied it."""

import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from ...intent.settings import Safety
from ...model.mac import canonical_mac
from ...switch.config import Neighbour, OverlayStatus, Status, SwitchConfig
from ...switch.driver import Family, SavedState, SwitchState
from ...switch.errors import Rejected, SwitchError
from ...switch.plan import Plan
from ...switch.transport import Shell
from ...switch.traps import refusals_of
from ...switch.unsaved import only_shuts
from . import lldp
from .config import MCLAG_DAEMON, read_config, require_community
from .dialect import SonicDialect
from .frr import Frr, read_frr
from .host import AS_ROOT, Host
from .overlay import SonicOverlay
from .ports import has_bare_routed_port
from .rows import Rows, from_file, rows_in
from .snapshot import APPL, STATE, Snapshot, as_read, read_tables, take_snapshot
from .status import ACTIVITY, VNIS, has_lldp, pair_identity, read_overlay_status, read_status
from .turn import Turn
from .writer import Writer, catch_up

VERSION_FILE, SAVED_FILE = "/etc/sonic/sonic_version.yml", "/etc/sonic/config_db.json"
IS_MCLAG_RUNNING = ("systemctl", "is-active", MCLAG_DAEMON)
_SAVE = (*AS_ROOT, "config", "save", "-y")
# A reading waits this long for daemons that may merely be at work on someone's last change.
_SETTLING_SECONDS = 1.5


class SonicDriver:
    will_revert = False
    _overlay = SonicOverlay(Snapshot({}), Frr())  # with the snapshot, as it was last read
    _config = SwitchConfig()

    def __init__(self, family: Family, shell: Shell, safety: Safety) -> None:
        self.family = family
        self._shell = shell
        self._host = Host(shell)
        self._turn = Turn(self._host, safety.lock_seconds)
        self._stuck = frozenset[str]()  # the rows that the daemons have been waited for in vain
        # No run changes these, so each is asked once.
        self._version: str | None = None
        self._frr: Frr | None = None
        self._runs_mclag: bool | None = None

    def read(self) -> SwitchState:
        snapshot = take_snapshot(self._host)
        if self._version is None:
            self._version = self._host.run("cat", VERSION_FILE)
        config = snapshot.config
        require_community(config, self._version)
        snapshot = catch_up(self._host, snapshot, snapshot.unapplied - self._stuck, _SETTLING_SECONDS)
        self._stuck = snapshot.unapplied
        if not self._frr and (any(rows_in(config, "VXLAN_TUNNEL")) or has_bare_routed_port(config)):
            self._frr = read_frr(self._host)
        if self._runs_mclag is None and any(rows_in(config, "MCLAG_DOMAIN")):
            self._runs_mclag = self._host.output_or_reason(*IS_MCLAG_RUNNING).strip() == "active"
        self._overlay = SonicOverlay(snapshot, self._frr or Frr())
        self._config = read_config(self._overlay, runs_mclag=bool(self._runs_mclag))
        return SwitchState(
            self._config,
            SonicDialect(self._overlay),
            unread=tuple(filter(None, [self._overlay.frr.failure])),
            pair_identity=partial(self._pair_identity, self._config),
            traps=refusals_of(self._config.vlan_traps),
        )

    def port_aliases(self) -> Mapping[str, str]:
        return {alias: name for alias, name in self._config.aliases.items() if alias not in self._config.interfaces}

    def neighbours(self, ports: Collection[str]) -> Mapping[str, Sequence[Neighbour]]:
        heard = lldp.read_neighbours(self._host.ask(*lldp.NEIGHBOURS)) if has_lldp(self._rows) else {}
        return {port: each for port, each in heard.items() if port in ports}

    def status(self, config: SwitchConfig) -> Status:
        return read_status(config, self._overlay.snapshot, read_tables(self._host, ACTIVITY)[STATE])

    def overlay_status(self) -> OverlayStatus | None:
        if not self._overlay.vtep:
            return None
        answer, appl = self._host.run(*VNIS), read_tables(self._host, ACTIVITY)[APPL]
        return read_overlay_status(self._config, self._overlay.address, answer, appl)

    def chassis_ids(self) -> frozenset[str]:
        """LLDP sends the MAC of the management port. Without LLDP, the switch's own is nearly always the same."""
        own = canonical_mac(self._rows.get("DEVICE_METADATA|localhost", {}).get("mac", ""))
        sent = lldp.read_chassis_id(self._host.ask(*lldp.OWN_CHASSIS)) if has_lldp(self._rows) else None
        return frozenset(filter(None, [sent or own]))

    def has_pending_change(self) -> bool:
        return False

    def uncommitted(self) -> Mapping[str, SwitchConfig | None]:
        return {}

    def saved(self) -> SavedState:
        commands = (shlex.join(_SAVE),)
        if (rows := self._saved_rows()) is None:
            return SavedState(self._config, commands, is_behind=True)
        overlay = SonicOverlay(Snapshot(rows), self._overlay.frr)
        return SavedState(read_config(overlay, runs_mclag=bool(self._runs_mclag)), commands)

    def lock(self) -> bool:
        self._turn.take()
        return True

    def push(self, plan: Plan, *, provisional: bool) -> None:
        if not only_shuts(plan) or plan.gateways:
            # Only root can save, and that must not come to light when the change is made.
            self._host.run(*AS_ROOT, "true")
        Writer(self._host, self._turn.run, plan, self._overlay.snapshot).push()

    def confirm(self) -> None:
        """What was read must be in the file, unless someone has changed it again since."""
        self._host.run(*_SAVE)
        if (saved := self._saved_rows()) is None:
            raise SwitchError(f"{SAVED_FILE} is not whole after `config save`")
        if differing := [key for key in {*saved, *self._rows} if saved.get(key) != self._rows.get(key)]:
            now = take_snapshot(self._host).config
            if lacking := [key for key in differing if now.get(key) == self._rows.get(key)]:
                raise SwitchError(f"`config save` did not put {min(lacking)} in {SAVED_FILE}")

    def abort(self) -> None:
        """The only way back is our own undo."""

    def unlock(self) -> None:
        self._turn.end()

    def reconnect(self) -> None:
        self._shell.reconnect()

    @property
    def _rows(self) -> Rows:
        return self._overlay.snapshot.config

    def _saved_rows(self) -> Rows | None:
        """None if there is no file, or a save was cut off as it wrote it."""
        try:
            return as_read(from_file(json.loads(self._host.run("cat", SAVED_FILE))))
        except (ValueError, RecursionError):
            return None
        except Rejected as rejected:
            if "No such file" in rejected.reason:
                return None
            raise

    def _pair_identity(self, config: SwitchConfig) -> str | None:
        domain = config.pair_setup.domain if config.pair_setup else ""
        return pair_identity(domain, read_tables(self._host, ACTIVITY)[STATE]) if domain else None
