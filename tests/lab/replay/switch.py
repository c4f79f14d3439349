"""One captured switch. It has no configuration of its own, so it offers less than a simulated `Switch`."""

from tests.lab.replay.capture import read_capture
from tests.lab.replay.netconf import NetconfSession
from tests.lab.replay.shell import ShellSession
from tests.lab.replay.terminal import TerminalSession
from tests.lab.switch import Hangup

_SESSIONS = {"terminal": TerminalSession, "netconf": NetconfSession, "shell": ShellSession}


class Replay:
    """A request that the capture lacks is refused, and listed in `missed`.

    In process, a simulated switch may answer those instead: give it as `otherwise`. That keeps a test going once the
    driver has gained a read.
    """

    latency = 0

    def __init__(self, path, otherwise=None):
        self.capture = read_capture(path)
        self.hostname = self.capture.host
        self.model = self.capture.model
        self.variables = self.capture.variables
        self.otherwise = otherwise
        self.reachable = True
        self.logins = 0
        self.log = []
        self.missed = []
        self.log_file = None  # gets a line for each of those
        # It runs none, but this gets it a key in place of a password, which Ansible's `ssh` cannot always type.
        self.runs_programs = self.capture.transport == "shell"
        self._session_class = _SESSIONS[self.capture.transport]
        self._answers = {self._session_class.key(request): each for request, each in self.capture.answers.items()}

    def host_variables(self, port):
        connection = self.model.host_variables(port)
        return {name: value for name, value in connection.items() if name not in self.model.variables} | self.variables

    def open_session(self):
        if not self.reachable:
            raise Hangup
        return self._session_class(self)

    async def serve(self, process):
        await self._session_class.serve(self, process)

    def answer_to(self, request):
        """The captured Answer, or None. Where the real switch lost the session, so does this one."""
        self.log.append(request)
        answer = self._answers.get(self._session_class.key(request))
        if answer is None:
            self.missed.append(request)
            if self.log_file:
                print(f"lab: the capture of {self.hostname} lacks {request[:200]!r}", file=self.log_file, flush=True)
        elif answer.text is None:
            raise Hangup
        return answer
