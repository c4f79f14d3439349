"""Ironic's REST API as raw JSON: the SDK's resource objects cost sixty times the CPU."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.progress import doing
from ..model.fleet import Record, Records
from .access import Access
from .records import FIELDS, KINDS, allow_listed, check_whole, of_shards

if TYPE_CHECKING:
    from .session import Session

# Minor versions of API 1.x. Asked for no version, Ironic answers as 1.1, and silently omits the links.
_OLDEST, _NEWEST = 44, 115
_SINCE = {
    ("nodes", "owner"): 50,
    ("nodes", "shard"): 82,
    ("ports", "is_smartnic"): 53,
    ("ports", "name"): 88,
    ("ports", "vendor"): 100,
    ("ports", "category"): 101,
}
_CHILDREN_SINCE = 83
_READS = 3
_CHECK_PROXY = "Check the address, and any proxy in between."


class Api:
    def __init__(self, access: Access) -> None:
        self._access = access

    @cached_property
    def session(self) -> "Session":
        # Only work that asks Ironic needs the OpenStack libraries.
        from .session import Session

        return Session(self._access)

    @cached_property
    def version(self) -> int:
        with doing("waiting for Ironic's first answer"):
            newest = self.session.request("GET", "").headers.get("X-OpenStack-Ironic-API-Maximum-Version", "")
        minor = newest.removeprefix("1.")
        if not minor.isdecimal():
            raise Refusal(
                Code.IRONIC_BAD_ANSWER,
                f"{self.session.name} does not say its API version",
                "Check that the address is Ironic's.",
            )
        needed = _SINCE["nodes", "shard"] if self._access.shards else _OLDEST
        if int(minor) < needed:
            raise Refusal(
                Code.IRONIC_TOO_OLD,
                f"{self.session.name} has API {newest}, and 1.{needed} is needed",
                "Upgrade Ironic.",
            )
        return min(int(minor), _NEWEST)

    def require_port_fields(self, names: Iterable[str]) -> None:
        """Refuse an Ironic that lacks one of these. A class that picks by it would silently have no ports."""
        for name in sorted(names):
            if self.version < (needed := _SINCE.get(("ports", name), 0)):
                message = f"a port class reads {name}, which needs API 1.{needed}, and Ironic has 1.{self.version}"
                raise Refusal(Code.IRONIC_TOO_OLD, message, "Match on physical_network or extra, or upgrade Ironic.")

    @property
    def headers(self) -> dict[str, str]:
        return {"X-OpenStack-Ironic-API-Version": f"1.{self.version}"}

    @cached_property
    def sees_everything(self) -> bool:
        """Whether these credentials see every node. Ironic answers 404 for another project's, as for a deleted one."""
        if self.version < _SINCE["nodes", "owner"]:
            return True
        if self.session.is_for_one_project():
            return False
        # Whether the `service` role sees everything depends on Ironic's settings. If it does, it sees conductors too.
        query = {"fields": "hostname", "limit": "1"}
        return self.session.request("GET", "conductors", params=query, headers=self.headers, tolerate=(403, 404)).ok

    def read(self) -> Records:
        """Read every node, port and portgroup.

        The three lists are no snapshot, so a node enrolled or deleted between them means reading again.
        """
        for _ in range(_READS - 1):
            try:
                return self._checked(self._read_lists())
            except Refusal as refusal:
                if refusal.code is not Code.IRONIC_CHANGED:
                    raise
        return self._checked(self._read_lists())

    def read_node(self, uuid: str) -> Records:
        """Read one node with its ports and portgroups. The lists are empty if it is gone."""
        node = self.find("nodes", uuid)
        if node:
            own = {kind: list(self.each(kind, {"node": uuid}, tolerate=(404,))) for kind in KINDS[1:]}
            return {"nodes": [node], **own}
        return {kind: [] for kind in KINDS}

    def find(self, kind: str, uuid: str) -> Record | None:
        raw = self.get(f"{kind}/{uuid}", self._selection(kind, is_list=False), tolerate=(404,))
        return None if raw is None else self._record(kind, raw)

    def each(
        self, kind: str, query: Mapping[str, str] | None = None, tolerate: tuple[int, ...] = ()
    ) -> Iterator[Record]:
        parameters = {**self._selection(kind, is_list=True), **(query or {})}
        if kind == "nodes" and self.version >= _CHILDREN_SINCE:
            # Unless asked, Ironic hides a node that has a parent, such as a DPU, but not its ports.
            parameters["include_children"] = "true"
        markers, count = set(), 0
        while (page := self._page(kind, parameters, tolerate, count)) is not None:
            if not isinstance(page.get(kind), list):
                raise self._not_ironic(kind)
            yield from (self._record(kind, raw) for raw in page[kind])
            count += len(page[kind])
            if not page.get("next"):
                return
            # Behind a proxy, `next` may name an address that we cannot reach or must not send credentials to.
            marker = parse_qs(str(page["next"]).partition("?")[2]).get("marker", [""])[0]
            if not marker or marker in markers:
                raise self._not_ironic(kind)
            markers.add(marker)
            parameters["marker"] = marker

    def _page(
        self, kind: str, parameters: Mapping[str, str], tolerate: tuple[int, ...], count: int
    ) -> dict[str, Any] | None:
        with doing(f"reading Ironic's {kind}: {count:,} so far"):
            return self.get(kind, parameters, tolerate)

    def _read_lists(self) -> Records:
        shards: Collection[str] = self._access.shards
        query = {"shard": ",".join(sorted(shards))} if shards else {}
        # Nodes last: their state is what ages fastest.
        records = {
            "ports": list(self.each("ports", query)),
            "portgroups": list(self.each("portgroups")),
            "nodes": list(self.each("nodes", query)),
        }
        return of_shards(records, shards) if shards else records

    def _checked(self, records: Records) -> Records:
        try:
            check_whole(records)
        except Refusal as refusal:
            raise Refusal(
                Code.IRONIC_CHANGED,
                f"{self.session.name} kept changing while it was read: {refusal.message}",
                "Run again.",
            ) from None
        return records

    def _selection(self, kind: str, *, is_list: bool) -> dict[str, str]:
        """The query that gets the fields we keep. Nodes come whole, since Ironic refuses their created_at by name."""
        if kind == "nodes":
            return {"detail": "true"} if is_list else {}
        return {"fields": ",".join(name for name in FIELDS[kind] if _SINCE.get((kind, name), 0) <= self.version)}

    def _record(self, kind: str, raw: object) -> Record:
        if not isinstance(raw, dict):
            raise self._not_ironic(kind)
        driver_info = raw.get("driver_info")
        if isinstance(driver_info, dict) and driver_info.get("content") and "Redacted" in str(driver_info["content"]):
            raise Refusal(
                Code.IRONIC_DENIED,
                f"{self.session.name} hides driver_info, where a node's own phase networks are",
                "Use credentials that have baremetal:node:get:driver_info; passwords stay masked.",
            )
        try:
            return allow_listed(kind, raw, self._access.extra_keys)
        except Refusal as refusal:
            message = f"{self.session.name} gave one of its {kind} in a form that cannot be read: {refusal.message}"
            raise Refusal(Code.IRONIC_BAD_ANSWER, message, _CHECK_PROXY) from None

    def get(self, path: str, parameters: Mapping[str, str], tolerate: tuple[int, ...]) -> dict[str, Any] | None:
        response = self.session.request("GET", path, params=parameters, headers=self.headers, tolerate=tolerate)
        try:
            body = response.json()
        except (ValueError, RecursionError):
            body = None
        # A proxy's 404 is no proof that anything was deleted; Ironic's own has an error_message.
        if not isinstance(body, dict) or not (response.ok or "error_message" in body):
            raise self._not_ironic(path)
        return body if response.ok else None

    def _not_ironic(self, path: str) -> Refusal:
        return Refusal(
            Code.IRONIC_BAD_ANSWER,
            f"{self.session.name} gave an answer to /v1/{path} that is not Ironic's",
            _CHECK_PROXY,
        )
