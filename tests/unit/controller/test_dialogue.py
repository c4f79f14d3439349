"""Where a reply ends, however its bytes arrive."""

import re
import signal
import time
from types import SimpleNamespace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.transports import dialogue
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.transports.silence import time_limit

RESET = re.compile(rb"\x1b\[m")
SOON, LATE = 0.001, 0.2


class Wire:
    """A channel with a clock of its own. Each piece is the seconds of silence before it, and its bytes."""

    def __init__(self):
        self.pieces, self.written, self.now = [], [], 0

    def write(self, data):
        self.written.append(data)

    def read(self, seconds):
        if not self.pieces:
            self.now += seconds
            return b""
        silence, data = self.pieces.pop()
        self.now += min(silence, seconds)
        if silence <= seconds:
            return data
        self.pieces.append((silence - seconds, data))
        return b""

    def answers(self, *pieces):
        self.pieces = list(reversed(pieces))


@pytest.fixture
def wire(monkeypatch):
    wire = Wire()
    monkeypatch.setattr(dialogue, "time", SimpleNamespace(monotonic=lambda: wire.now))
    return wire


def talk(wire, prompt="tor-1#"):
    return dialogue.Dialogue(wire, prompt, [RESET])


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("tor-1>", "tor-1#"),
        ("tor-1#", "tor-1(config-if)# "),
        ("tor-1(s1)(vrf:mgmt)#", "tor-1(s1)(vrf:mgmt)(config-s-rackwi-if-Et1-4,7)#"),
        ("[09:59:59] tor-1#", "[10:00:00] tor-1(config)#"),
        ("tor-1 2027-01-01 09:59:59#", "tor-1 2027-01-01 10:00:00(config)#"),
        ("amsterdam-hall-2-row-7-tor-1#", "amsterdam-hall-2-row(config)#"),
    ],
)
def test_a_line_that_prints_nothing_costs_no_wait(wire, first, then):
    session = talk(wire, first)
    wire.answers((0, f"a line\r\n{then}".encode()))
    assert session.exchange("a line", 30) == ""
    assert (session.prompt, wire.written, wire.now) == (then.strip(), [b"a line\r"], 0)


@pytest.mark.parametrize(
    ("line", "silence"),
    [
        (" description café \x1b[mtor-1#", 20),
        (" description Sure? [confirm]", 20),
        ("Welcome#", LATE),
        ("tor-1#", SOON),
        ("Sure? [confirm]", SOON),
    ],
)
def test_a_reply_may_be_split_at_any_byte(wire, line, silence):
    whole = f"show it\r\nfirst\r\n{line}\r\nlast\r\n\x1b[mtor-1#".encode()
    for cut in range(1, len(whole)):
        wire.answers((0, whole[:cut]), (silence, whole[cut:]))
        assert talk(wire).exchange("show it", 30) == f"first\n{line}\nlast".replace("\x1b[m", ""), cut


def test_bytes_that_are_not_utf8_can_be_typed_back(wire):
    session = talk(wire)
    wire.answers((0, b"show it\r\ndescription caf\xe9\r\ntor-1#"))
    line = session.exchange("show it", 30)
    wire.answers((0, b"description caf\xe9\r\ntor-1#"))
    assert session.exchange(line, 30) == "" and wire.written[-1] == b"description caf\xe9\r"


@pytest.mark.parametrize("ending", [b"\r\n", b""], ids=["many lines", "one line"])
def test_a_long_reply_is_not_searched_again_for_each_piece(wire, ending):
    searched = []
    counting = SimpleNamespace(sub=lambda _, data: searched.append(len(data)) or data)
    piece, count = b"x" * 999 + b"#" + ending, 2000
    wire.answers((0, b"show it\r\n."), *[(0, piece.replace(b"x", b".", 1))] * count, (1, b"\r\ntor-1#"))
    reply = dialogue.Dialogue(wire, "tor-1#", [counting]).exchange("show it", 30)
    assert reply.count("#") == count and sum(searched) < 10 * count * len(piece)


def test_a_question_is_returned_and_a_second_prompt_after_its_answer_is_not_the_next_reply(wire):
    session = talk(wire)
    wire.answers((0, b"write\r\nOverwrite? [confirm]"))
    assert (session.exchange("write", 30), session.prompt) == ("Overwrite? [confirm]", "")
    wire.answers((0, b"y\r\ntor-1#"), (SOON, b"\r\ntor-1#"))
    session.exchange("y", 30)
    assert not wire.pieces and session.prompt == "tor-1#"


def test_a_spare_prompt_does_not_hide_a_refusal(wire):
    wire.answers((0, b"\r\ntor-1#"), (LATE, b"a line\r\n% Invalid input\r\ntor-1#"))
    assert "% Invalid input" in talk(wire).exchange("a line", 30)


def test_an_echo_that_is_not_exact_is_dropped_but_no_output_is(wire):
    wire.answers((0, b"vlan $ 2,3\r\ntor-1#"))
    assert talk(wire).exchange("vlan 1,2,3", 30) == ""
    wire.answers((0, b"vlan 1\r\nvlan is reserved\r\ntor-1#"))
    assert talk(wire).exchange("vlan 1", 30) == "vlan is reserved"


def test_a_switch_that_is_renamed_is_doubted_only_once(wire):
    session = talk(wire)
    for _ in range(2):
        began = wire.now
        wire.answers((0, b"a line\r\nleaf-1#"))
        session.exchange("a line", 30)
    assert session.prompt == "leaf-1#" and wire.now == began > 0


@pytest.mark.parametrize("pieces", [[], [(0, b"show it\r\nhalf")], [(1, b".")] * 100], ids=["none", "half", "endless"])
def test_a_reply_that_does_not_end_in_time_is_a_failure(wire, pieces):
    wire.answers(*pieces)
    with pytest.raises(TimeoutError, match="within 30 s"):
        talk(wire).exchange("show it", 30)
    assert wire.now == 30


def test_a_login_is_interrupted_and_a_tasks_timeout_goes_on():
    handler = signal.getsignal(signal.SIGALRM)
    earlier = signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        with pytest.raises(TimeoutError), time_limit(0.01):
            time.sleep(60)
        assert 0 < signal.getitimer(signal.ITIMER_REAL)[0] < 1000 and signal.getsignal(signal.SIGALRM) == handler
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier)
