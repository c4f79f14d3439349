"""Copies the published models to a scratch folder, with the three changes that netconfd 2.13 needs."""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'[^']*'|[;{}]|[^\s;{}]+""", re.DOTALL)
_INTERFACE_NAME = 'type leafref { path "/oc-if:interfaces/oc-if:interface/oc-if:name"; }'


@dataclass
class _Statement:
    words: list
    inner: list = field(default_factory=list)

    @property
    def head(self):
        return " ".join(self.words).replace('"', "")

    def find(self, *heads):
        found = next(each for each in self.inner if each.head == heads[0])
        return found.find(*heads[1:]) if heads[1:] else found

    def keep(self, *patterns):
        self.inner = [each for each in self.inner if re.fullmatch("|".join(patterns), each.head)]

    def __str__(self):
        return " ".join(self.words) + (" {\n" + "".join(map(str, self.inner)) + "}\n" if self.inner else ";\n")


def _parsed(text):
    open_blocks, words = [_Statement([])], []
    for token in _TOKEN.findall(text):
        if token in ";{":
            open_blocks[-1].inner.append(statement := _Statement(words))
            words = []
            if token == "{":
                open_blocks.append(statement)
        elif token == "}":
            open_blocks.pop()
        elif not token.startswith(("//", "/*")):
            words.append(token)
    return open_blocks[0].inner[0]


def _only_vlans(text):
    """It cannot load the routing protocols."""
    module = _parsed(text)
    module.keep(
        "(yang-version|namespace|prefix|revision) .*",
        "import openconfig-(network-instance-types|vlan)",
        "(grouping|uses) network-instance-(top|config)",
    )
    module.find("grouping network-instance-config").keep("leaf (name|type|description)")
    entry = module.find("grouping network-instance-top", "container network-instances", "list network-instance")
    entry.keep("(key|leaf) name", "container config", "uses oc-vlan:vlan-top")
    return str(module)


def _plain_key(text):
    """Its replies would leave out a VLAN's key."""
    module = _parsed(text)
    key = module.find("grouping vlan-top", "container vlans", "list vlan", "leaf vlan-id")
    key.inner = [_Statement(["type", "oc-vlan-types:vlan-id"])]
    return str(module)


_CHANGES = {"openconfig-network-instance": _only_vlans, "openconfig-vlan": _plain_key}


def copy_for_netconfd(source, folder):
    for path in source.glob("*.yang"):
        # It cannot follow a leafref through another module's typedef.
        text = path.read_text(encoding="utf-8").replace("type oc-if:base-interface-ref;", _INTERFACE_NAME)
        (folder / path.name).write_text(_CHANGES.get(path.stem, str)(text), encoding="utf-8")
