"""A run as one self-contained HTML page."""

import base64
import difflib
import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ..switch.result import Diff, PanelPort
from .addresses import Addresses
from .faceplate import blocks
from .marks import marks_by_switch
from .overview import overview_of
from .run import Run

_ASSETS = Path(__file__).with_name("assets")


def html_page(run: Run) -> str:
    switches, addresses, overview = run.switches, run.addresses, overview_of(run.switches)
    style, script, template = ((_ASSETS / f"page.{kind}").read_text("utf-8") for kind in ("css", "js", "html.j2"))
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(blocks=blocks, diff_lines=_diff_lines)
    return environment.from_string(template).render(
        fabric=run.fabric,
        now=run.time,
        switches=sorted(switches, key=lambda switch: switch.host),
        changed=sorted((each for each in switches if each.changes or each.held_back), key=lambda each: each.host),
        problems=run.problems,
        marks=marks_by_switch(run),
        addresses=addresses,
        overview=overview,
        uses=sorted({port.use for switch in switches for port in switch.panel}),
        rows=[
            [port.node or "", switch.host, port.name, port.use, port.vlans, port.channel or "", _state(port), *more]
            for switch in switches
            for port in switch.panel
            if port.use != "free" or port.node
            for more in [_of_node(port.node or "", addresses, overview.tenant_by_node)]
        ],
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _of_node(node: str, addresses: Addresses, tenant_by_node: Mapping[str, str]) -> tuple[str, str]:
    return " ".join(map(str, addresses.by_node.get(node, ()))), tenant_by_node.get(node, "")


def _state(port: PanelPort) -> str:
    return {True: "up", False: "down", None: ""}[port.up] if port.enabled else "shut"


def _diff_lines(change: Diff) -> Iterator[tuple[str, str]]:
    before, after = change.before.splitlines(), change.after.splitlines()
    for tag, first, last, new_first, new_last in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        yield from (("same", f" {line}") if tag == "equal" else ("gone", f"-{line}") for line in before[first:last])
        yield from (("new", f"+{line}") for line in after[new_first:new_last] if tag != "equal")
