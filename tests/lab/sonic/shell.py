"""As much of a shell as Ansible's wrappers need: quoting, `;`, `&&`, `||`, `sh -c` and `echo`.

Whatever a real shell would expand or redirect is an error here, so that a word that lacks its quotes is found out.
"""

import asyncio
import re
from contextlib import suppress

from tests.lab.sonic import calls
from tests.lab.sonic.redis_server import to_bytes, to_text
from tests.lab.switch import Hangup

MAX_ARG_STRLEN = 131072  # of Linux, with the final NUL. A command line is one argument of the shell.
_PIECE = re.compile(r"""'([^']*)'|"([^"$`\\]*)"|\\(.)|([^\s'"\\;&|<>()$`*?\[~#]+)""", re.DOTALL)
_TOKEN = re.compile(rf"[ \t]*(?:(&&|\|\||[;\n])|((?:{_PIECE.pattern})+))", re.DOTALL)


def commands_in(line):
    """Each command's words, with the operator that comes before it."""
    found, position, line = [(";", [])], 0, line.rstrip()
    while position < len(line):
        if not (token := _TOKEN.match(line, position)):
            raise ValueError(f"the lab's shell does not know what to do at {line[position : position + 20]!r}")
        if token[1]:
            found.append((token[1], []))
        else:
            found[-1][1].append("".join(map("".join, _PIECE.findall(token[2]))))
        position = token.end()
    return [(operator, words) for operator, words in found if words]


def run_line(session, line, read_input, show, *, is_root=False):
    """Returns the exit code. `show` is given each Result as it comes, since Ansible waits for some before any input."""
    if len(to_bytes(line)) >= MAX_ARG_STRLEN:
        show(calls.failure("/bin/bash: Argument list too long"))
        return 1
    try:
        commands = commands_in(line)
    except ValueError as mistake:
        show(calls.failure(f"sh: {mistake}"))
        return 2
    code = 0
    for operator, arguments in commands:
        if operator != ("&&" if code else "||"):
            code = run_command(session, arguments, read_input, show, is_root=is_root)
    return code


def run_command(session, arguments, read_input, show, *, is_root=False):
    words, has_sudo = calls.without_sudo(arguments)
    if has_sudo and not session.switch.has_sudo and not is_root:
        result = calls.failure("sudo: a password is required")
    elif words[0] in ("sh", "bash") and len(words) == 3 and words[1] == "-c":
        return run_line(session, words[2], read_input, show, is_root=is_root or has_sudo)
    elif words[0] == "echo":
        result = calls.Result(0, " ".join(words[1:]) + "\n")
    elif words == ["sleep", "0"]:  # Ansible ends each line with it
        result = calls.Result()
    else:
        result = session.call(arguments, read_input() if calls.takes_input(words) else "", is_root=is_root)
    show(result)
    return result.code


async def serve(session, process):
    if not process.command:
        process.stderr.write(b"This switch runs commands, such as `sonic-cfggen -d --print-data`, and has no prompt.\n")
        process.exit(1)
        return
    loop = asyncio.get_running_loop()

    def read_input():
        return to_text(asyncio.run_coroutine_threadsafe(process.stdin.read(), loop).result())

    def write(result):
        _, output, errors = result
        if process.term_type:  # a terminal has one stream, and its own line ends
            output, errors = (output + errors).replace("\n", "\r\n"), ""
        with suppress(BrokenPipeError):
            process.stdout.write(to_bytes(output))
            process.stderr.write(to_bytes(errors))

    def show(result):
        loop.call_soon_threadsafe(write, result)

    await asyncio.sleep(session.switch.latency)
    try:
        process.exit(await asyncio.to_thread(run_line, session, process.command, read_input, show))
    except Hangup:
        process.channel.get_connection().abort()
