"""Runs in which a switch's answers have lines and values that no reader expects."""

import ast
import re
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.errors import SwitchError
from tests.harness.bonds import PAIRS, bonded
from tests.harness.fleet import OTHER_SWITCH_ID, access, lacp, trunk
from tests.harness.gateways import api, fullest
from tests.harness.rack import DirectTransport, Rack

_ODD_NUMBERS = ("0", "1", "20", "100", "4095", "-1", "1.5", "1e3", "0x10", "9" * 5000, "\u00b2", "\u0663")
_ODD_LISTS = ("1-", "5-1", "1,,2", "1-99999999999", "1..", "none", "all", "add 1")
_ODD_ADDRESSES = ("10.0.0.1", "10.0.0.1/33", "10.0.0.1 0.255.0.255", "fd00::1", "fd00::/129", "::")
_ODD_TEXTS = ("", "\u00e9", "\t", "null", "true", "long-name", "1 mode", "/", "*", "(", "[", "\\", "{ }")
ODD_WORDS = (*_ODD_NUMBERS, *_ODD_LISTS, *_ODD_ADDRESSES, *_ODD_TEXTS)
_PHRASE = re.compile(r"[a-z][a-z0-9 .-]{1,60}")
_WORD = re.compile(r"(?<![<\w./:,-])[\w./:,-]+")


class GarbledRack:
    """A switch with one of everything that we configure. Its answers are remembered, to be garbled in many ways."""

    def __init__(self, model):
        self.rack = _with_everything(model)
        self.phrases = _phrases(Path(sys.modules[type(self.rack.driver()).__module__].__file__).parent)
        self._answers = {}
        self._run(lambda _request, answer: answer, self.read)
        self._run(lambda _request, answer: answer, self.plan)

    def read(self):
        """Send every read, and give what the driver makes of the configuration, or else its error."""
        driver = self.rack.driver(transport := DirectTransport(self.rack.switch))
        try:
            state = driver.read()
            for interface in (*state.config.interfaces.values(), *state.config.gateways.values()):
                state.dialect.show(interface)
            driver.saved(), driver.status(state.config), driver.neighbours(state.config.interfaces)
            driver.chassis_ids(), driver.port_aliases(), driver.uncommitted()
        except (SwitchError, Refusal) as failure:
            return failure
        finally:
            transport.reconnect()
        return state.config

    def plan(self):
        """Verify against other gateways, and plan to move every node, so that what was read is also worked on."""
        emptied = {"phase": "cleaning", "nodes": [each["name"] for each in self.rack.ironic["nodes"]]}
        changed = {"networks": [api(dhcp_relay=["10.0.0.3"])]} if self.rack.model.can("gateways") else {}
        return self.rack.verify(**changed), self.rack.apply(check=True, **emptied)

    def garbled(self, random, work):
        """Do the work with one answer, most often a configuration, garbled in a few places."""
        configurations = [request for request, answer in self._answers.items() if "[rackwire:" in str(answer)]
        victim = random.choice(configurations if random.random() < 0.7 else list(self._answers))

        @cache
        def garble(request, answer):
            for _ in range(random.choice((1, 2, 8)) * (request == victim)):
                way = random.choice((_with_odd_word, _with_odd_line, _with_odd_line, _with_less))
                answer = way(answer, random, self.phrases)
            return answer

        return self._run(garble, work)

    def rewritten(self, pattern, replacement, work):
        """Do the work with this replaced in every answer."""
        assert any(re.search(pattern, getattr(answer, "stdout", answer)) for answer in self._answers.values())
        return self._run(lambda _request, answer: re.sub(pattern, replacement, answer), work)

    def _run(self, garble, work):
        send, run = DirectTransport.send, DirectTransport.run

        def remembered(request, ask):
            if request not in self._answers:
                self._answers[request] = ask()
            return self._answers[request]

        def garbled_send(transport, request, **options):
            transport.session = transport.session or transport.switch.open_session()
            return garble(request, remembered(request, lambda: send(transport, request, **options)))

        def garbled_run(transport, arguments, stdin=""):
            request = (*arguments, stdin)
            finished = remembered(request, lambda: run(transport, arguments, stdin))
            return type(finished)(finished.exit_code, garble(request, finished.stdout), finished.stderr)

        with patch.multiple(DirectTransport, send=garbled_send, run=garbled_run):
            return work()


def _with_everything(model):
    config = model.spanning_tree() + model.lldp() + model.jumbo_frames() + model.routing() + model.vlans(100, 200)
    config += model.trunk_port(model.uplink, None, 100) + model.unmodelled_settings(model.port(1))[0]
    variables = {"uplinks": model.uplink, "adopt": True}
    if model.can("gateways"):
        variables |= {"networks": fullest(model), "segment": "leaf1", "manage_gateways": True}
    if model.can("pairs"):
        config += model.pair_setup(100, 200)
        variables["switch_pairs"] = PAIRS
    rack = Rack(model, config, **variables)
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.ironic.server("web-02", model.port(2), trunk(100, 200, mtu=9000))
    bonded(rack, ports=(3, 4))
    if model.can("pairs"):
        cables = [model.port(5), (OTHER_SWITCH_ID, model.port(5))]
        group = rack.ironic.bond(rack.ironic.node("db-02"), cables, lacp(trunk(100, 200)))
        group["extra"]["rackwire"] = {"version": 1, "pair_id": 5}
    assert rack.apply().outcome == "applied"
    return rack


def _phrases(driver_folder):
    """The words that the driver and the code that it shares look for, which a line must have to reach a reader."""
    files = [*driver_folder.glob("*.py"), *driver_folder.with_name("cli").glob("*.py")]
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_text())))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return sorted({found[0].strip() for text in texts if (found := _PHRASE.match(text.lstrip("^")))})


def _with_odd_word(answer, random, _phrases):
    words = list(_WORD.finditer(answer))
    numbers = [each for each in words if re.search("[0-9]", each[0])]
    word = random.choice(random.choice((words, numbers or words))) if words else None
    return answer[: word.start()] + random.choice(ODD_WORDS) + answer[word.end() :] if word else answer


def _with_odd_line(answer, random, phrases):
    """After a line comes another at its depth, or none, which begins like it or with one of the driver's phrases."""
    lines = answer.split("\n")
    at = random.randrange(len(lines))
    indent, words = re.match(" *", lines[at])[0], lines[at].rstrip(";").split()
    start = random.choice((" ".join(words[: random.randint(0, len(words))]), random.choice(phrases)))
    line = f"{random.choice((indent, indent, ''))}{start} {random.choice(ODD_WORDS)}".rstrip()
    return "\n".join([*lines[: at + 1], line + ";" * lines[at].endswith(";"), *lines[at + 1 :]])


def _with_less(answer, random, _phrases):
    """A line, or an XML leaf, is missing."""
    parts = list(re.finditer(r"<([\w:-]+)[^<>]*>[^<]{0,200}</\1>|(?m:^[^\n<]{1,200}\n)", answer))
    part = random.choice(parts) if parts else None
    return answer[: part.start()] + answer[part.end() :] if part else answer
