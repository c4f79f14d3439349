"""A fragment on an IOS-like command line. Its order is one in which the lines can also be typed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...model.switchport import Mode
from ...switch.config import Interface
from ...switch.fragment import Fragment
from .baseline import line_changes, unmodelled_lines, without_lines
from .overlay import CliOverlay
from .routing import VRF
from .settings import ACCESS_VLAN, ALLOWED_VLANS, DESCRIPTION, MODE, NATIVE_VLAN, SHUTDOWN, SWITCHED, Lines
from .stanza import Line, PortTable, Role, Stanza, When
from .svi import SviGrammar, gateway_blocks
from .translation import allowed_lines, mappings_row

_Block = tuple[str, Iterable[str]]  # a top-level line, and those under it


def cli_fragment(fragment: Fragment, table: PortTable, grammar: SviGrammar, overlay: CliOverlay | None) -> str:
    def shown(blocks: Iterable[_Block]) -> str:
        return "".join(
            f"{head}\n{''.join(f'{table.indent}{line}{chr(10)}' for line in body)}!\n" for head, body in blocks
        )

    names = {vlan: [f"name {name}"] * (vlan in fragment.named_vlans) for vlan, name in fragment.vlans.items()}
    parts = [
        shown(overlay.way_to_top() if overlay and names else ()),
        shown((f"vlan {vlan}", lines) for vlan, lines in names.items()),
        overlay.fragment((*fragment.vrfs, *fragment.vnis)) if overlay else "",
        shown((f"{option} {value}", ()) for option, value in fragment.options.items()),
        shown(block for each in fragment.gateways for block in gateway_blocks(each, grammar)),
        shown((f"interface {each.name}", _settings(table, each)) for each in fragment.interfaces),
        shown((f"interface {each.name}", _mark(table, each)) for each in fragment.marked),
        shown((f"interface {each.name}", allowed_lines("add", vlans)) for each, vlans in fragment.additions),
    ]
    return "".join((*parts, *(f"! {note}\n" for note in fragment.notes)))


def _mark(table: PortTable, port: Interface) -> list[str]:
    # Only a terminal needs Ctrl-V before a question mark.
    description = table.line(DESCRIPTION, port.description).replace("\x16", "")
    return [description] if port.enabled else [description, SHUTDOWN.line(True)]


def _settings(table: PortTable, interface: Interface) -> Iterator[str]:
    """It states the layer, the mode and the link even where they are defaults, since another tool may have set them."""
    stanza = _ours_of(table, interface)
    yield from _mark(table, interface)
    if VRF.name in stanza.values or interface.is_channel:
        yield SWITCHED.line(stanza[SWITCHED])
    start = table.blank
    for row in (DESCRIPTION, SWITCHED, SHUTDOWN):
        start = Stanza({**start.values, row.name: stanza.values[row.name]})
    more = [*line_changes(table, start, stanza), *_defaults(table, interface, stanza)]
    if mappings := mappings_row(table):
        more += (Line(When.FINISH, text, 2) for text in mappings.show(stanza[mappings]))
    yield from (line.text for line in table.changes(start, stanza, more))
    if interface.enabled:
        yield SHUTDOWN.line(False)


def _defaults(table: PortTable, interface: Interface, stanza: Stanza) -> Iterator[Line]:
    if not interface.switching:
        return
    is_trunk = interface.switching.mode is Mode.TRUNK
    for row, when in ((NATIVE_VLAN if is_trunk else ACCESS_VLAN, When.NEW_VLANS), (MODE, When.MODE)):
        if (value := stanza.values[row.name]) == table.blank.values[row.name]:
            yield Line(when, f"{row.command} {value}")
    if is_trunk and stanza[ALLOWED_VLANS] == ALLOWED_VLANS.default:
        yield Line(When.NEW_VLANS, f"{ALLOWED_VLANS.command} all")


def _ours_of(table: PortTable, interface: Interface) -> Stanza:
    stanza: Stanza = interface.syntax
    stanza = without_lines(table, stanza, set(unmodelled_lines(table, stanza)) - set(interface.lines))
    others = {row.name: row.default for row in table.rows if row.role is Role.UNCLASSED and not isinstance(row, Lines)}
    return replace(stanza, values={**stanza.values, **others}, others=tuple(sorted(stanza.others)))
