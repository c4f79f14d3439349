"""A command line. Ansible's `network_cli` logs in, and we then talk on its channel.

The session is in the task's own process, and ends with the task. Ansible's helper process would take longer to start
than most tasks take, and the plugin sleeps between its reads.
"""

import time
from typing import Any

from ansible.utils.display import Display

from ...base.progress import doing
from ...switch.errors import SessionLost
from ...switch.transport import QUESTION
from ..internals import CommandLine
from .channels import CHANNELS
from .dialogue import PROMPT, Dialogue
from .logs import stop_logging
from .silence import no_answer, seconds_to_wait, time_limit

_LOGIN_OPTIONS = {
    "terminal_stdout_re": [{"pattern": PROMPT}, {"pattern": QUESTION}],
    # Otherwise it sleeps after every reply, in case the prompt was none.
    "persistent_buffer_read_timeout": 0,
    "persistent_log_messages": False,
}
# For the switch to clear the old session away, with its lock, and for a brief outage to pass.
_SECONDS_BETWEEN_SESSIONS = 1


class AnsibleTerminal:
    def __init__(self, action: Any) -> None:
        self.prompt = ""
        self._action = action
        self._command_line: CommandLine | None = None
        self._dialogue: Dialogue | None = None
        self._loss: SessionLost | None = None

    def send(self, request: str, *, is_slow: bool = False) -> str:
        if self._loss:
            # A new session would be in another mode and hold no lock, so only `reconnect` allows one.
            raise self._loss
        had_session = self._dialogue is not None
        try:
            self._dialogue = self._dialogue or self._log_in()
            reply = self._dialogue.exchange(request, seconds_to_wait(self._action._connection, is_slow=is_slow))
        # The failures of the plugins, pylibssh, paramiko and the socket have no other base in common.
        except Exception as failure:
            # A late reply must never pass for the next line's.
            self.release()
            loss = no_answer(failure, self._action._play_context, had_session=had_session)
            self._loss = loss if had_session else None
            raise loss from None
        self.prompt = self._dialogue.prompt
        return reply

    def reconnect(self) -> None:
        self.release()
        self._loss = None
        time.sleep(_SECONDS_BETWEEN_SESSIONS)

    def release(self) -> None:
        """End the session, and with it any lock of its own."""
        if self._command_line:
            self._command_line.close()
        self.prompt, self._command_line, self._dialogue = "", None, None

    @doing("logging in")
    def _log_in(self) -> Dialogue:
        stop_logging()
        seconds = seconds_to_wait(self._action._connection, is_slow=False)
        self._command_line = CommandLine(self._action, seconds, _LOGIN_OPTIONS)
        plugin = self._command_line.plugin
        try:
            with time_limit(seconds):
                channel = self._command_line.log_in()
        finally:
            self._show_messages(plugin)
        prompt = plugin.get_prompt().decode(errors="surrogateescape").strip()
        return Dialogue(CHANNELS[plugin.ssh_type](channel), prompt, self._command_line.control_codes)

    def _show_messages(self, plugin: Any) -> None:
        """The plugin keeps its warnings and its verbose output for someone else to show."""
        for level, message in plugin.pop_messages():
            if level == "warning":
                Display().warning(message)
            elif set(level) == {"v"}:
                Display().verbose(message, host=self._action._play_context.remote_addr, caplevel=len(level) - 1)
