"""One real Redis for all the switches of a process, on a socket file. It ends with the process, however that ends."""

import atexit
import io
import os
import shutil
import socket
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from unittest import SkipTest

_TIMEOUT_SECONDS = 30
# `read` returns once our end of the pipe is closed, which the kernel does for a killed process too.
_KEEPER = 'folder=$1; shift; "$folder/redis-server" "$@" & read _; kill -9 $!; wait; rm -r "$folder"'
# A client may not manage the server, make it call another, or wait for what no other client can send.
_RIGHTS = "on nopass ~* &* +@all -@admin -@blocking -migrate -swapdb -subscribe -ssubscribe"
_PONG = b"*2\r\n$4\r\npong\r\n$0\r\n\r\n"


class NotInstalled(SkipTest):
    """A test that meets this is skipped."""


class Error(str):
    """An error reply."""


@cache
def program():
    """Debian's redis-tools has no `redis-server`, but its checker is the server when it is called by that name."""
    if found := shutil.which("redis-server") or shutil.which("redis-check-rdb"):
        return found
    raise NotInstalled("The model sonic needs Redis, and redis-server is not on PATH: run .ci/packages")


def to_bytes(text):
    return text.encode(errors="surrogateescape")


def to_text(data):
    return data.decode(errors="surrogateescape")


def request(words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%b\r\n" % (len(word), word) for word in map(to_bytes, words))


def _reply(stream):
    line = stream.readline()
    if not line:
        raise ConnectionError("Server closed the connection")
    kind, rest = line[:1], line[1:-2]
    if kind == b"$":
        return None if rest == b"-1" else to_text(stream.read(int(rest) + 2)[:-2])
    if kind == b"*":
        return None if rest == b"-1" else [_reply(stream) for _ in range(int(rest))]
    if kind not in b":+-":
        raise ConnectionError("the lab speaks only version 2 of Redis's protocol")
    return {b":": int, b"+": to_text, b"-": lambda text: Error(to_text(text))}[kind](rest)


class Server:
    def __init__(self):
        self.folder = Path(mkdtemp(prefix="rackwire-redis-"))
        (self.folder / "redis-server").symlink_to(program())
        options = ["--port", "0", "--unixsocket", self.folder / "socket", "--dir", self.folder, "--save", ""]
        options += ["--hz", "1", "--notify-keyspace-events", "AK", "--user", "default", *_RIGHTS.split()]
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "sh", self.folder, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.loaded = {}  # database number: what it holds now, which is that of the switch that last used it
        self._owner = os.getpid()
        self._client, self._listener = self._connect(), self._connect()
        self._replies = self._client.makefile("rb")
        self._listener.sendall(request(["PSUBSCRIBE", "__keyspace@*"]))
        self.forget_events()
        atexit.register(self.close)

    def _connect(self):
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        connection = socket.socket(socket.AF_UNIX)
        while connection.connect_ex(str(self.folder / "socket")):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{program()} did not start")
            time.sleep(0.005)
        connection.settimeout(_TIMEOUT_SECONDS)
        return connection

    def ask(self, commands):
        self._client.sendall(b"".join(map(request, commands)))
        return [_reply(self._replies) for _ in commands]

    def events(self):
        """The database, key and name of each keyspace event since the last call, in order."""
        heard = self._heard()
        stream, found = io.BytesIO(heard), []
        while stream.tell() < len(heard):
            _, _, channel, event = _reply(stream)
            number, _, key = channel.removeprefix("__keyspace@").partition("__:")
            found.append((int(number), key, event))
        return found

    def forget_events(self):
        self._heard()

    def _heard(self):
        self._listener.sendall(request(["PING"]))
        heard = bytearray()
        while not heard.endswith(_PONG):
            if not (data := self._listener.recv(1 << 16)):
                raise ConnectionError("Server closed the connection")
            heard += data
        return heard[: -len(_PONG)]

    def close(self):
        """In a fork, this lets go of the parent's server and leaves it running."""
        atexit.unregister(self.close)
        for each in (self._replies, self._client, self._listener, self._keeper.stdin):
            each.close()
        if self._owner == os.getpid():
            self._keeper.wait()


@cache
def shared():
    return Server()


def discard():
    """The next use starts another. Nothing is lost, since each switch has its own copy of its databases."""
    if shared.cache_info().currsize:
        shared().close()
        shared.cache_clear()


os.register_at_fork(after_in_child=discard)
