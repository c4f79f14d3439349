"""A second opinion: the switch as the vendors' own resource modules read it."""

import json

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.vlans import parse_vlans

RESOURCES = ("l2_interfaces", "lag_interfaces")


def gathering_play(model):
    prefix = "cisco.ios.ios_" if model.is_ios else "junipernetworks.junos.junos_"
    tasks = [{prefix + resource: {"state": "gathered"}, "register": resource} for resource in RESOURCES]
    document = "{{ [l2_interfaces.gathered | default([]), lag_interfaces.gathered | default([])] | to_json }}"
    save = {"ansible.builtin.debug": {"msg": f"gathered={document}"}}
    variables = {"ansible_buffer_read_timeout": 0}
    return {"hosts": "switches", "gather_facts": False, "vars": variables, "tasks": [*tasks, save]}


def gathered(run):
    """Each interface's untagged VLAN, all its VLANs, and its port-channel."""
    text = json.JSONDecoder().raw_decode(run.output[run.output.index('"gathered=') :])[0]
    switching, channels = json.loads(text.removeprefix("gathered="))
    parents = {
        member.get("member"): channel["name"] for channel in channels or [] for member in channel.get("members", [])
    }
    ports = {port["name"]: _vlans(port) for port in switching or []}
    return {name: (*ports.get(parents.get(name, name), ()), parents.get(name)) for name in {*ports, *parents}}


def _vlans(port):
    # An IOS 15 port that was once a trunk keeps its encapsulation in access mode.
    if port.get("mode") != "access" and (trunk := port.get("trunk")):
        return int(trunk.get("native_vlan") or 0) or None, set(parse_vlans(trunk.get("allowed_vlans")))
    vlan = int(port.get("access", {}).get("vlan", 1))
    return vlan, {vlan}
