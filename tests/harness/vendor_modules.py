"""A second opinion: the switch as the vendors' own resource modules read it."""

import json

RESOURCES = ("l2_interfaces", "lag_interfaces")


def gathering_play(model, host):
    prefix = model.resource_module_prefix
    tasks = [{prefix + resource: {"state": "gathered"}, "register": resource} for resource in RESOURCES]
    document = "{{ [l2_interfaces.gathered | default([]), lag_interfaces.gathered | default([])] | to_json }}"
    save = {"ansible.builtin.debug": {"msg": f"gathered {host}={document}"}}
    variables = {"ansible_buffer_read_timeout": 0}
    return {"hosts": host, "gather_facts": False, "vars": variables, "tasks": [*tasks, save]}


def gathered(model, run, host):
    """Each interface's untagged VLAN, all its VLANs, and its port-channel."""
    text = json.JSONDecoder().raw_decode(run.output[run.output.index(f'"gathered {host}=') :])[0]
    switching, channels = json.loads(text.partition("=")[2])
    parents = {
        member.get("member"): channel["name"] for channel in channels or [] for member in channel.get("members", [])
    }
    ports = {port["name"]: model.gathered_vlans(port) for port in switching or []}
    return {name: (*ports.get(parents.get(name, name), ()), parents.get(name)) for name in {*ports, *parents}}
