"""A captured host. It looks each command up, and runs none."""

import shlex

from tests.lab.ovs.shell import call_in
from tests.lab.replay.session import LACKING, Session
from tests.lab.switch import Hangup


class ShellSession(Session):
    @staticmethod
    def key(request):
        return request

    @staticmethod
    async def serve(switch, process):
        try:
            code, output, errors = switch.open_session().run(call_in(process.command or "", of_any_program=True))
        except Hangup:
            process.channel.get_connection().abort()
            return
        process.stdout.write(output.encode(errors="replace"))
        process.stderr.write(errors.encode(errors="replace"))
        process.exit(code)

    def run(self, arguments, stdin=""):
        if answer := self.switch.answer_to(shlex.join(arguments)):
            return answer.exit_code, answer.text, answer.stderr
        return self.simulated.run(arguments, stdin) if self.simulated else (1, "", f"{arguments[0]}: {LACKING}\n")
