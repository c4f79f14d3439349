"""Has `yanglint` check every configuration that a SONiC switch holds in this process, against SONiC's own models.

The tests make many that differ in one row. So each row is a *part*, with as much of other rows as a constraint on it
can reach, and each distinct part is checked once, at the end. Tables that the sampled models lack are not checked.

A daemon's crash fails the audit too, since the restart that follows leaves the switch looking right.
"""

import os
import re
import shutil
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

from tests.lab.sonic import rows
from tests.lab.yanglint import refusals

UNAVAILABLE = "SONiC's configurations are not checked: that needs yanglint (.ci/packages), and $RACKWIRE_SAMPLES"
_MOST_REPORTED = 5
# What a row keeps when it is only there for another's sake.
_ESSENTIAL = {"lanes", "speed", "tagging_mode", "source_vtep", "dst_port", "type"}
_FEW_ROWS = ("VXLAN_TUNNEL", "VXLAN_EVPN_NVO", "MCLAG_DOMAIN")  # the tables with `max-elements`
_NAMED = ("PORT", "PORTCHANNEL", "VLAN", "VRF", "VNET", "POLICER", "MGMT_PORT", *_FEW_ROWS, *rows.INTERFACE_TABLES)
_AUDITS = []


def models_folder():
    """The folder of YANG files, or None if yanglint cannot be used."""
    folder = Path(os.environ.get("RACKWIRE_SAMPLES", ""), "sonic/yang").resolve()
    return folder if os.environ.get("RACKWIRE_SAMPLES") and folder.is_dir() and shutil.which("yanglint") else None


@cache
def _schema(models):
    """Table: its module's name and namespace, and by the number of keys each list's name and keys."""
    tables = {}
    for path in models.glob("*.yang"):
        text = path.read_text()
        namespace = re.search(r'namespace\s+"([^"]+)"', text)[1]
        for table, body in re.findall(r"container ([A-Z]\w+)\s*\{(.*?)(?=container [A-Z]\w+\s*\{|\Z)", text, re.DOTALL):
            lists = re.findall(r'\slist (\w+)\s*\{.*?\skey\s+"?([^";]+)', body, re.DOTALL)
            tables[table] = path.stem, namespace, {len(keys.split()): (name, keys.split()) for name, keys in lists}
    return tables


class Audit:
    def __init__(self, models):
        self.models = models
        self.makers = {}  # part: the first test that made it, or None if a capture has it
        self.crashes = []
        self._schema = _schema(models) if models else {}

    def note(self, config, maker):
        checked = {key: row for key, row in config.items() if key.partition("|")[0] in self._schema}
        index = _index(checked)
        for key, row in checked.items():
            context = tuple((other, _essence(other, config[other])) for other in _reach(checked, index, key))
            self.makers.setdefault(((key, tuple(row.items())), *context), maker)

    def complaints(self):
        """Yields who made each part that yanglint refuses, its words, and the part."""
        if not (documents := {self._xml(part): maker for part, maker in self.makers.items() if maker}):
            return
        command = ["yanglint", "-i", "-t", "config", "-p", self.models, *sorted(self.models.glob("*.yang"))]
        for document, words in refusals(command, documents):
            yield documents[document], words, document

    def _xml(self, part):
        modules = defaultdict(lambda: defaultdict(str))
        for key, fields in part:
            table, *names = key.split("|")
            module, namespace, lists = self._schema[table]
            # A table without lists has a container for each row.
            element, keys = lists.get(len(names), ("_".join(names), ()))
            leaves = [*zip(keys, names, strict=False), *rows.typed(dict(fields)).items()]
            each_value = (
                (name, each) for name, value in leaves for each in (value if isinstance(value, list) else [value])
            )
            modules[module, namespace][table] += _element(
                element, "".join(_element(name, escape(value)) for name, value in each_value)
            )
        return "".join(
            f'<{module} xmlns="{namespace}">{"".join(map(_element, tables, tables.values()))}</{module}>\n'
            for (module, namespace), tables in modules.items()
        )


def _element(name, content):
    return f"<{name}>{content}</{name}>"


def _essence(key, row):
    if key.startswith("PORTCHANNEL|"):
        return (("admin_status", "up"),)
    return tuple(pair for pair in row.items() if pair[0] in _ESSENTIAL)


def _index(config):
    """By name, the rows that make it; by table, those of _FEW_ROWS; and by `(port,)`, what may keep it from a VLAN."""
    index = defaultdict(list)
    for key, row in config.items():
        table, *names = key.split("|")
        if table in _NAMED and len(names) == 1:
            index[names[0]].append(key)
        if table in _FEW_ROWS:
            index[table].append(key)
        if table == "PORTCHANNEL_MEMBER" or row.get("tagging_mode") == "untagged" or "dst_port" in row:
            index[(row.get("dst_port", names[-1]),)].append(key)
    return index


def _reach(config, index, start):
    """The keys of the other rows that a constraint on this one can see, and of those that they need in turn."""
    found = [start]
    for key in found:
        table, *names = key.split("|")
        fields = config[key].items() if key == start else _essence(key, config[key])
        wanted = [table, *(each for _, value in fields for each in value.split(","))]
        wanted += names if table not in ("PORT", "VLAN", "PORTCHANNEL") else []
        if table == "VLAN_MEMBER":
            wanted.append((names[-1],))
        elif table == "VLAN_SUB_INTERFACE":
            wanted.append(rows.parent_of(names[0]))
        elif table == "MCLAG_UNIQUE_IP":
            wanted.append("MCLAG_DOMAIN")
        for name in wanted:
            found += [other for other in index.get(name, ()) if other not in found]
    return found[1:]


def _maker():
    return os.environ.get("PYTEST_CURRENT_TEST", "this run")


def note(config, *, is_capture=False):
    """A capture's own mistakes are nobody's here, so only the rows that change later are checked."""
    if _AUDITS:
        _AUDITS[-1].note(config, None if is_capture else _maker())


def note_crash(cause):
    if _AUDITS:
        _AUDITS[-1].crashes.append(f"{_maker()} crashed {cause}")


@contextmanager
def audited():
    """Raises AssertionError at the end for a crash or, given yanglint and the models, for what it refuses."""
    _AUDITS.append(audit := Audit(models_folder()))
    try:
        yield
    finally:
        _AUDITS.remove(audit)
    found = islice(audit.complaints(), _MOST_REPORTED)
    reports = [f"yanglint refuses what {maker} configured:\n{words}\n{part}" for maker, words, part in found]
    if reports := reports + audit.crashes[:_MOST_REPORTED]:
        raise AssertionError("\n".join(reports))
