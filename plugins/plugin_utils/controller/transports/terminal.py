"""A command line, over `network_cli`."""

import re
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.module_utils.connection import Connection, ConnectionError

from ...switch.transport import QUESTION
from ..internals import restart_connection
from .silence import COMMAND_TIMEOUT, no_answer, seconds_to_wait

_IDLE_TIMEOUT = "persistent_connect_timeout"
_SHUTDOWN_SECONDS = 5
# Alone on its line and at the very end, so that no description or banner passes for it.
# The name may have a date and a time beside it. The parentheses are for a supervisor, a VRF, maintenance and the mode.
_CLOCK = r"[0-9:/.\[\]-]{1,24}"
_PROMPT = rf"(?:\A|[\r\n])(?:{_CLOCK} ){{0,2}}[\w\[][^\s#>()]*(?: {_CLOCK}){{0,2}}(?:\([^)\r\n]+\)){{0,4}}[>#] ?\Z"


class AnsibleTerminal:
    """The play's persistent connection, which lives in a helper process that we reach through a socket."""

    def __init__(self, action: Any) -> None:
        self.prompt = ""
        self._action = action
        self._plugin = action._connection
        self._socket = Path(self._plugin.socket_path)
        self._session: Any = None
        self._has_answered = False
        self._is_patient = False
        self._is_over = threading.Event()

    def send(self, request: str, *, is_slow: bool = False) -> str:
        try:
            if self._session is None:
                self._log_in()
            self._set_patience(is_slow)
            reply = self._exchange(request)
        except (ConnectionError, AnsibleError) as failure:
            raise no_answer(failure, self._action._play_context, had_session=self._has_answered) from None
        self._has_answered = True
        return reply

    def reconnect(self) -> None:
        """Do what `meta: reset_connection` and a second task would, without giving up our turn on the switch."""
        self.prompt = ""
        self._is_over.set()
        self._session, self._has_answered, self._is_patient = None, False, False
        with suppress(ConnectionError):
            Connection(str(self._socket)).close()
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        while self._socket.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        self._socket.unlink(missing_ok=True)

    def release(self) -> None:
        self._is_over.set()
        if self._session:
            with suppress(ConnectionError):
                self._set_patience(False)

    def _set_patience(self, is_patient: bool) -> None:
        if is_patient != self._is_patient:
            self._session.set_option(COMMAND_TIMEOUT, seconds_to_wait(self._plugin, is_slow=is_patient))
            self._is_patient = is_patient

    def _log_in(self) -> None:
        if not self._socket.exists():
            self._socket = restart_connection(self._action)
        session: Any = Connection(str(self._socket))
        session.set_option("terminal_stdout_re", [{"pattern": _PROMPT}, {"pattern": QUESTION}])
        # Otherwise it sleeps after every reply, in case the prompt was none.
        session.set_option("persistent_buffer_read_timeout", 0)
        session.get_prompt()
        # The terminal plugin misses some refusals, and takes `not found` in a description for one: the driver judges.
        session.set_option("terminal_stderr_re", [{"pattern": "(?!)"}])
        self._session, self._is_over = session, threading.Event()
        threading.Thread(target=self._keep_helper_awake, args=(session, self._is_over), daemon=True).start()

    def _keep_helper_awake(self, session: Any, is_over: threading.Event) -> None:
        """The helper exits when idle, as while we wait for Ironic, and our session and its lock end with it.

        A longer idle timeout would prevent that too, but then a killed run's lock would keep the next run out.
        """
        with suppress(ConnectionError):
            while not is_over.wait(max(self._plugin.get_option(_IDLE_TIMEOUT), 1) / 4):
                session.get_option(_IDLE_TIMEOUT)

    def _exchange(self, request: str) -> str:
        self.prompt = ""
        *lines, last = self._session.send_command(command=request, strip_prompt=False).split("\n")
        if re.search(QUESTION, last):
            lines.append(last)
        elif re.search(_PROMPT, last):
            self.prompt = last
        else:
            raise ConnectionError("the reply stopped short")
        # The plugin drops the echo only if it is exact, which it is not for a long line or a control character.
        return "\n".join(lines[1:] if lines and lines[0].split()[:1] == request.split()[:1] else lines)
