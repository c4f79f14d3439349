"""lldpd's JSON, whose shape changes with what it holds. Sources: the two captures, and lldpmgrd of sonic-buildimage.

lldpmgrd gives each port its alias as its ID. It reads neither the table LLDP nor LLDP_PORT.
"""

import json

from tests.lab.sonic import rows, views
from tests.lab.sonic.blank import MANAGEMENT_PORT
from tests.lab.sonic.calls import Result, failure
from tests.lab.switch import mac_address


def _one_or_list(items):
    return items[0] if len(items) == 1 else items


def _identifier(text, otherwise):
    try:
        return {"type": "mac", "value": mac_address(text)}
    except ValueError:
        return {"type": otherwise, "value": text}


def _chassis(chassis_id, name, description, capabilities):
    """One that has a name is an object below that name."""
    chassis = {"id": _identifier(chassis_id, "local")} | ({"descr": description} if description else {})
    if capabilities:
        chassis["capability"] = _one_or_list([{"type": each.title(), "enabled": True} for each in sorted(capabilities)])
    return {name: chassis} if name else chassis


def _neighbours(switch):
    found, links = [], switch.swss.network.links
    for name in sorted(switch.neighbours, key=rows.natural):
        if name == MANAGEMENT_PORT or (name in links and views.has_carrier(switch, name)):
            far = switch.neighbours[name]
            chassis = _chassis(far.chassis_id, far.system_name, far.system_description, far.capabilities)
            port = {"id": _identifier(far.port_id, "ifname"), "ttl": "120"}
            entry = {"via": "LLDP", "rid": str(len(found) + 1), "age": "0 day, 00:05:00"}
            found.append({name: entry | {"chassis": chassis, "port": port}})
    return {"lldp": {"interface": _one_or_list(found)} if found else {}}


def lldp_client(call):
    switch = call.switch
    if not switch.runs("lldp"):
        return failure("Error response from daemon: Container lldp is not running")
    match call.words:
        case ["lldpctl", "-f", "json"] | ["lldpcli", "-f", "json", "show", "neighbors", "details"]:
            reply = switch.lldp_capture or _neighbours(switch)
        case ["lldpcli", "-f", "json", "show", "chassis"]:
            chassis = _chassis(
                switch.chassis_id, switch.hostname, "SONiC Software Version: SONiC", {"bridge", "router"}
            )
            reply = {"local-chassis": {"chassis": chassis}}
        case _:
            return failure(f"{call.words[0]}: the lab does not know these arguments")
    return Result(0, json.dumps(reply, indent=2, ensure_ascii=False) + "\n")
