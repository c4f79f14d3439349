"""Where Ironic's data comes from."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_certificate, parse_path
from ..base.problems import Refusal, about, collecting, error
from ..base.values import as_list, as_text, parse_names, parse_url
from ..base.variables import Variables
from ..intent.port_classes import parse_port_classes
from ..model.fleet import Link, Records
from ..model.port_classes import PortClass
from ..networks.selectors import Selector
from .access import Access
from .api import Api
from .exports import read_exports
from .inspection import inspected_links
from .phases import NOT_EXPORTED
from .selection import class_selectors, selected_keys

_FRESH_SECONDS = 3600


@dataclass(frozen=True)
class Source(Access):
    """Ironic's API, or export files in its place."""

    files: tuple[str, ...] = ()
    class_fields: frozenset[str] = frozenset()  # those of a port that decide its class

    @cached_property
    def api(self) -> Api:
        return Api(self)

    def read(self) -> Records:
        if self.files:
            return read_exports(self.files, self.shards, self.extra_keys)
        self.api.require_port_fields(self.class_fields)
        return self.api.read()

    def inspected_links(self, nodes: Sequence[str]) -> dict[str, dict[str, Link]]:
        """The cables that inspection saw, by node UUID and then by MAC. An export has none."""
        return {} if self.files else inspected_links(self.api, nodes)

    def read_with_all_holders(self) -> Records:
        """Read, and add the nodes of the other shards, without their ports: they hold addresses too."""
        records = self.read()
        everyone = records["nodes"]
        if self.shards:
            everyone = (
                read_exports(self.files, (), self.extra_keys)["nodes"] if self.files else list(self.api.each("nodes"))
            )
        if lacking := next((node for node in everyone if node["provision_state"] == NOT_EXPORTED), None):
            message = f"the export has ports of the node {lacking['uuid']}, but not the node, which may hold addresses"
            raise Refusal(Code.INCOMPLETE_FLEET, message, "Export all the nodes again, with --include-children.")
        own = {node["uuid"] for node in records["nodes"]}
        others = [node for node in everyone if node["uuid"] not in own and node["shard"] not in self.shards]
        return {**records, "nodes": [*records["nodes"], *others]}

    def is_stale(self) -> bool:
        """Whether it is an export so old that any node in it may have been deployed since."""
        return any(time.time() - Path(path).expanduser().stat().st_mtime > _FRESH_SECONDS for path in self.files)


def read_source(values: Mapping[str, object], classes: Iterable[PortClass] = ()) -> Source:
    """`classes` are those of other switches than the one whose variables these are."""
    variables = Variables(values)
    selectors: list[Selector] = []
    with collecting(variables.problems), about("rackwire_port_classes", Code.INVALID_VARIABLE):
        selectors = class_selectors([*variables.get("port_classes", parse_port_classes, ()), *classes])
    source = Source(
        cloud=variables.get("ironic_cloud", as_text, None),
        url=variables.get("ironic_url", _parse_url, None),
        files=variables.get("ironic_files", _parse_files, ()),
        ca_cert=variables.get("ironic_ca_cert", parse_certificate, None),
        shards=variables.get("ironic_shards", parse_names, frozenset()),
        timeout=variables.number("ironic_timeout"),
        retries=variables.number("ironic_retries"),
        extra_keys=variables.get("ironic_extra_keys", parse_names, frozenset())
        | variables.get("profiles", selected_keys, frozenset())
        | {key for each in selectors for key in each.free_form_keys},
        class_fields=frozenset(field for each in selectors for field in each.fields),
    )
    if source.files and (source.cloud or source.url):
        variables.problems.append(
            error(
                Code.INVALID_VARIABLE,
                None,
                "rackwire_ironic_files is set beside rackwire_ironic_cloud or rackwire_ironic_url",
                "Keep one source: set the other to an empty string.",
            )
        )
    variables.check()
    return source


def _parse_files(value: object) -> tuple[str, ...]:
    return tuple(str(parse_path(each)) for each in as_list(value))


def _parse_url(value: object) -> str:
    for_credentials = "Put them in clouds.yaml or OS_* variables, where they stay secret."
    return parse_url(value, "https://ironic.example.com:6385", for_credentials)
