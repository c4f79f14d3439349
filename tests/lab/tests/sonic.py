"""A client of the simulated SONiC, for the tests of that model."""

import json

from tests.lab.models import MODELS

SONIC = MODELS["sonic"]
_APPLY = "for _, command in ipairs(cjson.decode(ARGV[1])) do redis.call(unpack(command)) end return 'done'"


def run(switch, *arguments, stdin=""):
    return switch.open_session().run(arguments, stdin)


def ask(switch, database, *command):
    code, output, errors = run(switch, "sonic-db-cli", database, *command)
    assert (code, errors) == (0, "")
    return output.removesuffix("\n")


def row(switch, number, key):
    return json.loads(run(switch, "redis-cli", "-n", str(number), "--json", "HGETALL", key).output)


def at_once(*commands):
    """The arguments of one atomic write. Each command is its words, apart by spaces."""
    return "sonic-db-cli", "CONFIG_DB", "EVAL", _APPLY, "0", json.dumps([each.split() for each in commands])


def write(switch, *commands):
    assert run(switch, *at_once(*commands)) == (0, "done\n", "")


def write_and_wait(switch, *commands):
    write(switch, *commands)
    run(switch, "sleep", "1")
