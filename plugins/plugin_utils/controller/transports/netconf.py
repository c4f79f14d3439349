"""NETCONF, over Ansible's `netconf` connection.

The session is in the task's own process, and ends with the task. In Ansible's helper process, where we cannot tune
ncclient, each request would wait a tenth of a second before it is sent.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from ansible.module_utils.basic import missing_required_lib

from ...base.codes import Code
from ...base.problems import Refusal
from ...base.progress import doing
from ...drivers.families import collection_for, family_of
from ...report.missing import not_installed
from ..installed import is_installed
from ..internals import connect_here, has_vendor_plugin
from .logs import stop_logging
from .silence import no_answer, seconds_to_wait

_POLL_SECONDS = 0.005
_GOODBYE_SECONDS = 2

Answer = TypeVar("Answer")


def _envelope_of(message: str) -> str | None:
    """What ncclient needs to tell whose reply it is, if the rest is not well-formed. Else it would end the session."""
    found = re.search(r"<((?:[\w-]+:)?rpc-reply)\b[^<>]*>", message)
    return f"{found[0]}</{found[1]}>" if found else None


class AnsibleNetconf:
    def __init__(self, action: Any) -> None:
        self._plugin = action._connection
        self._play_context = action._play_context
        self._manager: Any = None
        self._has_answered = False
        if not has_vendor_plugin(self._plugin):
            self._do_without_vendor_plugin()

    def send(self, request: str, *, is_slow: bool = False) -> str:
        return self._ask(lambda: self._exchange(request), is_slow=is_slow)

    def capabilities(self) -> Sequence[str]:
        return self._ask(lambda: list(self._manager.server_capabilities), is_slow=False)

    def reconnect(self) -> None:
        self.release()

    def release(self) -> None:
        """End the session, and with it its lock, also if the switch no longer answers."""
        manager, self._manager, self._has_answered = self._manager, None, False
        if manager is None:
            return
        manager.timeout = _GOODBYE_SECONDS
        with suppress(Exception):
            manager.close_session()
        # ncclient leaves its socket open unless the switch has answered that.
        manager._session.close()

    def _ask(self, question: Callable[[], Answer], *, is_slow: bool) -> Answer:
        try:
            if self._manager is None:
                self._manager = self._log_in()
            self._manager.timeout = seconds_to_wait(self._plugin, is_slow=is_slow)
            answer = question()
        # The failures of the plugin, ncclient, paramiko and the socket have no other base in common.
        except Exception as failure:
            raise no_answer(failure, self._play_context, had_session=self._has_answered) from None
        self._has_answered = True
        return answer

    @doing("logging in")
    def _log_in(self) -> Any:
        if not find_spec("ncclient"):
            # The login would fail without naming it.
            raise ConnectionError(missing_required_lib("ncclient"))
        stop_logging()
        # ncclient sends a request only when its wait for input has run out.
        import_module("ncclient.transport.session").TICK = _POLL_SECONDS  # type: ignore[attr-defined]
        # Some steps of paramiko's login have no time limit of their own.
        with ThreadPool(1) as pool:
            login = pool.apply_async(connect_here, [self._plugin])
            login.wait(seconds_to_wait(self._plugin, is_slow=True))
        if not login.ready():
            raise ConnectionError("it did not answer in time")
        manager = login.get()
        manager._device_handler.handle_raw_dispatch = _envelope_of
        return manager

    def _do_without_vendor_plugin(self) -> None:
        """Give Ansible's generic plugin the vendor's one setting, or name the collection that is missing."""
        network_os = str(self._play_context.network_os or "")
        if (family := family_of(network_os)) and family.ncclient_handler:
            self._plugin.netconf.set_option("ncclient_device_handler", family.ncclient_handler)
        elif (collection := collection_for(network_os)) and not is_installed(collection):
            raise Refusal(Code.INVALID_INVENTORY, *not_installed(collection))

    def _exchange(self, request: str) -> str:
        """The reply as it came, which ncclient gives only to a caller that does the waiting.

        Otherwise it would fail on XML that is not well-formed, and keep nothing but the error of a reply that has one.
        """
        self._manager.async_mode = True
        try:
            call = self._manager.rpc(import_module("ncclient.xml_").to_ele(request))
        finally:
            self._manager.async_mode = False
        if not call.event.wait(self._manager.timeout):
            raise TimeoutError(f"it did not answer within {self._manager.timeout:g} s")
        if call.error:
            raise call.error
        return str(call.reply.xml)
