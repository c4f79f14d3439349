"""Tells from a call's words what it would do."""

import re
from pathlib import PurePath
from typing import NamedTuple

_READING = re.compile(
    r"h?(get|mget|exists|scan|strlen)|hgetall|hkeys|hvals|hlen|keys|type|p?ttl|dbsize|ping|echo|info|time|select"
    r"|multi|exec|watch|unwatch|discard|eval_ro|evalsha_ro|script",
    re.IGNORECASE,
)
_REDIS_CALL = re.compile(r"""redis\s*\.\s*p?call\b(?:\s*\(\s*["'](\w+)["'])?""")
_SUDO_OPTIONS_WITH_A_VALUE = ("-u", "-p")
REDIS_OPTIONS_WITH_A_VALUE = ("-n", "-h", "-p", "-s")


class Result(NamedTuple):
    code: int = 0
    output: str = ""
    errors: str = ""


def failure(message, code=1):
    return Result(code, "", f"{message}\n")


def without_sudo(arguments):
    """The words of the program itself, whose name has no folder, and whether sudo runs it."""
    words, has_sudo = list(arguments), False
    while words and PurePath(words[0]).name == "sudo":
        has_sudo = True
        del words[0]
        while words and words[0].startswith("-"):
            del words[: 2 if words[0] in _SUDO_OPTIONS_WITH_A_VALUE else 1]
    return [PurePath(words[0]).name, *words[1:]] if words else ["sudo"], has_sudo


def redis_options(words):
    """The options of a call of redis-cli, with their values, and the command that follows them."""
    options, rest = {}, list(words[1:])
    while rest and rest[0].startswith("-"):
        name = rest.pop(0)
        options[name] = rest.pop(0) if name in REDIS_OPTIONS_WITH_A_VALUE and rest else ""
    return options, rest


def takes_input(words):
    if words[0] == "redis-cli":
        options, command = redis_options(words)
        return "-x" in options or not command
    return "/dev/stdin" in words


def configures(words, stdin):
    """Whether it may write to a database. A script may, unless it spells out each command that it calls."""
    name = words[0]
    if name == "sonic-db-cli":
        rest = [word for word in words[1:] if not word.startswith("-")]
        return not _reads(rest[1:] or rest)
    if name == "redis-cli":
        if command := redis_options(words)[1]:
            return not _reads([*command, stdin])
        return not all(_reads(line.split(maxsplit=1)) for line in stdin.splitlines())
    if name == "sonic-cfggen":
        return bool({"-w", "--write-to-db"} & set(words))
    return name == "config" and words[1:2] != ["save"]


def _reads(command):
    if len(command) > 1 and command[0].upper() == "EVAL":
        return all(map(_READING.fullmatch, _REDIS_CALL.findall(command[1])))
    return not command or bool(_READING.fullmatch(command[0]))


def only_reads(words, stdin):
    if words[0] == "systemctl":
        return "is-active" in words
    return words[0] != "config" and not configures(words, stdin)
