"""The simulated switch."""

from tests.lab.sonic import audit, by_hand, databases, frr, mclag, redis_server, relay, rows, shell, state, text, views
from tests.lab.sonic.blank import as_enterprise, blank
from tests.lab.sonic.databases import CONFIG_DB, Dumped
from tests.lab.sonic.network import DEFAULT_PVID
from tests.lab.sonic.session import LOCK, Session
from tests.lab.sonic.swss import TICKS_PER_SECOND, Swss
from tests.lab.switch import DEFAULT_CHASSIS_ID, Hangup, Switch


class SonicSwitch(Switch):
    """`config` is in the form of `text`, and `preset` is one of `blank.PRESETS`.

    | Option            | Makes a switch                                                       |
    | is_enterprise     | With the marks of Dell's Enterprise SONiC. It behaves no differently |
    | has_iccpd=False   | Whose image lacks MCLAG's daemon, whatever the table FEATURE says    |
    | has_sudo=False    | On which sudo asks for a password                                    |
    | logs_in_as_root   | On which every command runs as root, as with Ansible's `become`      |
    | is_audited=False  | That may hold what the YANG models refuse, or crash                  |
    """

    mutex = LOCK

    def __init__(
        self,
        model,
        hostname="lab",
        config="",
        *,
        chassis_id=DEFAULT_CHASSIS_ID,
        preset="l3",
        is_enterprise=False,
        has_iccpd=True,
        has_sudo=True,
        logs_in_as_root=False,
        is_audited=True,
    ):
        redis_server.program()
        super().__init__(model, hostname)
        self.chassis_id = chassis_id
        self.is_enterprise, self.has_iccpd = is_enterprise, has_iccpd
        self.has_sudo, self.logs_in_as_root = has_sudo, logs_in_as_root
        self.is_audited = is_audited and not is_enterprise
        self.lags = {}  # daemon: the ticks for which a write waits for it, if not USUAL_LAG; or STUCK
        self.silent_partners = set()  # ports whose server does not answer LACP
        self.lldp_capture = None  # what `lldpctl` answers in place of `neighbours`
        self.syslog = []  # what the daemons have refused
        self.crashes = []  # why swss restarted, each time. That takes every port down for a moment.
        self._others = {}  # database: the keys that clients have made, but for the configuration's rows
        self._memos, self._waited = {}, 0.0
        start = blank(preset)
        start = start | {rows.METADATA: start[rows.METADATA] | {"hostname": hostname, "mac": chassis_id}}
        first, self.frr_lines = text.edited(start, (), config)
        by_hand.check(start, first)
        self.saved = as_enterprise(first) if is_enterprise else first
        self._boot()

    def _boot(self):
        self._hold(self.saved)
        self.swss, self.relay = Swss(self), relay.Relay(self)
        if self.runs("dhcp_relay"):
            self.relay.load()

    def reboot(self):
        """Start again from what was saved."""
        with LOCK:
            self._others, self._memos = {}, {}
            self._boot()
            self.notify()

    def open_session(self):
        if not self.reachable:
            raise Hangup
        self.logins += 1
        return Session(self)

    async def serve(self, process):
        await shell.serve(Session(self), process)

    def runs(self, feature):
        is_enabled = self.config.get(f"FEATURE|{feature}", {}).get("state") in ("enabled", "always_enabled")
        return is_enabled and (feature != "iccpd" or self.has_iccpd)

    # Writing

    def configure(self, config):
        """It waits for the daemons between removals and additions, resets stray PVIDs, and restarts the relay."""
        with LOCK:
            before = self.config
            after, self.frr_lines = text.edited(before, self.frr_lines, config)
            by_hand.check(before, after)
            after = by_hand.with_members_mtus(before, after)
            watchers, self.watchers = self.watchers, []
            try:
                self.swss.settle()
                for stage in by_hand.stages(before, after):
                    self.write(stage, is_audited=stage is after)
                    self.swss.settle()
                for link in self.swss.network.stray_pvids():
                    link.pvid = DEFAULT_PVID
                    self.swss.version += 1
                if self.runs("dhcp_relay") and relay.needs_restart(before, after):
                    self.relay.load()
            finally:
                self.watchers = watchers
            self.saved = after
            self.notify()

    def write(self, config, events=None, *, is_audited=True):
        """Replace the configuration. `events` are as for `Swss.hear`; by default, one for each row that differs."""
        if events is None:
            events = [(key, True) for key in self.config if key not in config]
            events += [(key, False) for key, row in config.items() if self.config.get(key) != row]
        had_relay = self.runs("dhcp_relay")
        self._hold(config, is_audited=is_audited)
        self.swss.hear(events)
        if self.runs("dhcp_relay") != had_relay:  # featured starts and stops a service as its row says
            (self.relay.stop if had_relay else self.relay.load)()
        self.notify()

    def _hold(self, config, *, is_audited=True):
        self.config, self.domain = config, mclag.domain_in(config)
        if is_audited and self.is_audited:
            audit.note(config)

    def save(self):
        self.saved = self.config
        self.saves += 1

    def execute(self, number, commands, *, takes_effect=True):
        """Redis's replies to commands that one connection sends to a database."""
        replies, events, values = databases.execute(self._contents, number, commands, self.now())
        if not (values and takes_effect):
            return replies
        config = dict(self.config)
        for (database, key), value in values.items():
            others = self._others.setdefault(database, {})
            others.pop(key, None)
            if database == CONFIG_DB:
                config.pop(key, None)
            if value:
                is_row = database == CONFIG_DB and "|" in key and not isinstance(value, Dumped)
                (config if is_row else others)[key] = value
        heard = [(key, event == "del") for database, key, event in events if database == CONFIG_DB]
        if heard or config != self.config:
            self.write(config, heard)
        return replies

    def _contents(self, number):
        now = self.now()
        others = {
            key: value
            for key, value in self._others.get(number, {}).items()
            if not isinstance(value, Dumped) or value.deadline is None or value.deadline > now
        }
        return others | (self.config if number == CONFIG_DB else state.published(self, number))

    def run_timers(self):
        """It has none, but its daemons get on with their work."""
        with LOCK:
            seconds, self._waited = self._clock_offset - self._waited, self._clock_offset
            self.swss.tick(seconds * TICKS_PER_SECOND)

    # Reading

    def _remembered(self, name, basis, work_out):
        """Tests ask far more often than anything changes."""
        with LOCK:
            if name not in self._memos or self._memos[name][0] != basis:
                self._memos[name] = basis, work_out()
            return self._memos[name][1]

    def running_config(self):
        basis = self.config, self.frr_lines
        return self._remembered("running", basis, lambda: text.written(*basis))

    def saved_config(self):
        basis = self.saved, self.frr_lines
        return (
            self.running_config()
            if self.saved is self.config
            else self._remembered("saved", basis, lambda: text.written(*basis))
        )

    def ports(self):
        cables = set(self.links_down), set(self.silent_partners), mclag.dropped_halves(self)
        return dict(self._remembered("ports", (self.swss.version, self.config, cables), lambda: views.ports(self)))

    def aggregates(self):
        with LOCK:
            return set(self.swss.network.teams())

    def vlans(self):
        """The chip keeps a deleted VLAN for as long as it has members."""
        with LOCK:
            return set(self.swss.network.vlans).union(*self.swss.network.members.values())

    def gateways(self):
        with LOCK:
            return views.gateways(self)

    def routed_ports(self):
        with LOCK:
            return views.routed_ports(self)

    def overlay(self):
        basis = self.swss.version, self.frr_lines
        return self._remembered("overlay", basis, lambda: frr.overlay(self.swss.network, self.frr_lines))

    def peer_link_vlans(self):
        return mclag.peer_link_vlans(self)

    def admits(self, vlan, direction, packet):
        """The models have no filter for a VLAN."""
        return True
