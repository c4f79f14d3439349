"""Whose port a call is about, and how far that node has come."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error
from ..base.variables import Variables
from ..ironic.api import Api
from ..ironic.fleet import build_fleet, link_of
from ..ironic.source import Source
from ..model.fleet import Fleet, Link, Node, Record, Records
from ..model.portnames import ANY_FAMILY
from .call import Call

_USUAL_SECONDS, _MOST_SECONDS = 5, 20


@dataclass(frozen=True)
class Subject:
    """A node that a call is about, as the API shows it during the call."""

    records: Records  # its own, and no other node's
    powered_off: bool = False
    since: str = ""  # when it entered its provision state

    @property
    def record(self) -> Record:
        return self.records["nodes"][0]

    @property
    def node(self) -> Node:
        return build_fleet(self.records)[0]

    def with_port(self, port: Record) -> "Subject":
        ports = [port if each["uuid"] == port["uuid"] else each for each in self.records["ports"]]
        return replace(self, records={**self.records, "ports": ports})


def impatient(source: Source, values: Mapping[str, object]) -> Source:
    """The source with short timeouts. A call holds one of the service's ten threads, and an edit one of the API's."""
    if source.files:
        raise Refusal(
            Code.INVALID_VARIABLE,
            "rackwire_ironic_files cannot tell what a call means",
            "Use rackwire_ironic_cloud or rackwire_ironic_url.",
        )
    seconds = min(source.timeout, _MOST_SECONDS) if Variables(values).is_set("ironic_timeout") else _USUAL_SECONDS
    # Once more, because a busy API resets connections.
    return replace(source, timeout=seconds, retries=min(source.retries, 1))


def cable_of(port: Record) -> Link | None:
    """The port's cable as the conductor sees it. The conductor also calls for the unmanaged ports that we skip."""
    connection = {**port["local_link_connection"], "network_type": None}
    return link_of({"local_link_connection": connection, "is_smartnic": False})


def is_cabled_to(port: Record, call: Call) -> bool:
    link = cable_of(port)
    return bool(link and link.switch_id in call.switches and ANY_FAMILY.may_be_same(link.port_id, call.port_name))


def ports_for(call: Call, ports: list[Record]) -> list[Record]:
    """The Ironic ports that a call may be about. There are several where a stale link claims the same interface."""
    if call.port_uuid:
        return [port for port in ports if port["uuid"] == call.port_uuid]
    return [port for port in ports if is_cabled_to(port, call)]


def read_subject(api: Api, records: Records) -> Subject:
    """Add to one node's records its power state and the time of its last move, which only a call needs."""
    if not records["nodes"]:
        raise Refusal(Code.IRONIC_CHANGED, "a node was deleted from Ironic while it was read", "Try again.")
    path, fields = f"nodes/{records['nodes'][0]['uuid']}", {"fields": "power_state,provision_updated_at"}
    facts = api.get(path, fields, tolerate=()) or {}
    return Subject(records, facts.get("power_state") == "power off", facts.get("provision_updated_at") or "")


class Lookup:
    """Lists every port, since a reset names no node, but reads nodes only as they are asked for."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.ports = list(api.each("ports"))
        self._portgroups = list(api.each("portgroups"))
        self._subjects: dict[str, Subject] = {}

    def subject(self, uuid: str) -> Subject:
        if uuid not in self._subjects:
            node = self._api.find("nodes", uuid)
            records = {
                "nodes": [node] if node else [],
                "ports": [port for port in self.ports if port["node_uuid"] == uuid],
                "portgroups": [group for group in self._portgroups if group["node_uuid"] == uuid],
            }
            self._subjects[uuid] = read_subject(self._api, records)
        return self._subjects[uuid]

    @cached_property
    def fleet(self) -> Fleet:
        """Every node. Only a change that may give out a tenant's VLAN needs them, to know whose that is."""
        return build_fleet(
            {"nodes": list(self._api.each("nodes")), "ports": self.ports, "portgroups": self._portgroups}
        )

    def lacks(self, call: Call) -> Problem | None:
        if not call.port_uuid or ports_for(call, self.ports):
            return None
        message = f"{self._api.session.name} has no port {call.port_uuid}"
        return error(
            Code.UNKNOWN_IRONIC_PORT, None, message, "Check that the inventory names the Ironic that makes the calls."
        )

    def port(self, call: Call) -> Record | None:
        """The Ironic port that the call is about, or None if Ironic knows nothing of that switch port."""
        ports = ports_for(call, self.ports)
        # The conductor holds the node that it calls for.
        return max(ports, key=lambda port: bool(self.subject(port["node_uuid"]).record["reservation"]), default=None)
