"""What rackwire_fill_links writes: missing links, and the MLAG and vPC IDs that the cabling does not give."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..base.problems import Problem
from ..intent.settings import Scope
from ..ironic.api import Api
from ..ironic.writer import NodeWrites, possible_now, write_nodes
from ..ironic.writes import Write
from ..model.fleet import Fleet
from .filling import Filling


@dataclass
class LinkUpdate:
    links: list[Filling] = field(default_factory=list)  # those written, or in check mode those planned
    ids: list[Write] = field(default_factory=list)  # likewise
    problems: list[Problem] = field(default_factory=list)

    @property
    def writes(self) -> list[Write]:
        return [*(each.write for each in self.links), *self.ids]

    def summary(self, *, check: bool) -> list[str]:
        lines = [f"Ironic: {'would fill' if check else 'filled'} {len(self.links)} missing link(s)"]
        if unconfirmed := sum(not each.is_confirmed for each in self.links):
            lines[0] += f", {unconfirmed} of them on NetBox's word alone"
        if self.ids:
            lines.append(f"Ironic: {'would store' if check else 'stored'} {len(self.ids)} MLAG or vPC ID(s)")
        return lines


def update_links(
    fleet: Fleet, links: Iterable[Filling | Problem], ids: Iterable[Write], scope: Scope, api: Api | None
) -> LinkUpdate:
    """Make the writes that the nodes' states allow or, without an `api`, only list them."""
    found = list(links)
    problems = [each for each in found if isinstance(each, Problem)]
    fillings = {each.port.uuid: each for each in found if isinstance(each, Filling)}
    owners = {portgroup.uuid: node for node in fleet for portgroup in node.portgroups}
    wanted = [*((each.node, each.write) for each in fillings.values()), *((owners[each.uuid], each) for each in ids)]
    possible: dict[str, list[Write]] = defaultdict(list)
    for node, write in wanted:
        possible[node.uuid] += possible_now(node, [write], scope, problems)
    written = write_nodes(api, [NodeWrites.of(node, own, scope) for node in fleet if (own := possible[node.uuid])])
    return LinkUpdate(
        [fillings[write.uuid] for write in written.made if write.kind == "ports"],
        [write for write in written.made if write.kind == "portgroups"],
        problems + written.problems,
    )
