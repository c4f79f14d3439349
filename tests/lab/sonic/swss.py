"""When the daemons get to a write, and in what order.

Sources: subscriberstatetable.cpp of sonic-swss-common, and orch.cpp of sonic-swss. A daemon is told only a key, and
reads the row when it gets to it. A deletion cancels what was waiting for that key, and is not cancelled by a new row.

Real daemons race each other, and each takes its keys in batches that it sorts by name. So the order here is chosen,
and not documented: of all that is waiting, every addition that can be made comes before any removal.
Time passes in *ticks*. Each command takes one, and `sleep` and `Switch.wait` more.
"""

from tests.lab.sonic import audit
from tests.lab.sonic.managers import DAEMONS, LATER
from tests.lab.sonic.network import Crash, Network

TICKS_PER_SECOND = 20
USUAL_LAG = 2  # so the command after a write finds nothing done, and the next finds all
STUCK = float("inf")
_DAEMON_OF = {table: daemon for daemon, handlers in DAEMONS.items() for table in handlers}


class Swss:
    def __init__(self, switch):
        self._switch = switch
        self.version = 0  # rises whenever `network` may have changed
        self.boot()

    @property
    def config(self):
        return self._switch.config

    def boot(self):
        """Start from nothing. A daemon that its configuration ends at once stays dead."""
        self.network = Network()
        self._inboxes = {daemon: [] for daemon in DAEMONS}  # each event is a key, and whether it was deleted
        self._ages = dict.fromkeys(DAEMONS, 0)
        self._tasks = {daemon: {} for daemon in DAEMONS}  # key: a deletion (None), a row, or both in that order
        self._dead, self._is_booting = set(), True
        self.hear((key, False) for key in self.config)
        self._take_turns(list(DAEMONS))
        self._is_booting = False
        self.version += 1

    def hear(self, events):
        for key, is_deleted in events:
            if daemon := _DAEMON_OF.get(key.partition("|")[0]):
                self._inboxes[daemon].append((key, is_deleted))

    def tick(self, count=1):
        due = []
        for daemon, inbox in self._inboxes.items():
            if inbox:
                self._ages[daemon] += count
                if self._ages[daemon] >= self._switch.lags.get(daemon, USUAL_LAG):
                    due.append(daemon)
        if due:
            self._take_turns(due)

    def settle(self):
        """Let all finish that are not stuck."""
        self.tick(1 << 30)

    def log(self, message):
        self._switch.syslog.append(message)

    def flap(self, name):
        if not self._is_booting:
            self._switch.flaps.append(name)

    def add_task(self, key, row):
        if key not in self.config:
            self._tasks[_DAEMON_OF[key.partition("|")[0]]].setdefault(key, [row])

    def offer_to_team(self, port):
        """teammgrd tries a member again whenever the port's row in STATE_DB is written.

        Here only a new `mtu` or `admin_status` does that. Unverified: that leaving the bridge does too, as portsyncd's
        source suggests, so that a real switch may mend a dropped member by itself.
        """
        if not self._is_booting and not self.network.links[port].master:
            keys = (key for key in self.config if key.startswith("PORTCHANNEL_MEMBER|") and key.endswith(f"|{port}"))
            for key in set(keys) - {unread for unread, _ in self._inboxes["teammgrd"]}:
                self._tasks["teammgrd"].setdefault(key, [self.config[key]])

    def _take_turns(self, due):
        for daemon in due:
            self._read_inbox(daemon)
        try:
            while self._work(removing=False) or self._work(removing=True):
                self.version += 1
                if not self._is_booting:
                    self._switch.notify()
        except Crash:
            self._restart()

    def _restart(self):
        """Every port is down until the container is back, which here is at once."""
        for name, link in self.network.links.items():
            if link.is_up:
                link.is_up = False
                self.flap(name)
        self.version += 1
        self._switch.notify()
        self.boot()
        self._switch.notify()

    def _read_inbox(self, daemon):
        tasks = self._tasks[daemon]
        for key, is_deleted in self._inboxes[daemon]:
            if is_deleted:
                tasks[key] = [None]
            elif key in self.config:
                *deletion, waiting = tasks.get(key, [{}])
                row = self.config[key]
                tasks[key] = [None, row] if waiting is None else [*deletion, waiting | row]
        self._inboxes[daemon], self._ages[daemon] = [], 0

    def _work(self, *, removing):
        """Try each key that starts with a removal, or each that does not. Returns whether any task was done with."""
        has_progressed = False
        for daemon, tasks in self._tasks.items():
            for key in sorted(tasks) if self._switch.lags.get(daemon) != STUCK or self._is_booting else ():
                if (tasks[key][0] is None) == removing and daemon not in self._dead:
                    left = [row for row in tasks[key] if self._handle(daemon, key, row) is LATER]
                    has_progressed |= len(left) < len(tasks[key])
                    tasks[key] = left
                    if not left:
                        del tasks[key]
        return has_progressed

    def _handle(self, daemon, key, row):
        table, _, rest = key.partition("|")
        try:
            return DAEMONS[daemon][table](self, rest, row)
        except (Crash, ValueError) as failure:
            self._switch.crashes.append(cause := f"{daemon}: {key}: {failure}")
            if self._switch.is_audited:
                audit.note_crash(cause)
            if not self._is_booting:
                raise Crash from failure
            self._dead.add(daemon)
            return None
