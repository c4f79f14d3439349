"""Asks Ironic on behalf of single operations. A quarantine must not wait for Ironic, nor fail without it."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from ..base.codes import Code
from ..base.problems import Invalid, Refusal
from ..intent.quarantine import Cable, NodeCables
from ..intent.rails import stored_rails
from ..model.fleet import Fleet, Node
from ..model.routing import Routing
from ..networks.design import Design
from ..networks.stored import parse_stored
from .fleet import build_fleet
from .source import Source, read_source

_MOST_SECONDS = 10


def ask_for_cables(
    names: Collection[str], variables: Mapping[str, object], design: Callable[[], Design]
) -> dict[str, NodeCables]:
    """Look each node up by its name or UUID. The design is read only for a node that has rails."""
    if not names:
        return {}
    is_unasked = False
    try:
        source = hurried_source(variables)
        find = _by_name_and_uuid(build_fleet(source.read())).get if source.files else partial(_find, source)
        return {name: _cables_of(name, find(name), design) for name in names}
    except Refusal as refusal:
        failure, is_unasked = refusal.message, refusal.code is not Code.IRONIC_NOT_CONFIGURED
    except Invalid as invalid:
        failure = invalid.problems[0].message
    except ModuleNotFoundError:
        failure = "openstacksdk is not installed, so Ironic cannot be asked"
    return {name: NodeCables(name, failure=failure, is_unasked=is_unasked) for name in names}


def ask_for_fleet(variables: Mapping[str, object]) -> tuple[Fleet, bool, str | None]:
    """Read the fleet, and whether that is an old export. If the inventory's Ironic fails, say why in its place."""
    try:
        source = hurried_source(variables)
    except (Refusal, Invalid):
        return (), False, None
    try:
        return build_fleet(source.read()), source.is_stale(), None
    except (Refusal, Invalid, ModuleNotFoundError) as failure:
        why = failure.message if isinstance(failure, Refusal) else str(failure)
        return (), False, why if source.cloud or source.url or source.files else None


def hurried_source(variables: Mapping[str, object]) -> Source:
    source = read_source(variables)
    return replace(source, timeout=min(source.timeout, _MOST_SECONDS), retries=min(source.retries, 1))


def _find(source: Source, name: str) -> Node | None:
    record = source.api.find("nodes", quote(name, safe=""))
    return _by_name_and_uuid(build_fleet(source.api.read_node(record["uuid"]))).get(name) if record else None


def _by_name_and_uuid(fleet: Fleet) -> dict[str, Node]:
    return {key: node for node in reversed(fleet) for key in (node.name, node.uuid)}


def _rails_of(node: Node, design: Callable[[], Design]) -> dict[str, Routing]:
    with suppress(Refusal, Invalid):
        if (stored := parse_stored(node.extra.get("rackwire"))).rails:
            return stored_rails(design().spaces.renamed(stored), design())
    return {}


def _cables_of(name: str, node: Node | None, design: Callable[[], Design]) -> NodeCables:
    if not node:
        return NodeCables(name, failure="Ironic shows no such node")
    rails = _rails_of(node, design)
    cables = tuple(Cable(port.uuid, port.address, port.link, rails.get(port.uuid)) for port in node.ports if port.link)
    unknown = [port.address for port in node.ports if not port.link]
    failure = f"Ironic does not know where {', '.join(unknown)} is cabled" if unknown else None
    return NodeCables(
        node.name,
        cables,
        frozenset(port.uuid for port in node.ports),
        failure,
        node.uuid,
        node.usage,
        node.is_quarantined,
    )
