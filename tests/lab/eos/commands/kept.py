"""Global lines and sections that the lab keeps and shows, but neither checks nor acts on.

A switch would sort and respell them. The lab keeps them in the order typed.
"""

from dataclasses import dataclass

from tests.lab.eos.grammar import command
from tests.lab.eos.render import INDENT

_LINES = """alias, aaa accounting, aaa authentication, aaa authorization, bfd, clock timezone,
    ip address virtual source-nat, ip dhcp relay, ip name-server, ip route, ipv6 dhcp relay, ipv6 route, logging,
    mac address-table, monitor session, ntp, service, snmp-server, spanning-tree edge-port, spanning-tree mst,
    spanning-tree priority, transceiver qsfp default-mode, username, qos map,
    priority-flow-control pause watchdog default, priority-flow-control pause watchdog action"""
_SECTIONS = """daemon, event-handler, ip prefix-list, ipv6 prefix-list, management, peer-filter, route-map, router,
    system, qos profile, class-map, policy-map"""
# Lines that a switch shows in their `no` form. Arista's pyavd writes the first three for every leaf.
_NEGATIVES = ("no aaa root", "no enable password", "no spanning-tree vlan-id <word>", "no service interface <line>")
_SUBSECTIONS = ("address-family", "vrf", "tx-queue", "uc-tx-queue")


@dataclass
class KeptSection:
    head: str
    subsection: str | None = None

    @property
    def label(self):
        return "-".join(self.head.split()[:2])

    def append(self, config, line):
        config.sections[self.head] = (*config.sections.get(self.head, ()), line)

    def add(self, config, line):
        """Put a typed line at the end of the section or of its present subsection. `no` takes one away."""
        body = list(config.sections.get(self.head, ()))
        if line.removeprefix("no ").split()[0] in _SUBSECTIONS:
            start, end = _extent(body, INDENT + line.removeprefix("no "))
            self.subsection = None if line.startswith("no ") else line
            if not self.subsection:
                del body[start - 1 if body[start - 1 : start] == [f"{INDENT}!"] else start : end]
            elif start == len(body):
                body += [f"{INDENT}!", INDENT + line]
        else:
            if self.subsection:
                indent, (start, end) = INDENT * 2, _extent(body, INDENT + self.subsection)
            else:
                indent, start, end = INDENT, 0, body.index(f"{INDENT}!") if f"{INDENT}!" in body else len(body)
            opposite = indent + line.removeprefix("no ")
            if line.startswith("no ") and opposite in body[start:end]:
                del body[body.index(opposite, start)]
            elif indent + line not in body[start:end]:
                body.insert(end, indent + line)
        config.sections[self.head] = tuple(body)


def _extent(body, heading):
    """Where a subsection starts and ends. One that is missing is at the end."""
    start = body.index(heading) if heading in body else len(body)
    ends = (index for index in range(start + 1, len(body)) if not body[index].startswith(INDENT * 2))
    return start, next(ends, len(body))


def _patterns(starts):
    return [f"{start.strip()} <line>" for start in starts.split(",")]


@command("config", *_patterns(_LINES), *_NEGATIVES)
def keep_line(session, *_):
    session.config.sections[session.command] = ()


@command("config", *_patterns(_SECTIONS))
def enter_section(session, _):
    session.config.sections.setdefault(session.command, ())
    session.enter("kept", KeptSection(session.command))


@command("config", *(f"no {pattern}" for pattern in _patterns(f"{_LINES}, {_SECTIONS}")))
def remove(session, _):
    session.config.remove(session.command.removeprefix("no "))


@command("config", "interface <subinterface>")
def enter_subinterface(session, name):
    enter_section(session, name)


@command("config", "banner {motd|login}")
def banner(session, kind):
    """The text ends at a line that is `EOF`, and is shown at the margin, with that line."""
    lines = []

    def read(line):
        lines.append(line)
        if line == "EOF":
            session.config.sections[f"banner {kind}"] = tuple(lines)
        else:
            session.reader = read

    session.reader = read
    return "Enter TEXT message. Type 'EOF' on its own line to end."


@command("config", "spanning-tree vlan-id <word>")
def restore_spanning_tree(session, _):
    session.config.remove(f"no {session.command}")
