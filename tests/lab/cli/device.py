"""What a switch with an IOS-like command line does in the same way, whatever its family."""

import threading
import time
from abc import abstractmethod
from functools import cached_property
from itertools import count

from tests.lab.cli.acl import admits
from tests.lab.cli.shell import Shell
from tests.lab.switch import Hangup, Switch


class CliSwitch(Switch):
    """A family's subclass sets `config`, which has `vlans`, `interfaces` and `acls`."""

    def __init__(self, model, hostname="lab", stack_members=1):
        super().__init__(model, hostname, stack_members)
        self.mutex = threading.RLock()  # sessions and tests may be on different threads
        self.sessions_opened = 0
        self.takes_utf8 = False  # whether its terminal keeps typed characters beyond ASCII
        self._lines = {}  # the number of a terminal line: the last session on it

    @cached_property
    def silent_partners(self):
        """The set of ports that have a link, but whose far end speaks no LACP. Tests may change it."""
        return set()

    @abstractmethod
    def new_session(self):
        """The family's Session, for a login that has reached the switch."""

    def open_session(self):
        if not self.reachable:
            raise Hangup
        with self.mutex:
            session, taken = self.new_session(), self.users()
            self.sessions_opened += 1
            session.serial = self.sessions_opened
            self._lines[next(line for line in count() if line not in taken)] = session
        return session

    def users(self):
        """The open sessions, by their terminal lines. A new login gets the lowest free line."""
        return {line: session for line, session in sorted(self._lines.items()) if not session.closed}

    async def serve(self, process):
        if self.reachable:
            await Shell(self.open_session(), process).run()
        else:
            process.get_extra_info("connection").abort()

    def vlans(self):
        with self.mutex:
            return set(self.config.vlans)

    def admits(self, vlan, direction, packet):
        with self.mutex:
            return admits(self.config, vlan, direction, packet)

    def timestamp(self, moment):
        """A reading of `now()` in seconds since 1970."""
        return time.time() - time.monotonic() + moment
