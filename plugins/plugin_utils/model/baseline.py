"""A baseline: the vendor's own lines that every port and port-channel of ours is to have, and which lines those can be.

Each family lists the commands that it takes, with their values. Only a list keeps a line inside its interface: an
IOS-like switch runs a line that the interface does not know as a switch-wide command, and Junos reads any word after a
value as a further statement.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from ..base.codes import Code
from ..base.problems import Refusal, quoted
from ..base.values import as_text, unpacked

# Patterns for values. Each begins with the space that separates it from its command.
NUMBER = " [0-9]+"
WORD = r" [\w.:/-]+"
ALWAYS, NEVER = ".*", "(?!)"

_PLAIN_LINE = re.compile(r"[\w .,:/-]+", re.ASCII)
_NEGATION = re.compile(r"\bno[ -]")


class Place(StrEnum):
    """Which interfaces take a command, and who has it in a bond."""

    ANY = auto()  # a member and its port-channel each have their own
    PORT = auto()
    CHANNEL = auto()
    COPIED = auto()  # the port-channel has it, and the switch repeats it on the members
    MOVED = auto()  # the port-channel has it for its members, which cannot


@dataclass(frozen=True)
class Command:
    """Settings of which an interface has one line each. Each text that `words` matches is a setting of its own."""

    words: str  # a pattern; a `no` in it does not make another setting
    value: str = ""  # a pattern for the rest of the line
    place: Place = Place.ANY
    harmless: str = NEVER  # a pattern for the values that cannot cut traffic, whichever value they replace
    needs_lacp: bool = False  # only an LACP port-channel, or a member of one, takes it
    refused_on_members: bool = False  # a member must leave its port-channel to have it changed
    is_attached: bool = False  # it is taken off with its value, such as a policy's name, before another goes on

    @property
    def is_shared(self) -> bool:
        """Whether the port-channel decides it for the whole bond."""
        return self.place in (Place.COPIED, Place.MOVED)

    def fits(self, *, is_channel: bool) -> bool:
        return self.place is not (Place.PORT if is_channel else Place.CHANNEL)


_UNLISTED = Command("")


@dataclass(frozen=True)
class LineRules:
    """The lines that a family's baseline may hold. None sets what we model, or can hold a secret."""

    commands: tuple[Command, ...] = ()
    advice: tuple[tuple[str, str], ...] = ()  # patterns for refused lines, each with what to do instead
    notes: tuple[str, ...] = ()  # for docs/reference/baselines.md, which `make generate` writes from all this

    def command(self, line: str) -> Command:
        """The line's command, whatever its value. A line of any other command gets one with no traits."""
        found = self._pattern.match(line)
        return self.commands[int(found.lastgroup[1:])] if found and found.lastgroup else _UNLISTED

    def setting(self, line: str) -> str | None:
        """The words that two lines share if one replaces the other. None if the command is not listed."""
        found = self._pattern.match(line)
        return _NEGATION.sub("", found[0]) if found else None

    def allows(self, line: str) -> bool:
        found = self._pattern.match(line)
        return bool(
            found and _PLAIN_LINE.fullmatch(line) and re.fullmatch(self.command(line).value, line[found.end() :])
        )

    def is_risky(self, line: str) -> bool:
        """Whether giving a port this line may drop its link or its traffic. It may, unless we know otherwise."""
        found = self._pattern.match(line)
        return not (found and re.fullmatch(self.command(line).harmless, line[found.end() :]))

    def among(self, lines: Iterable[str], *, is_channel: bool) -> tuple[str, ...]:
        """Those of an interface's lines that a baseline could give it, sorted."""
        return tuple(
            sorted(line for line in lines if self.allows(line) and self.command(line).fits(is_channel=is_channel))
        )

    def merged(self, lines: Iterable[str], winners: Iterable[str]) -> tuple[str, ...]:
        """The lines, with each winner in the place of the line of the same setting, or else at the end."""
        by_setting = {self.setting(line): line for line in winners}
        lines = list(lines)
        present = set(map(self.setting, lines))
        added = (line for setting, line in by_setting.items() if setting not in present)
        return (*(by_setting.get(self.setting(line), line) for line in lines), *added)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        choices = (f"(?P<c{index}>{command.words})(?= |$)" for index, command in enumerate(self.commands))
        return re.compile("|".join(choices) or "(?!)")


def split_lines(value: object) -> list[str]:
    """Read a list, or text with a line break between its lines. Commas belong to the lines."""
    value = unpacked(value)
    items = value if isinstance(value, list | tuple) else as_text(value).splitlines()
    lines = (re.sub("[ \t]+", " ", as_text(item)) for item in items)
    return list(dict.fromkeys(filter(None, lines)))


def require_allowed(line: str, earlier: Iterable[str], rules: LineRules, *, is_channel: bool) -> None:
    """Refuse a line that this kind of interface may not be given, or that contradicts an earlier one."""
    setting = rules.setting(line)
    if not _PLAIN_LINE.fullmatch(line):
        why, hint = "is not one plain line", "Write one command, of letters, digits, spaces and . , : / _ -"
    elif not setting:
        why = "is not a setting that a baseline may hold"
        general = "Leave it out, unless it is short for a setting in docs/reference/baselines.md: write that in full."
        hint = next((advice for pattern, advice in rules.advice if re.search(pattern, line)), general)
    elif not rules.allows(line):
        why, hint = f"has no value that `{setting}` takes", "Write it in full, as the switch shows it."
    elif not rules.command(line).fits(is_channel=is_channel):
        why = "is only for ports" if is_channel else "is only for port-channels"
        hint = f"Move it to rackwire_{'port' if is_channel else 'portchannel'}_lines, or to that key of its class."
    elif rival := next((each for each in earlier if rules.setting(each) == setting), None):
        why, hint = f"would replace {quoted(rival)}", "Keep one line for each setting."
    else:
        return
    raise Refusal(Code.INVALID_BASELINE, f"{quoted(line)} {why}", hint)
