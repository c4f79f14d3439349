"""A captured command line."""

from tests.lab.cli.shell import Shell
from tests.lab.replay.session import LACKING, Session


class TerminalSession(Session):
    # For the Shell: it never asks, pages or configures.
    asking = reader = None
    busy = page_length = 0
    configuring = logged_out = False

    @staticmethod
    def key(request):
        return " ".join(request.split())

    @staticmethod
    async def serve(switch, process):
        await Shell(switch.open_session(), process).run()

    @property
    def prompt(self):
        return self.switch.capture.prompt

    def greeting(self):
        return ""

    def send(self, line):
        # Ansible sets the terminal up as it logs in, before anything is captured.
        if not line.strip() or line.startswith("terminal "):
            return ""
        if answer := self.switch.answer_to(line):
            return answer.text
        return self.simulated.send(line) if self.simulated else f"% {LACKING}: {line}"
