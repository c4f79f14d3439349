"""The OpenConfig switch as tests see it."""

import threading
from contextlib import suppress
from dataclasses import replace
from itertools import count

from tests.lab.netconf import BASE, serve
from tests.lab.switch import Hangup, Switch

from . import checks, forwarding, netconf, render
from .datastores import Datastores
from .device import MODELS, PORTS
from .edits import applied
from .errors import ConfigError, RpcError
from .factory import factory_config
from .payload import steps_of
from .request import parse
from .schema import ROOT
from .session import Session


class OpenConfigSwitch(Switch):
    """`options` replace fields of the model's Device. Its text form is XML: top-level nodes, one after another."""

    def __init__(self, model, hostname="lab", config="", **options):
        super().__init__(model, hostname)
        self.device = replace(MODELS[model], **options)
        self.lacp_silent = set()  # ports with carrier whose far end sends no LACP
        self.audited = True  # whether yanglint is to check the requests of sessions opened from now on
        self.sessions = {}  # the open ones, by ID
        self.mutex = threading.RLock()  # tests look on from outside the SSH server's thread
        self._session_ids = count(1)
        self.datastores = Datastores(self, self._configured(factory_config(self.device), config))

    def lldp_port_id(self, name):
        """What a server on this port hears. The models have no leaf for it, so NETCONF does not show it."""
        return name.replace("Ethernet", self.device.lldp_port_prefix)

    def open_session(self):
        if not self.reachable:
            raise Hangup
        with self.mutex:
            session = Session(self, next(self._session_ids))
            self.sessions[session.id] = session
        return session

    async def serve(self, process):
        await serve(self, process, netconf.converse)

    def _configured(self, tree, text):
        """Each top-level element is an edit of its own, and only the end result must be valid."""
        try:
            fragments = parse(f'<config xmlns:nc="{BASE}">{text}</config>')
            if any(stray.strip() for stray in fragments.xpath("text()")):
                raise ConfigError("a configuration is XML elements, with no text between them")
            for fragment in fragments:
                tree = applied(tree, steps_of([fragment], self.device), self.device)
            if problem := checks.first_problem(tree, self.device):
                raise problem
        except RpcError as error:
            raise ConfigError(str(error)) from None
        return tree

    def configure(self, text):
        """It ignores locks, confirms a pending commit, and is not counted in `saves`. `nc:operation` needs no xmlns.

        A candidate that has changes gets it too, if the two are valid together.
        """
        with self.mutex:
            stores = self.datastores
            tree = self._configured(self._running(), text)
            if stores.edited is not None:
                with suppress(ConfigError):
                    stores.edited = self._configured(stores.edited, text)
                    stores.validate(stores.edited)
            stores.pending, stores.startup = None, tree
            stores.write("running", tree)

    def _running(self):
        self.run_timers()
        return self.datastores.running

    def running_config(self):
        return render.xml(self._running(), ROOT)

    def saved_config(self):
        with self.mutex:
            return render.xml(self.datastores.saved, ROOT)

    def ports(self):
        return dict(forwarding.ports(self._running(), self.device))

    def aggregates(self):
        return forwarding.interfaces(self._running()).keys() - PORTS

    def vlans(self):
        return forwarding.vlans(self._running(), self.device)

    def gateways(self):
        return {}

    def admits(self, vlan, direction, packet):
        raise NotImplementedError("this switch has no gateways")

    def run_timers(self):
        with self.mutex:
            self.datastores.run_timers()
