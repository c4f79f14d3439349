"""An SSH channel of either library, as bytes that can be waited for."""

import math
import time
from typing import Any, Protocol

_CLOSED = "the switch closed the connection"
_LIBSSH_EOF = -127
# Python handles no signal, such as Ctrl-C or a task's timeout, while libssh waits.
_LONGEST_POLL_SECONDS = 0.1
_PARAMIKO_READ_BYTES = 65536


class Channel(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, seconds: float) -> bytes:
        """Return bytes as soon as there are any, or none after that long. Raises if the channel has ended."""


class LibsshChannel:
    def __init__(self, channel: Any) -> None:
        self._channel = channel

    def write(self, data: bytes) -> None:
        self._channel.sendall(data)

    def read(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while (waiting := self._channel.poll(math.ceil(1000 * min(seconds, _LONGEST_POLL_SECONDS)))) <= 0:
            if waiting == _LIBSSH_EOF:
                raise ConnectionError(_CLOSED)
            if (seconds := deadline - time.monotonic()) <= 0:
                return b""
        data = bytearray()
        # pylibssh gives a kilobyte at a time.
        while len(data) < waiting and (piece := self._channel.recv(waiting - len(data))):
            data += piece
        return bytes(data)


class ParamikoChannel:
    def __init__(self, channel: Any) -> None:
        self._channel = channel
        self._write_seconds = channel.gettimeout()

    def write(self, data: bytes) -> None:
        self._channel.settimeout(self._write_seconds)
        self._channel.sendall(data)

    def read(self, seconds: float) -> bytes:
        self._channel.settimeout(seconds)
        try:
            data: bytes = self._channel.recv(_PARAMIKO_READ_BYTES)
        except TimeoutError:
            return b""
        if not data:
            raise ConnectionError(_CLOSED)
        return data


# By the value of ansible_network_cli_ssh_type.
CHANNELS: dict[str, type[LibsshChannel | ParamikoChannel]] = {"libssh": LibsshChannel, "paramiko": ParamikoChannel}
