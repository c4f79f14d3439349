"""What a capture keeps of an answer: the parts that a family lists, and only the shape of the rest.

Nothing here looks for secrets. A part that nobody has listed is masked, so a new read leaks nothing.
"""

import html
import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from xml.sax.saxutils import escape

from ..switch.resolve.guards import SERVER_SYSTEM

Sieve = Callable[[str], str]

MAC = r"\b(?:[0-9a-f]{4}\.){2}[0-9a-f]{4}\b|\b(?:[0-9a-f]{2}:){5}[0-9a-f]{2}\b"

# The words of refusals and of tables' headings. They are never masked, so an answer that we misread still says why.
_PLAIN_TEXT = """
    a access ambiguous an and are at authorization authorized be been but by can cannot command commands configuration
    configured connect connection could database denied detected directory disabled does enabled entries error exist
    failed false feature file for found has in incomplete information input invalid is line marker mode no not of on
    only operation or pending permission present privileged required revoked running session startup such supported
    syntax the this to token total true unavailable unknown unrecognized valid was with
    active address addresses age capabilities capability change channel chassis codes confirmed connected current
    description device displayed down duplex dynamic flags group hardware hold-time id idle interface intf level lldp
    local location mac management member members model name neighbor neighbors neighbour number port port-channel
    ports privilege protocol remaining role rollback seconds speed startup-config state static status subsystem system
    time timer type up usage version vlan vlans
"""
_PLAIN_WORDS = frozenset(_PLAIN_TEXT.split())
_PUNCTUATION = "%'\"`.,:;!?()[]"
_WORD = re.compile(r"\S+")

_NAME = r"[A-Za-z_][\w.:-]*+"
_ATTRIBUTE = re.compile(rf"""\s++({_NAME})\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')""")
_MARKUP = re.compile(
    rf"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)"
    rf"|<(?P<closes>/)?(?P<tag>{_NAME})(?P<attributes>(?:{_ATTRIBUTE.pattern})*+)\s*+(?P<empty>/)?>"
    r"|(?P<text><?[^<]*+)",
    re.DOTALL,
)
_KEPT_ATTRIBUTE = re.compile(r"xmlns(:.*)?|(.*:)?(seconds|style)")
_OF_AN_ERROR = r".*/error-(type|tag|severity)"


def masked(text: str) -> str:
    """The text with one `x` for each word that is not a plain one, so that not even its length is left."""
    return _WORD.sub(lambda word: word[0] if _is_plain(word[0]) else "x", text)


def text_keeping(*patterns: str) -> Sieve:
    """Keep what these match or, of one that has groups, those. The rest is masked in its place, so columns stay."""

    def sieve(text: str) -> str:
        kept = list(_WORD.sub(lambda word: word[0] if _is_plain(word[0]) else _outline(word[0]), text))
        for found in (found for each in patterns for found in re.finditer(each, text, re.MULTILINE | re.IGNORECASE)):
            for start, end in map(found.span, range(1, found.re.groups + 1) or [0]):
                kept[max(start, 0) : max(end, 0)] = text[max(start, 0) : max(end, 0)]
        return "".join(kept)

    return sieve


def json_keeping(whole: str, partly: Mapping[str, Sieve] | None = None) -> Sieve:
    """Keep every key, and the values at the paths that match `whole`. A path has a slash before each key."""
    leaf = _leaves(whole, partly or {})

    def sift(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {key: sift(item, f"{path}/{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [sift(item, path) for item in value]
        if isinstance(value, str):
            return leaf(path)(value)
        return value if value is None or isinstance(value, bool) or re.fullmatch(whole, path) else 0

    def sieve(text: str) -> str:
        try:
            return json.dumps(sift(json.loads(text), ""), indent=1)
        except (ValueError, RecursionError):
            return masked(text)

    return sieve


def xml_keeping(whole: str, partly: Mapping[str, Sieve] | None = None) -> Sieve:
    """Keep every element, and the text at the paths that match `whole`. It need not be well-formed, and stays so."""
    leaf = _leaves(f"{whole}|{_OF_AN_ERROR}", partly or {})

    def sieve(text: str) -> str:
        kept, path = [], ""
        for part in _MARKUP.finditer(text):
            if tag := part["tag"]:
                attributes = _ATTRIBUTE.finditer(part["attributes"])
                spelt = "".join(each[0] for each in attributes if _KEPT_ATTRIBUTE.fullmatch(each[1]))
                kept.append(f"<{part['closes'] or ''}{tag}{spelt}{part['empty'] or ''}>")
                if not part["empty"]:
                    path = path.rpartition("/")[0] if part["closes"] else f"{path}/{tag.rpartition(':')[2]}"
            elif content := part["literal"] or html.unescape(part["text"] or ""):
                kept.append(content if content.isspace() else escape(leaf(path)(content)))
        return "".join(kept)

    return sieve


def shape(text: str) -> str:
    """What is kept of an answer for which nothing is listed."""
    sieves = {"<": xml_keeping("(?!)"), "{": json_keeping("(?!)"), "[": json_keeping("(?!)")}
    return sieves.get(text.lstrip()[:1], text_keeping())(text)


def system_description(text: str) -> str:
    """Of a neighbour's free text, only the words that show it to be a server."""
    found = SERVER_SYSTEM.match(text.strip())
    return found[0] if found else masked(text)


def _leaves(whole: str, partly: Mapping[str, Sieve]) -> Callable[[str], Sieve]:
    rules = [*partly.items(), (whole, str)]
    return lambda path: next((sieve for pattern, sieve in rules if re.fullmatch(pattern, path)), masked)


def _is_plain(word: str) -> bool:
    return word.strip(_PUNCTUATION).lower() in _PLAIN_WORDS or not word.strip("-+=|*^%.:!#'")


def _outline(word: str) -> str:
    """Digits stay digits only in a number, a time or an address."""
    return re.sub("[0-9]", "0", word) if re.fullmatch("[0-9.:/,-]+", word) else re.sub(r"[^',:()\[\]/-]", "x", word)
