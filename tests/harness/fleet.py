"""Ironic's records, made in memory."""

from itertools import count
from uuid import UUID

SWITCH_ID, OTHER_SWITCH_ID = "00:1b:54:aa:00:01", "2c:6b:f5:bb:00:02"
IDLE, PROVISIONING, CLEANING, SERVICING, INSPECTION, RESCUING = range(9, 15)
SETTINGS = {
    "rackwire_fabric": "prod",
    "rackwire_idle_network": f"access/native_vlan={IDLE}",
    "rackwire_provisioning_network": f"access/native_vlan={PROVISIONING}",
    "rackwire_cleaning_network": f"access/native_vlan={CLEANING}",
    "rackwire_servicing_network": f"access/native_vlan={SERVICING}",
    "rackwire_inspection_network": f"access/native_vlan={INSPECTION}",
    "rackwire_rescuing_network": f"access/native_vlan={RESCUING}",
}


def access(vlan, **more):
    return {"mode": "access", "native_vlan": vlan, **more}


def trunk(native, *tagged, **more):
    return {"mode": "trunk", "native_vlan": native, "allowed_vlans": list(tagged), **more}


def lacp(switchport):
    return {**switchport, "aggregation_mode": "lacp"}


class Records(dict):
    """As the API lists them. Each method returns the new record, which a test may then change in place."""

    def __init__(self, first_number=1):
        super().__init__(nodes=[], ports=[], portgroups=[])
        self._numbers = count(first_number)

    def _add(self, kind, **fields):
        number = next(self._numbers)
        record = {"uuid": str(UUID(int=number << 96 | number)), **fields}
        if kind != "nodes":
            record.setdefault("address", f"52:54:00:{number.to_bytes(3).hex(':')}")
        self[kind].append(record)
        return record

    def node(self, name, state="active", **fields):
        defaults = {"maintenance": False, "driver_info": {}, "extra": {}}
        return self._add("nodes", name=name, provision_state=state, **defaults | fields)

    def port(self, node, port_id, switchport=None, switch_id=SWITCH_ID, **fields):
        link = {"switch_id": switch_id, "port_id": port_id}
        defaults = {"local_link_connection": link, "extra": {"switchport": switchport} if switchport else {}}
        return self._add("ports", node_uuid=node["uuid"], **defaults | fields)

    def bond(self, node, port_ids, portchannel=None, **fields):
        """A port ID may be a (switch ID, port ID) pair."""
        defaults = {"name": f"{node['name']}-bond0", "mode": "802.3ad", "standalone_ports_supported": True}
        defaults["extra"] = {"portchannel": portchannel} if portchannel else {}
        group = self._add("portgroups", node_uuid=node["uuid"], **defaults | fields)
        for each in port_ids:
            switch_id, port_id = each if isinstance(each, tuple) else (SWITCH_ID, each)
            self.port(node, port_id, switch_id=switch_id, portgroup_uuid=group["uuid"])
        return group

    def server(self, name, port_id, switchport=None, state="active", **fields):
        """A node with one port."""
        node = self.node(name, state, **fields)
        self.port(node, port_id, switchport)
        return node

    def ports_of(self, node):
        return [port for port in self["ports"] if port["node_uuid"] == node["uuid"]]

    def delete(self, node):
        for records in self.values():
            records[:] = [record for record in records if node["uuid"] not in (record["uuid"], record.get("node_uuid"))]
