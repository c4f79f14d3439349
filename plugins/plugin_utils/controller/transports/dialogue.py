"""Types one line at a time, and finds where each reply ends.

A command line does not mark the end of a reply, and a banner may have a line that looks like a prompt. So the less a
prompt looks like this switch's answer to this line, the longer nothing may follow it.
"""

import re
import time
from collections.abc import Sequence

from ...switch.transport import QUESTION
from .channels import Channel

# Alone on its line and at the very end, so that no description passes for it.
# The name may have a date and a time beside it. The parentheses are for a supervisor, a VRF, maintenance and the mode.
_CLOCK = r"[0-9:/.\[\]-]{1,24}"
PROMPT = rf"(?:\A|[\r\n])(?:{_CLOCK} ){{0,2}}[\w\[][^\s#>()]*(?: {_CLOCK}){{0,2}}(?:\([^)\r\n]+\)){{0,4}}[>#] ?\Z"
_PROMPT, _QUESTION = re.compile(PROMPT, re.ASCII), re.compile(QUESTION)

_QUIET_AFTER_OUTPUT = 0.005
_QUIET_IN_DOUBT = 0.5
# Only so much of each end of a reply is searched while it arrives, so a long one costs no more than its length.
_END_BYTES = 4096
_NAME_LETTERS = 8


class Dialogue:
    def __init__(self, channel: Channel, prompt: str, control_codes: Sequence[re.Pattern[bytes]]) -> None:
        self.prompt = prompt  # nothing while a question is open
        self._name = _name_in(prompt)
        self._channel = channel
        self._control_codes = control_codes

    def exchange(self, request: str, seconds: float) -> str:
        """Type a line, and return what it printed, without the echo and the prompt. Raises if no reply ends in time."""
        self._channel.write(request.encode(errors="surrogateescape") + b"\r")
        *lines, last = self._lines(self._receive(request, seconds))
        if _QUESTION.match(last):
            self.prompt = ""
            lines.append(last.rstrip())
        else:
            self.prompt, self._name = last.rstrip(), _name_in(last)
        return _without_echo(request, lines)

    def _receive(self, request: str, seconds: float) -> bytearray:
        deadline = time.monotonic() + seconds
        reply = bytearray()
        quiet = None
        while quiet != 0:
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError(f"it did not answer within {seconds:g} s")
            if data := self._channel.read(left if quiet is None else quiet):
                reply += data
                quiet = self._quiet_to_end(request, reply)
            elif quiet:
                break
        return reply

    def _quiet_to_end(self, request: str, reply: bytearray) -> float | None:
        """The seconds of silence after which the reply is whole, or None if it cannot end like this."""
        *before, last = self._lines(reply[-_END_BYTES:])
        is_question = _QUESTION.match(last)
        if not (is_question or _PROMPT.match(last)) or (not before and len(reply) > _END_BYTES):
            return None
        printed = [line for line in self._lines(reply[:_END_BYTES])[:-1] if line.strip()]
        # Without an echo, this may be a spare prompt from the line before.
        has_echo = not request or (printed and _is_echo(request, printed[0]))
        if not has_echo or not (is_question or _name_in(last) == self._name):
            return _QUIET_IN_DOUBT
        # Where one key answers a question, our Enter brings a second prompt.
        is_plain = self.prompt and not is_question and len(printed) == 1 and len(reply) <= _END_BYTES
        return 0 if is_plain else _QUIET_AFTER_OUTPUT

    def _lines(self, received: bytearray) -> list[str]:
        """The last is the line that has not ended, and may be empty."""
        data = bytes(received)
        for code in self._control_codes:
            data = code.sub(b"", data)
        return data.decode(errors="surrogateescape").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _name_in(prompt: str) -> str:
    """What stays the same in a switch's prompts: a clock's digits change, and some modes cut a long name short."""
    return "".join(filter(str.isalpha, prompt.partition("(")[0]))[:_NAME_LETTERS]


def _is_echo(request: str, line: str) -> bool:
    """The echo of a long line, or of one with a control character, is not exact."""
    return line.split()[:1] == request.split()[:1]


def _without_echo(request: str, lines: list[str]) -> str:
    printed = [line for line in lines if line.strip() != request.strip()]
    text = "\n".join(printed).lstrip()
    first, _, rest = text.partition("\n")
    return rest if len(printed) == len(lines) and _is_echo(request, first) else text
