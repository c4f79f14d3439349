"""One NETCONF session: the operations of RFC 6241, as far as the device's capabilities allow them.

Not implemented: URLs, XPath filters, <error-path>, notifications, NMDA, and <get-schema>, since it has no YANG files.
"""

from xml.sax.saxutils import quoteattr

from lxml import etree

from tests.lab.netconf import BASE
from tests.lab.switch import Hangup

from . import edit_config, filters, render, values
from .edits import applied
from .errors import RpcError, protocol_error
from .factory import factory_config
from .payload import steps_of
from .request import Parameters, log_entry, name_of, parse
from .schema import ROOT
from .spec import with_defaults, without_modules
from .state import state_of
from .tree import EMPTY, merged

_OK = "<ok/>\n"
_POSITIVE = values.number(1, 2**32 - 1)


def reply(body, envelope=None):
    """An <rpc-reply>, which echoes the attributes of the <rpc>."""
    echoed = ""
    for number, (name, value) in enumerate(() if envelope is None else envelope.attrib.items()):
        name = etree.QName(name)
        prefix = f"xmlns:a{number}={quoteattr(name.namespace)} a{number}:" if name.namespace else ""
        echoed += f" {prefix}{name.localname}={quoteattr(value)}"
    return f'<rpc-reply xmlns="{BASE}"{echoed}>\n{body}</rpc-reply>\n'


def _require(capability, what):
    if not capability:
        raise protocol_error("operation-not-supported", f"this device does not support {what}")


class Session:
    def __init__(self, switch, number):
        self.switch = switch
        self.device = switch.device
        self.stores = switch.datastores
        self.id = number
        self.capabilities = list(self.device.capabilities)
        self.closed = False

    def send(self, text):
        """The <rpc-reply> to an operation, which is given without its <rpc>."""
        if self.closed:
            raise Hangup
        try:
            return self.answer(parse(text))
        except RpcError as error:
            return reply(error.xml())

    def answer(self, operation, envelope=None):
        with self.switch.mutex:
            if self.closed:
                raise Hangup
            self.stores.run_timers()
            self.switch.record(log_entry(operation))
            dropped = self.switch.fault_at(name_of(operation), configures=False)
            try:
                body = self._dispatch(operation)
            except RpcError as error:
                body = error.xml()
            if dropped:
                self._hang_up()
        return reply(body or _OK, envelope)

    def close(self):
        with self.switch.mutex:
            self.closed = True
            self.switch.sessions.pop(self.id, None)
            self.stores.leave(self.id)

    def _hang_up(self):
        self.close()
        raise Hangup

    def _dispatch(self, operation):
        name = name_of(operation)
        if name in self.switch.unauthorized:
            raise protocol_error("access-denied", f"this user may not use <{name}>")
        handler = getattr(self, "_rpc_" + name.replace("-", "_"), None)
        _require(handler and "_" not in name, f"<{name}>")
        return handler(operation)

    # Reading

    def _rpc_get_config(self, operation):
        given = Parameters(operation, "source", "filter", "with-defaults")
        return self._data(self.stores.read(given.choice("source", self.device.datastores)), EMPTY, given)

    def _rpc_get(self, operation):
        given = Parameters(operation, "filter", "with-defaults")
        tops = {etree.QName(top).localname for top in given.element("filter")} if "filter" in given else ROOT.children
        return self._data(self.stores.running, state_of(self.switch, self.stores.running, tops), given)

    def _data(self, config, state, given):
        modes = values.one_of(*{self.device.defaults, "report-all"})
        if given.value("with-defaults", modes, self.device.defaults) == "report-all":
            config = with_defaults(config, ROOT)
        tree = merged(config, state)
        if self.device.lacks:
            tree = without_modules(tree, ROOT, self.device.absent)
        if "filter" in given:
            wanted = given.element("filter")
            if wanted.get("type", wanted.get(f"{{{BASE}}}type", "subtree")) != "subtree":
                raise protocol_error(
                    "bad-attribute", "only subtree filters", bad_attribute="type", bad_element="filter"
                )
            tree = filters.select(tree, ROOT, wanted)
        return f"<data>\n{render.xml(tree, ROOT)}</data>\n"

    # Changing

    def _writable(self):
        return [name for name in self.device.datastores if name != "running" or self.device.writable_running]

    def _rpc_edit_config(self, operation):
        given = Parameters(operation, "target", "default-operation", "test-option", "error-option", "config")
        target = given.choice("target", set(self._writable()) - {"startup"})
        default = given.value("default-operation", values.one_of("merge", "replace", "none"), "merge")
        tests = values.one_of("test-then-set", "set", "test-only")
        test_option = given.value("test-option", tests, "test-then-set" if self.device.validate else "set")
        on_errors = values.one_of("stop-on-error", "continue-on-error", "rollback-on-error")
        error_option = given.value("error-option", on_errors, "stop-on-error")
        _require("test-option" not in given or self.device.validate, "<test-option>")
        _require(test_option != "test-only" or self.device.validate == "1.1", "test-only")
        _require(error_option != "rollback-on-error" or self.device.rollback_on_error, "rollback-on-error")
        self.stores.require_access(self.id, target)
        steps = steps_of(given.element("config"), self.device, default)
        edit = edit_config.perform(self.switch, target, steps, test_option, error_option)
        if edit.dropped:
            self._hang_up()
        return "".join(error.xml() for error in edit.errors)

    def _source(self, given):
        """A datastore's tree, or a whole configuration that came with the RPC."""
        name = given.choice("source", [*self.device.datastores, "config"])
        if name != "config":
            return self.stores.read(name)
        return applied(EMPTY, steps_of(given.element("source")[0], self.device, "merge"), self.device)

    def _rpc_copy_config(self, operation):
        given = Parameters(operation, "target", "source")
        target, tree = given.choice("target", self._writable()), self._source(given)
        if name_of(given.element("source")[0]) == target:
            raise protocol_error("invalid-value", "the source and the target are the same")
        self.stores.require_access(self.id, target)
        if target != "candidate":
            self.stores.validate(tree)
            self.stores.count_change()
        self.stores.write(target, tree)

    def _rpc_delete_config(self, operation):
        target = Parameters(operation, "target").choice("target", {"startup"}.intersection(self.device.datastores))
        self.stores.require_access(self.id, target)
        self.stores.write(target, factory_config(self.device))

    def _rpc_validate(self, operation):
        _require(self.device.validate, "<validate>")
        self.stores.validate(self._source(Parameters(operation, "source")))

    def _rpc_discard_changes(self, operation):
        _require(self.device.candidate, "<discard-changes>")
        Parameters(operation)
        self.stores.require_access(self.id, "candidate")
        self.stores.edited = None

    def _rpc_commit(self, operation):
        _require(self.device.candidate, "<commit>")
        timed = ("confirmed", "confirm-timeout")
        allowed = {None: (), "1.0": timed, "1.1": (*timed, "persist", "persist-id")}
        given = Parameters(operation, *allowed[self.device.confirmed_commit])
        seconds = int(given.value("confirm-timeout", _POSITIVE, 600))
        self.stores.commit(
            self.id,
            seconds=seconds if "confirmed" in given else None,
            persist=given.value("persist", values.string),
            persist_id=given.value("persist-id", values.string),
        )

    def _rpc_cancel_commit(self, operation):
        _require(self.device.confirmed_commit == "1.1", "<cancel-commit>")
        self.stores.cancel_commit(self.id, Parameters(operation, "persist-id").value("persist-id", values.string))

    # Locks and sessions

    def _rpc_lock(self, operation):
        self.stores.lock(self.id, Parameters(operation, "target").choice("target", self.device.datastores))

    def _rpc_unlock(self, operation):
        self.stores.unlock(self.id, Parameters(operation, "target").choice("target", self.device.datastores))

    def _rpc_close_session(self, operation):
        self.close()

    def _rpc_kill_session(self, operation):
        other = self.switch.sessions.get(int(Parameters(operation, "session-id").value("session-id", _POSITIVE, 0)))
        if other in (None, self):
            raise protocol_error("invalid-value", "no other session has this ID", bad_element="session-id")
        other.close()
