"""The reference's page of baseline lines. The families' patterns become the notation of a vendor's manual."""

import re

from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILIES
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.baseline import ALWAYS, NEVER, Place

from .markdown import code, page, table

_PLACES = {
    Place.ANY: "Both",
    Place.PORT: "Ports",
    Place.CHANNEL: "Port-channels",
    Place.COPIED: "Both; members repeat their port-channel's",
    Place.MOVED: "Both, but no member",
}
# Pieces of patterns that have a plainer form. One that contains another comes first.
_PIECES = {
    r"100(\.0+)?": "100",
    r"( [0-9.]+[kmg]?){1,2}": " LEVEL( LEVEL)?",
    r"( [0-9]+)*": "( N...)?",
    "[0-9]+": "N",
    "[0-9.]+": "DECIMAL",
    r"[\w.:/-]+": "WORD",
    r"[\w.-]+": "WORD",
    "[0-7]": "<0-7>",
    "[1-3]": "<1-3>",
    "[rt]x": "(rx|tx)",
    r"\.": ".",
}


def text():
    without = [family.name for family in FAMILIES if not family.line_rules]
    return page(
        "Baseline lines",
        "each family's baseline.py, under plugins/plugin_utils/drivers",
        "A [baseline](docs/baselines.md) may hold only these lines. Any other is "
        "[`invalid-baseline`](docs/reference/problems.md#invalid-baseline), and so are port security, 802.1X and the "
        f"settings that the collection manages itself. {', '.join(without[:-1])} and {without[-1]} take no lines.",
        "`[a]` is optional, and `{a|b}` is a choice. `N` is a whole number, `LEVEL` a number that may end in `k`, `m` "
        "or `g`, and `WORD` a name or a keyword. A *harmless* line cannot cut traffic, so a running server gets it "
        "without consent. A port-channel takes from the ports' lines those that its members repeat or cannot have.",
        *(block for family in FAMILIES if family.line_rules for block in _family(family.name, family.line_rules)),
    )


def notation(pattern):
    """Raises ValueError for a pattern that it cannot put plainly, so that the page never shows a raw one."""
    text = pattern
    for piece, plain in _PIECES.items():
        text = text.replace(piece, plain)
    if re.search(r"[\\\[{*+^$]", text):
        raise ValueError(f"{pattern!r} needs an entry in _PIECES")
    while "(" in text:
        text = re.sub(r"\(([^()]*)\)(\??)", _group, text)
    return text.strip()


def _group(found):
    """A space at the edge of an optional part stands outside its brackets."""
    before, inner, after = re.fullmatch("( ?)(.*?)( ?)", found[1]).groups()
    if not found[2]:
        return f"{before}{{{inner}}}{after}"
    is_one_choice = re.fullmatch(r"\{[^{}]*\}", inner)
    return f"{before}[{inner[1:-1] if is_one_choice else inner}]{after}"


def _family(name, rules):
    yield f"## {name}"
    yield from rules.notes
    yield table(("Line", "Ports or port-channels", "Harmless", "Notes"), map(_command, rules.commands))
    if rules.advice:
        yield table(
            ("Any other line with", "Is refused, with this advice"),
            ((_refused(words), advice) for words, advice in rules.advice),
        )


def _command(command):
    notes = (
        "Only with LACP." if command.needs_lacp else "",
        "A member leaves its port-channel to have it changed." if command.refused_on_members else "",
    )
    harmless = {NEVER: "No", ALWAYS: "Yes"}.get(command.harmless) or f"With `{notation(command.harmless)}`"
    return (
        code(notation(command.words + command.value)),
        _PLACES[command.place],
        harmless,
        " ".join(filter(None, notes)),
    )


def _refused(pattern):
    return code(*(notation(each.removeprefix("^")) for each in pattern.split("|^")))
