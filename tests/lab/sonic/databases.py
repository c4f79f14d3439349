"""Runs a client's commands on one switch's databases, in the Redis that all switches share.

Before the commands, Redis is sent whatever it holds otherwise than this switch does. Afterwards its keyspace events,
which are what SONiC's daemons listen to, say what to read back. So a switch at rest is plain data.
"""

import re
from typing import NamedTuple

from tests.lab.sonic import redis_server

APPL_DB, ASIC_DB, COUNTERS_DB, CONFIG_DB, STATE_DB = 0, 1, 2, 4, 6
NUMBERS = {"APPL_DB": APPL_DB, "ASIC_DB": ASIC_DB, "COUNTERS_DB": COUNTERS_DB, "CONFIG_DB": CONFIG_DB}
NUMBERS |= {"STATE_DB": STATE_DB}
NO_FIELDS = {"NULL": "NULL"}  # Redis has no empty hash
_CHANGES_DATABASE = re.compile(r"\b(select|move|copy|evalsha\w*|fcall\w*|flushall)\b", re.IGNORECASE)


class Dumped(NamedTuple):
    """A value that is no hash, or one that expires."""

    payload: str
    deadline: float | None  # on the switch's clock


class Outcome(NamedTuple):
    replies: list
    events: list  # as `Server.events` gives them
    values: dict  # (database, key): its new value, or None


def execute(contents, number, commands, now):
    """`contents(number)` gives what a database holds. Nothing but Redis is changed: the caller may take the Outcome."""
    roams = any(_CHANGES_DATABASE.search(word) for command in commands for word in command[:2])
    try:
        server = redis_server.shared()
        numbers = {number, *NUMBERS.values(), *server.loaded} if roams else {number}
        if loading := [command for each in numbers for command in _loading(server, each, contents(each), now)]:
            server.ask(loading)
            server.forget_events()
        _, *replies, _, sizes = server.ask([["SELECT", str(number)], *commands, ["RESET"], ["INFO", "keyspace"]])
        events = server.events()
        values = {(each, key): None for each, key, _ in events}
        _read_back(server, values, now)
        return Outcome(replies, events, values | _flushed(server, sizes))
    except BaseException:
        redis_server.discard()  # what it holds, and what it has yet to answer, is unknown
        raise


def _loading(server, number, wanted, now):
    """The commands that make this database hold what is wanted."""
    held = server.loaded.get(number, {})
    commands = [["DEL", key] for key in held.keys() - wanted.keys()]
    for key, value in wanted.items():
        if isinstance(value, Dumped):
            lifetime = 0 if value.deadline is None else max(1, int((value.deadline - now) * 1000))
            commands.append(["RESTORE", key, str(lifetime), value.payload, "REPLACE"])
        elif held.get(key) != value:
            commands += [["DEL", key], ["HSET", key, *(word for pair in value.items() for word in pair)]]
    server.loaded[number] = dict(wanted)
    return commands and [["SELECT", str(number)], *commands]


def _read_back(server, values, now):
    questions = (([["SELECT", str(number)], ["HGETALL", key], ["PTTL", key]]) for number, key in values)
    answers = server.ask([command for question in questions for command in question])
    for (number, key), fields, lifetime in zip(values, answers[1::3], answers[2::3], strict=True):
        held = server.loaded.setdefault(number, {})
        if isinstance(fields, redis_server.Error) or lifetime >= 0:
            _, payload = server.ask([["SELECT", str(number)], ["DUMP", key]])
            value = payload and Dumped(payload, now + lifetime / 1000 if lifetime >= 0 else None)
        else:
            value = dict(zip(fields[::2], fields[1::2], strict=True))
        if value:
            values[number, key] = held[key] = value
        else:
            held.pop(key, None)


def _flushed(server, sizes):
    """The keys that went without an event, as by FLUSHDB."""
    counts = {int(number): int(count) for number, count in re.findall(r"db(\d+):keys=(\d+)", sizes)}
    gone = {}
    for number, held in server.loaded.items():
        if counts.get(number, 0) != len(held):
            for key in held.keys() - set(server.ask([["SELECT", str(number)], ["KEYS", "*"]])[1]):
                gone[number, key] = None
                del held[key]
    return gone
