"""The bridge as a lab switch."""

import shlex
import threading
import weakref

from tests.lab.ovs import openflow, shell, text, tracing
from tests.lab.ovs.blank import BRIDGE, blank_bridge
from tests.lab.ovs.daemons import Daemons
from tests.lab.ovs.servers import Servers
from tests.lab.ovs.session import Session
from tests.lab.ovs.views import EVERY_TAG, port_views
from tests.lab.switch import DEFAULT_CHASSIS_ID, WITH_PROCESSES, Switch


class OvsSwitch(Switch):
    """`neighbours` has no effect. `saves` counts the calls that changed a setting, as each is written to disk."""

    runs_programs = True

    def __init__(self, model, hostname="lab", config="", chassis_id=DEFAULT_CHASSIS_ID):
        self.daemons = None
        super().__init__(model, hostname)
        self.chassis_id = chassis_id
        self.silent_partners = set()  # interface names whose server does not answer LACP
        self._lock = threading.RLock()  # tests and the SSH server share the daemons' sockets
        self.daemons = Daemons()
        self._remove = weakref.finalize(self, self.daemons.remove)
        WITH_PROCESSES.add(self)
        self._start(*blank_bridge(hostname, chassis_id))
        self.configure(config)

    @property
    def chassis_id(self):
        return self._chassis_id

    @chassis_id.setter
    def chassis_id(self, mac):
        self._chassis_id = mac
        if self.daemons:
            self.configure(f"set Bridge {BRIDGE} {text.assignment('other_config:hwaddr', mac)}")

    def close(self):
        with self._lock:
            self._remove()

    def restart(self):
        """Kill both daemons and start them again, as a reboot would. Only the database is left."""
        with self._lock:
            self.daemons.stop()
            self._start()
        self.notify()

    def open_session(self):
        session = Session(self)
        self.logins += 1
        return session

    async def serve(self, process):
        await shell.serve(self, process)

    def configure(self, text):
        """Each line is the arguments of ovs-vsctl, as a shell would take them. Together they are one transaction."""
        lines = filter(None, (shlex.split(line, comments=True) for line in text.splitlines()))
        commands = [word for words in lines for word in ("--", *words)]
        if not commands:
            return
        code, _, errors = self.daemons.run(["ovs-vsctl", "--no-syslog", *commands])
        if code:
            raise ValueError(errors.strip())
        self._take_in_changes()
        self.notify()

    def running_config(self):
        with self._lock:
            self.daemons.database.refresh()
            return text.configuration(self.daemons.database)

    def as_commands(self):
        """Unlike `running_config`, this text can be given to another switch."""
        with self._lock:
            self.daemons.database.refresh()
            return text.commands(self.daemons.database)

    def saved_config(self):
        return self.running_config()

    def ports(self):
        with self._lock:
            self.catch_up()
            database = self.daemons.database
            if self._views_version != database.version:
                stopped = self._barred | openflow.on_bridges_without_flows(self.daemons)
                self._views = port_views(database, stopped, self._servers.unplugged)
                self._views_version = database.version
            return dict(self._views)

    def vlan_for(self, port, tag):
        """As ovs-vswitchd traces it. A trunk's untagged frames are in VLAN 0."""
        with self._lock:
            return tracing.vlan_for(self.daemons, port, tag) if self._forwards(port) else None

    def tag_for(self, port, vlan):
        with self._lock:
            return tracing.tag_for(self.daemons, port, vlan) if self._forwards(port) else False

    def _forwards(self, port):
        """A trace takes no notice of a dummy that is down, and lets any member stand for a bond."""
        view = self.ports()[port]
        return view.enabled and not view.suspended

    def aggregates(self):
        return {view.channel for view in self.ports().values() if view.channel}

    def vlans(self):
        """All of them: a bridge has no list of VLANs."""
        return set(EVERY_TAG)

    def gateways(self):
        return {}

    def admits(self, vlan, direction, packet):
        raise NotImplementedError("a bridge has no gateways")

    def run_timers(self):
        """There are none."""

    def catch_up(self):
        """Let the daemons see what a test has done to the cables and servers."""
        with self._lock:
            if self.daemons.database.refresh():
                self.daemons.settle()
            self._servers.act(self.links_down, self.silent_partners, self.learned_macs)

    def after_writing(self, *, by_openflow):
        """For a session, once it has run a program that may have changed something."""
        with self._lock:
            if by_openflow:
                self._barred = openflow.barred_both_ways(self.daemons, BRIDGE)
            before = self._saved
            self._take_in_changes()
            if self._saved != before:
                self.saves += 1
        self.notify()

    def _start(self, *operations):
        self.daemons.start(*operations)
        self._servers = Servers(self.daemons)
        self._barred = set()
        self._take_in_changes()

    def _take_in_changes(self):
        with self._lock:
            self.daemons.settle()
            self._saved = text.configuration(self.daemons.database)
            self._views_version = None
            # ovs-vswitchd forgets a port's OpenFlow flags when it closes the device.
            if self._barred:
                self._barred = openflow.barred_both_ways(self.daemons, BRIDGE)
