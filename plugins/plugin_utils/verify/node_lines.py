"""A node and its NICs as plain, aligned lines for the summary."""

from collections.abc import Iterator

from ..base.problems import quoted
from ..model.strangers import some_of
from .nics import Nic, stored_of
from .nodes import NodeReport

_HEADINGS = ("NIC", "SWITCH", "PORT", "LINK", "BOND", "VLANS", "ADDRESSES", "NOTE")


def node_lines(report: NodeReport) -> Iterator[str]:
    node = report.node
    state = [_printable(node.provision_state), report.phase and f"{report.phase} phase", node.busy]
    yield f"{node.name} ({', '.join(filter(None, state))}): {report.verdict}"
    rows = [_HEADINGS, *map(_cells, report.nics)] if report.nics else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    placed = {address for nic in report.nics for address in nic.addresses}
    if others := [str(address) for address in stored_of(node) if str(address) not in placed]:
        yield f"  It also holds {', '.join(others)}, which no profile puts on a NIC."


def _cells(nic: Nic) -> tuple[str, ...]:
    shown = nic.shown
    bond = " ".join(filter(None, (nic.bond, f"({shown.channel})" if shown and shown.channel else None)))
    seen = f"seen on {nic.seen_at}" if nic.seen_at else None
    heard = f"hears {some_of(nic.unknown_macs)}, which Ironic lacks" if nic.unknown_macs else None
    note = "; ".join(filter(None, (nic.obstacle, seen, heard)))
    cells = (nic.mac, nic.switch, nic.port, _link(nic), bond, shown.vlans if shown else "?", ",".join(nic.addresses))
    return *(_printable(cell or "-") for cell in cells), _printable(note)


def _link(nic: Nic) -> str:
    if not nic.shown:
        return "?"
    return {True: "up", False: "down", None: "?"}[nic.shown.up] if nic.shown.enabled else "shut"


def _printable(text: str) -> str:
    """Ironic's text may have a line break or a terminal's escape in it."""
    return text if text.isprintable() else quoted(text)
