"""Answers an SSH exec request as sshd would: a shell runs the line."""

import asyncio
import re
import shlex
import socket
from contextlib import suppress

import asyncssh

from tests.lab.ovs import calls
from tests.lab.ovs.installation import CLIENTS
from tests.lab.ovs.session import Session
from tests.lab.switch import Hangup


def call_in(line, *, of_any_program=False):
    """The call of an Open vSwitch program that a line makes, or else that of the shell. Ansible wraps its lines."""
    try:
        words = shlex.split(line)
    except ValueError:
        words = []
    if len(words) == 3 and calls.program(words) == "sh" and words[1] == "-c":
        return call_in(words[2], of_any_program=of_any_program)
    if words[-3:] == ["&&", "sleep", "0"]:
        del words[-3:]
    while words and re.match(r"(exec|env)$|\w+=", words[0]):
        del words[0]
    if words and (of_any_program or calls.program(words) in CLIENTS) and not {";", "&&", "||", "|"} & set(words):
        return words
    return ["/bin/sh", "-c", line]


async def serve(switch, process):
    if not process.command:
        process.stderr.write(b"This host runs commands, such as `ovs-vsctl show`, and has no interactive shell.\n")
        process.exit(1)
        return
    # The input is passed on as it comes: with a terminal, it never ends.
    ours, programs = socket.socketpair()
    feeding = asyncio.create_task(_feed(process.stdin, ours))
    try:
        shell = ["/bin/sh", "-c", process.command]
        run = Session(switch).run_as
        code, output, errors = await asyncio.to_thread(run, call_in(process.command), shell, programs.fileno())
    except Hangup:
        process.channel.get_connection().abort()
        return
    finally:
        feeding.cancel()
        await asyncio.wait([feeding])
        ours.close()
        programs.close()
    if process.term_type:  # a terminal has one stream, and its own line ends
        output, errors = (output + errors).replace("\n", "\r\n"), ""
    with suppress(BrokenPipeError):
        process.stdout.write(output.encode(errors="surrogateescape"))
        process.stderr.write(errors.encode(errors="surrogateescape"))
        process.exit(code)


async def _feed(reader, sink):
    sink.setblocking(False)
    with suppress(OSError, asyncssh.Error, asyncssh.TerminalSizeChanged):
        while data := await reader.read(1 << 16):
            await asyncio.get_running_loop().sock_sendall(sink, data)
    sink.shutdown(socket.SHUT_WR)
