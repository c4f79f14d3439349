"""What rackwire_fill_links writes: missing links, and the MLAG and vPC IDs that the cabling does not give."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..base.problems import Problem, Refusal
from ..intent.settings import Scope
from ..ironic.api import Api
from ..ironic.inspection import fill_link
from ..ironic.transitions import require_editable, require_recabling, write_problem
from ..ironic.writer import Write, carry_out, require_written
from ..model.fleet import Fleet
from .filling import Filling


@dataclass
class LinkUpdate:
    links: list[Filling] = field(default_factory=list)  # those written, or in check mode those planned
    ids: list[Write] = field(default_factory=list)  # likewise
    problems: list[Problem] = field(default_factory=list)

    def summary(self, *, check: bool) -> list[str]:
        lines = [f"Ironic: {'would fill' if check else 'filled'} {len(self.links)} missing link(s)"]
        if self.ids:
            lines.append(f"Ironic: {'would store' if check else 'stored'} {len(self.ids)} MLAG or vPC ID(s)")
        return lines


def update_links(
    fleet: Fleet, links: Iterable[Filling | Problem], ids: Iterable[Write], scope: Scope, api: Api | None
) -> LinkUpdate:
    """Make the writes that the nodes' states allow or, without an `api`, only list them."""
    done = LinkUpdate()
    for found in links:
        if isinstance(found, Problem):
            done.problems.append(found)
            continue
        subject = f"the link of port {found.port.address}"
        try:
            require_recabling(found.node, subject)
            if api:
                fill_link(api, found.port.uuid, subject, found.connection)
            done.links.append(found)
        except Refusal as refusal:
            done.problems.append(write_problem(refusal, found.node, scope))
    nodes = {portgroup.uuid: node for node in fleet for portgroup in node.portgroups}
    for write in ids:
        try:
            require_editable(nodes[write.uuid], write.kind, write.subject)
            if api:
                carry_out(api, write)
                require_written(write, api.find(write.kind, write.uuid))
            done.ids.append(write)
        except Refusal as refusal:
            done.problems.append(write_problem(refusal, nodes[write.uuid], scope))
    return done
