"""NETCONF's SSH subsystem and its two framings (RFC 6242), for every family that speaks it."""

import re
from contextlib import suppress

import asyncssh

from tests.lab.switch import Hangup

BASE = "urn:ietf:params:xml:ns:netconf:base:1.0"
_END = b"]]>]]>"
_CHUNK_HEADER = re.compile(rb"\n#(#|[1-9]\d{0,9})\n")
_UNFINISHED_HEADER = re.compile(rb"(\n(#(#|[1-9]\d{0,9})?)?)?")


def _decoded(message):
    try:
        return message.decode()
    except UnicodeDecodeError:
        raise Hangup from None


class Channel:
    """Whole messages, as text. Set `chunked` once both hellos have named base 1.1."""

    def __init__(self, process):
        self.chunked = False
        self._process = process
        self._buffer = b""

    def write(self, text, trailer=b""):
        """`trailer` is what some switches print after the end of a message."""
        data = text.encode()
        framed = b"\n#%d\n%b\n##\n" % (len(data), data) if self.chunked else data + _END
        self._process.stdout.write(framed + trailer)

    async def messages(self):
        """Each message, until the client leaves. Raises Hangup if it breaks the framing, or is not UTF-8."""
        while True:
            message = self._take_chunked() if self.chunked else self._take_delimited()
            if message is not None:
                yield _decoded(message)
            elif received := await self._process.stdin.read(65536):
                self._buffer += received
            else:
                return

    def _take_delimited(self):
        message, found, rest = self._buffer.partition(_END)
        if not found:
            return None
        self._buffer = rest
        return message

    def _take_chunked(self):
        chunks, position = [], 0
        while header := _CHUNK_HEADER.match(self._buffer, position):
            if header[1] == b"#":
                if not chunks:
                    raise Hangup
                self._buffer = self._buffer[header.end() :]
                return b"".join(chunks)
            position = header.end() + int(header[1])
            chunks.append(self._buffer[header.end() : position])
        if not _UNFINISHED_HEADER.fullmatch(self._buffer[position:]):
            raise Hangup
        return None


async def serve(switch, process, converse):
    """Open a session, and run `converse(session, channel)` on it. A Hangup aborts the connection."""
    if process.subsystem != "netconf":
        process.stderr.write(b"This switch speaks only the netconf subsystem.\n")
        process.exit(1)
        return
    session = None
    try:
        session = switch.open_session()
        with suppress(asyncssh.Error, ConnectionError):
            await converse(session, Channel(process))
            process.exit(0)
    except Hangup:
        process.get_extra_info("connection").abort()
    finally:
        if session:
            session.close()
