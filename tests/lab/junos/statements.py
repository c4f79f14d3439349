"""Reads `set` commands and curly-brace text into edits.

Unverified: that a backslash in quotes escapes only a quote or a backslash. Junos also takes abbreviated keywords.
"""

import re
from functools import lru_cache

from .edits import Edit, Statement
from .errors import JunosError, syntax_error
from .spec import BOX, FLAG, MANY, TABLE, guess

_TOKEN = re.compile(
    r"""/\*.*?\*/ | \#[^\n]* | "((?:[^"\\]|\\.)*)" | ([\[\]{};|"]) | (<[^\s>]*>|[^\s\[\]{};|"]+)""", re.S | re.X
)
_VERBS = ("set", "delete", "deactivate", "activate", "insert")


class _Mark(str):
    """Punctuation, as opposed to the same character in quotes."""


def _is(word, marks):
    return isinstance(word, _Mark) and word in marks


def _words(text):
    words = []
    for match in _TOKEN.finditer(text):
        quoted, mark, plain = match.groups()
        if quoted is not None:
            words.append(re.sub(r'\\(["\\])', r"\1", quoted))
        elif mark or plain:
            words.append(_Mark(mark) if mark else plain)
    return words


def checked(spec, word, path):
    """The word as stored. Only inside a group may a key be a wildcard."""
    if isinstance(word, _Mark):
        raise syntax_error(word)
    if spec.kind == TABLE and word[:1] + word[-1:] == "<>" and path and path[0][0].name == "groups":
        return word
    return spec.check(word)


def _resolve(root, words, *, partial=False):
    """The paths that the words name: one line may set several leaves. `partial` lets a value be left out."""
    paths, path, spec, entered = [], (), root, False
    words = list(words)
    while words:
        child = spec.by_keyword.get(words[0]) or spec.unnamed or (spec.open and guess(words))
        if not child or isinstance(words[0], _Mark):
            raise syntax_error(words[0])
        if not child.bare:
            del words[0]
        entered = child.nests
        if child.kind in (BOX, FLAG) or (partial and not words):
            found = [None]
        else:
            found = [checked(child, word, path) for word in _take_values(child, words)]
        if entered:
            path, spec = (*path, (child, found[0])), child
        else:
            paths += [(*path, (child, value)) for value in found]
    if entered:
        paths.append(path)
    if not paths:
        raise JunosError("syntax error, expecting <statement>")
    return paths


def _take_values(spec, words):
    if not words:
        raise JunosError("syntax error, expecting <data>", spec.name)
    first = words.pop(0)
    if spec.kind != MANY or not _is(first, "["):
        return [first]
    taken = []
    while words and not _is(words[0], "]"):
        taken.append(words.pop(0))
    if not words or not taken:
        raise syntax_error("[")
    del words[0]
    return taken


def _statement(root, verb, words, text):
    try:
        if verb == "insert":
            return Statement(text, (_insert(root, words),))
        return Statement(text, tuple(Edit(verb, path) for path in _resolve(root, words, partial=verb != "set")))
    except JunosError as error:
        return Statement(text, error=error.with_traceback(None))


def _insert(root, words):
    at = next((index for index in reversed(range(len(words) - 1)) if words[index] in ("before", "after")), None)
    if at is None:
        raise JunosError("syntax error, expecting 'after' or 'before'")
    path = _resolve(root, words[:at])[-1]
    spec = path[-1][0]
    if (
        not spec.keyed
        or spec.sort
        or words[at + 1 : -1] != ([spec.name] if spec.kind == TABLE and not spec.bare else [])
    ):
        raise syntax_error(words[at])
    return Edit(words[at], path, checked(spec, words[-1], path))


@lru_cache(maxsize=20000)
def _command(root, line):
    words = _words(line)
    if not words:
        return None
    if words[0] not in _VERBS:
        return Statement(line, error=JunosError("unknown command", words[0]))
    return _statement(root, words[0], words[1:], line)


def from_commands(root, text):
    return [statement for line in text.split("\n") if (statement := _command(root, line.strip()))]


def from_braces(root, text, *, replace=False):
    """A `replace:` tag counts only when the load's action is to replace."""
    statements, blocks, words = [], [], []

    def emit(verb, full):
        statements.append(_statement(root, verb, full, " ".join([verb, *full])))

    def begin():
        tags = set()
        while words and words[0] in ("inactive:", "active:", "replace:", "delete:"):
            tags.add(words.pop(0))
        full = [*(blocks[-1][0] if blocks else ()), *words]
        words.clear()
        if "delete:" in tags or (replace and "replace:" in tags):
            emit("delete" if "delete:" in tags else "clear", _without_list(full))
        return full, tags, len(statements)

    def end(full, tags, before):
        if len(statements) == before and "delete:" not in tags:
            emit("set", full)
        for tag, verb in (("inactive:", "deactivate"), ("active:", "activate")):
            if tag in tags:
                emit(verb, _without_list(full))

    for word in _words(text):
        if _is(word, "{"):
            blocks.append(begin())
        elif not _is(word, ";}"):
            words.append(word)
        else:
            if words:
                end(*begin())
            if word == "}" and not blocks:
                return [*statements, Statement("}", error=syntax_error("}"))]
            if word == "}":
                end(*blocks.pop())
    if words or blocks:
        statements.append(Statement(" ".join(words), error=JunosError("syntax error, expecting ';' or '}'")))
    return statements


def _without_list(words):
    return next((words[:index] for index, word in enumerate(words) if _is(word, "[")), words)


def from_text(root, text):
    """Either form, told apart by its first word."""
    words = _words(text[:2000]) or _words(text)
    return from_commands(root, text) if words and words[0] in _VERBS else from_braces(root, text, replace=True)
