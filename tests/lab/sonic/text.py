"""The lab's text form of a configuration, since pieces of config_db.json can be neither joined nor compared by line.

    clear                                          remove everything
    set PORT|Ethernet1 {"mtu": "9000", "fec": null}    merge fields into a row; null removes one
    delete VLAN_MEMBER|*|Ethernet1                 remove the rows that match
    frr ["router bgp 65000", "bgp router-id 192.0.2.1"]    add a line to FRR, below its blocks' first lines
    no-frr ["router bgp 65000"]                    remove a line, or a block

The text may also have a config_db.json, which replaces everything if it has PORT and DEVICE_METADATA.
"""

import json
import re
from fnmatch import filter as matching

from tests.lab.sonic import rows
from tests.lab.sonic.databases import NO_FIELDS

_LINE = re.compile(r"(clear)|(set) (\w+\|.+?) (\{.*\})|(delete) (\w+\|.+)|(frr|no-frr) (\[.+\])")
_as_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


def set_row(key, **fields):
    return f"set {key} {_as_json(fields)}\n"


def delete(*patterns):
    return "".join(f"delete {pattern}\n" for pattern in patterns)


def frr(*path):
    return f"frr {_as_json(path)}\n"


def no_frr(*path):
    return f"no-frr {_as_json(path)}\n"


def written(config, frr_lines):
    lines = (set_row(key, **rows.typed(config[key])) for key in sorted(config, key=rows.natural))
    return "".join(["clear\n", *lines, *(frr(*path) for path in sorted(frr_lines))])


def edited(config, frr_lines, text):
    """The configuration and FRR's lines after this text. Raises ValueError for a bad line."""
    config, frr_lines = dict(config), set(frr_lines)
    if document := re.search(r"^\s*(?=\{)", text, re.MULTILINE):
        config, frr_lines = edited(config, frr_lines, text[: document.start()])
        tables, end = json.JSONDecoder().raw_decode(text, document.end())
        is_whole = tables.keys() >= {"PORT", "DEVICE_METADATA"}
        return edited(rows.merged({} if is_whole else config, tables), frr_lines, text[end:])
    for line in filter(None, map(str.strip, text.split("\n"))):
        if not (match := _LINE.fullmatch(line)):
            raise ValueError(f"{line!r} does not start with set, delete, clear, frr or no-frr, or lacks what follows")
        verb, *words = filter(None, match.groups())
        if verb == "clear":
            config, frr_lines = {}, set()
        elif verb == "set":
            fields = rows.typed(config.get(words[0], NO_FIELDS)) | json.loads(words[1])
            config[words[0]] = rows.raw({name: value for name, value in fields.items() if value is not None})
        elif verb == "delete":
            for key in matching(config, words[0]) if "*" in words[0] else config.keys() & words:
                del config[key]
        elif verb == "frr":
            path = tuple(json.loads(words[0]))
            frr_lines.update(path[:end] for end in range(1, len(path) + 1))
        else:
            path = tuple(json.loads(words[0]))
            frr_lines = {each for each in frr_lines if each[: len(path)] != path}
    return config, frozenset(frr_lines)
