"""The database's settings as text, in the words of ovs-vsctl."""

import json
import shlex

from tests.lab.ovs.database import STATUS_COLUMNS, is_bond

# With what only signals to ovs-vswitchd, and what the lines show in another way.
_NOT_SETTINGS = STATUS_COLUMNS | {"next_cfg", "name", "bridges", "ports", "interfaces"}


def assignment(target, value):
    """`column=value` or `column:key=value`, quoted for ovs-vsctl and then for a shell."""
    return shlex.quote(f"{target}={json.dumps(value, ensure_ascii=False, separators=(',', ':'))}")


def configuration(database):
    """One setting a line. It is for comparing, not for replaying."""
    lines = list(_settings("Open_vSwitch", ".", database.root))
    for bridge in sorted(database.tables["Bridge"].values(), key=lambda row: row["name"]):
        lines += [f"add-br {bridge['name']}", *_settings("Bridge", bridge["name"], bridge)]
    for bridge, port, interfaces in database.attachments():
        bonded = is_bond(port, interfaces)
        lines.append(f"{'add-bond' if bonded else 'add-port'} {bridge['name']} {port['name']}")
        lines += _settings("Port", port["name"], port)
        for interface in interfaces:
            if bonded:
                lines.append(f"add-bond-iface {port['name']} {interface['name']}")
            lines += _settings("Interface", interface["name"], interface)
    return "".join(f"{line}\n" for line in lines)


def commands(database):
    """What makes every bridge, port and interface anew, as one transaction. Mirrors are left out."""
    lines, ports = ["clear Open_vSwitch . bridges"], {}
    for bridge, port, interfaces in database.attachments():
        lines += (_creation("Interface", each) for each in interfaces)
        lines.append(_creation("Port", port, interfaces=[_reference("Interface", each) for each in interfaces]))
        ports.setdefault(bridge["name"], (bridge, []))[1].append(_reference("Port", port))
    for bridge, references in ports.values():
        lines.append(_creation("Bridge", bridge, ports=references))
        lines.append(f"add Open_vSwitch . bridges {_reference('Bridge', bridge)}")
    return "".join(f"{line}\n" for line in lines)


def _reference(table, row):
    return f"@{table}-{row['name']}"


def _creation(table, row, **references):
    words = [f"--id={_reference(table, row)}", "create", table, assignment("name", row["name"]), *_assignments(row)]
    return " ".join([*words, *(f"{column}={','.join(each)}" for column, each in references.items())])


def _settings(table, name, row):
    return (f"set {table} {name} {each}" for each in _assignments(row))


def _assignments(row):
    for column in sorted(row.keys() - _NOT_SETTINGS):
        value = row[column]
        if isinstance(value, dict):
            yield from (assignment(f"{column}:{key}", value[key]) for key in sorted(value))
        elif value or (column == "tag" and value == 0):
            yield assignment(column, value)
