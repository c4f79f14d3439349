"""sonic-db-cli, redis-cli and sonic-cfggen.

Sources: sonic-db-cli.cpp and redisreply.cpp of sonic-swss-common; sonic-cfggen of sonic-buildimage; and Debian's
redis-cli 7.0, whose output is raw when it is not on a terminal.
"""

import json
import shlex

from tests.lab.sonic import calls, rows
from tests.lab.sonic.calls import Result, failure
from tests.lab.sonic.databases import NUMBERS
from tests.lab.sonic.redis_server import Error, request

_USAGE = "usage: sonic-db-cli [-h] [-s] [-n NAMESPACE] [-c CONTAINER_NAME] db_or_op [cmd [cmd ...]]\n"
_NUMBER_IS_A_FLAG = {"COPY", "EXPIRE", "EXPIREAT", "PEXPIRE", "PEXPIREAT", "HEXISTS", "MOVE", "MSETNX", "PERSIST"}
_NUMBER_IS_A_FLAG |= {"RENAMENX", "SISMEMBER", "SMOVE", "SETNX"}
_OK_IS_TRUE = {"HMSET", "PSETEX", "SETEX", "FLUSHALL", "FLUSHDB", "LSET", "LTRIM", "MSET", "RENAME", "SELECT", "SET"}
_REDIS_OPTIONS = {*calls.REDIS_OPTIONS_WITH_A_VALUE, "-x", "-e", "--raw", "--json"}


def sonic_db_cli(call):
    """Its getopt takes any word that starts with `-` for an option, wherever it stands, unless `--` came before."""
    words = call.words[1:]
    end = words.index("--") if "--" in words else len(words)
    before = [word for word in words[:end] if word not in ("-s", "--unixsocket")]
    if unknown := [word for word in before if word.startswith("-") and word != "-"]:
        return Result(255, _USAGE, f"Command Line Error: Unknown argument:{unknown[0]}\n")
    name, *command = before + words[end + 1 :] or [""]
    if not command:
        return Result(0, "PONG\n" if name == "PING" else _USAGE)
    if name not in NUMBERS:
        return failure(f"Invalid database name input : '{name}'\nFailed to find {name} database in : key")
    (reply,) = call.redis(NUMBERS[name], [command])
    if isinstance(reply, Error):
        sent = request(command).decode("latin-1").encode("unicode_escape").decode()  # with a script and all its data
        return failure(f"RedisReply catches system_error: command: {sent}, reason: {reply}{': Input/output error' * 2}")
    return Result(0, _as_python_would(reply, command[0].upper()) + "\n")


def _as_python_would(reply, command=""):
    """Nothing is escaped, so a reply with both kinds of quotation mark, or a line break, cannot be read back."""
    if isinstance(reply, list):
        if command == "HGETALL":
            return _dictionary(reply)
        if command in ("SCAN", "SSCAN", "HSCAN"):
            # It prints the cursor's integer field, which is 0 in a string's reply.
            found = _dictionary(reply[1]) if command == "HSCAN" else f"[{', '.join(map(_quoted, reply[1]))}]"
            return f"(0, {found})"
        return "\n".join(map(_as_python_would, reply))
    if command in _NUMBER_IS_A_FLAG:
        return str(bool(reply))
    if (command in _OK_IS_TRUE and reply == "OK") or (command, reply) == ("PING", "PONG"):
        return "True"
    return "" if reply is None else str(reply)


def _quoted(text):
    return f'"{text}"' if "'" in text else f"'{text}'"


def _dictionary(words):
    pairs = zip(words[::2], words[1::2], strict=True)
    return "{" + ", ".join(f"{_quoted(field)}: {_quoted(value)}" for field, value in pairs) + "}"


def redis_cli(call):
    """An error is printed like any reply, and the exit code is 0, unless `-e` is given."""
    options, command = calls.redis_options(call.words)
    if unknown := options.keys() - _REDIS_OPTIONS:
        return failure(f"Unrecognized option or bad number of args for: '{min(unknown)}'")
    if options.get("-n", "0") not in map(str, range(16)):
        return failure("SELECT failed: ERR DB index is out of range")
    try:
        typed = [] if command else [shlex.split(line) for line in call.stdin.split("\n") if line.strip()]
    except ValueError:
        return Result(0, "Invalid argument(s)\n")
    commands = [command + [call.stdin] * ("-x" in options)] if command else typed
    output = ""
    for each, reply in zip(commands, call.redis(int(options.get("-n", 0)), commands), strict=True):
        if isinstance(reply, Error) and "-e" in options and command:
            return failure(reply)
        output += (_as_json(reply, each[0].upper()) if "--json" in options else _raw(reply)) + "\n"
    return Result(0, output)


def _raw(reply):
    if isinstance(reply, list):
        return "\n".join(map(_raw, reply))
    return f"{reply}\n" if isinstance(reply, Error) else "" if reply is None else str(reply)


def _as_json(reply, command):
    if command == "HGETALL" and isinstance(reply, list):
        reply = dict(zip(reply[::2], reply[1::2], strict=True))
    return "error:" * isinstance(reply, Error) + json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def printed(config):
    return json.dumps(rows.document(config), indent=4) + "\n"


def sonic_cfggen(call):
    """A write is one transaction, which nothing checks."""
    switch = call.switch
    match call.words[1:]:
        case ["-d" | "--from-db", "--print-data"] | ["--print-data", "-d" | "--from-db"]:
            return Result(0, printed(switch.config))
        case ["-d" | "--from-db", "--var-json", table]:
            found = rows.document(switch.config).get(table)
            return Result(0, json.dumps(found, indent=4) + "\n" if found else "")
        case ["-j" | "--json", path, "-w" | "--write-to-db"] | ["-w" | "--write-to-db", "-j" | "--json", path]:
            text = call.read_file(path)
            if text is None:
                return failure(f"FileNotFoundError: [Errno 2] No such file or directory: '{path}'")
        case ["-a" | "--additional-data", text, "-w" | "--write-to-db"]:
            pass
        case _:
            return failure(
                f"sonic-cfggen: error: the lab does not know these arguments: {shlex.join(call.words[1:])}", 2
            )
    try:
        config = rows.merged(switch.config, json.loads(text))
    except (ValueError, AttributeError, TypeError) as mistake:
        return failure(f"{type(mistake).__name__}: {mistake}")
    call.write(config)
    return Result()
