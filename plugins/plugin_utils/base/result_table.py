"""The keys and values of what a run leaves for programs to read. Tests hold each table to the code that writes it.

A run needs none of this. `make generate` writes docs/reference/results.md from it, so links start at the repository's
root.
"""

OUTCOMES = {
    "unchanged": "As intended, as it was already.",
    "applied": "As intended.",
    "planned": "Untouched, in check mode.",
    "refused": "Untouched: a guard stopped the run, or held every change back.",
    "failed": "Untouched: it could not be read or locked.",
    "restored": "As it was, by a read-back. A port that someone else shut meanwhile stays shut.",
    "reverting": "Out of reach, and will be as it was when its timer runs out.",
    "unconfirmed": "As intended or as it was: the change read back correctly, but the save was refused or not "
    "acknowledged.",
    "partial": "Possibly neither. Nothing was saved to a startup configuration.",
}
NODE_PHASES = {
    "unchanged": "Was not touched.",
    "planned": "Would be changed, in check mode.",
    "confirmed": "Has the new configuration.",
    "refused": "Was not changed: a restart or a loss was not allowed.",
    "failed": "Was not changed: something was missing.",
    "restored": "Has its previous configuration again.",
    "broken": "Could not restore everything, or its process was killed. See [what to do](docs/nodes.md#after-broken).",
    "lost": "Stayed out of reach for five minutes beyond the timeout.",
    "skipped": "Was in a batch after one that failed.",
}

STATE = {
    "description": "With its marker.",
    "enabled": "False if it is shut.",
    "mode": "`access` or `trunk`, or null if it has no VLANs of its own. A member has `channel` in place of VLANs and "
    "an MTU.",
    "untagged": "Its untagged VLAN.",
    "tagged": 'Its other VLANs, as `"200,300-310"`.',
    "mtu": "The IP MTU.",
    "channel": "Of a member: its port-channel.",
    "members": "Of a port-channel: their names.",
    "aggregation": "Of a port-channel: `lacp` or `static`.",
    "pair_id": "Of an MLAG or a vPC: its ID.",
    "segment": "Of an ESI-LAG: its segment ID, system ID and key.",
    "translation": 'Of a trunk that translates: each tag before its VLAN, as `"30:311,31:312"`.',
    "parked": "Of a trunk that does not carry its native VLAN: that ID, or 0 for EOS's `native vlan tag`.",
    "routing": "Of a rail: `addresses` and `vrf`.",
    "routers": "Of a gateway: its addresses.",
    "overlay": "Of a VNI or a VRF: `vlan` or `vrf`, `vni`, and any `targets` that the switch does not pick itself.",
}
JOURNAL_LINE = {
    "version": "1.",
    "id": "The run's 12 hex digits.",
    "time": "When the attempt ended, or if it was interrupted, when it began.",
    "fabric": "Its name.",
    "switch": "Its inventory name.",
    "by": "The `user`, and an `awx_job`'s number or an `ironic_call`'s methods, or null.",
    "ticket": "`rackwire_ticket`, or null.",
    "undoes": "The ID of the change that it takes back, or null.",
    "outcome": "[The switch's](#a-switchs-outcome), or `interrupted`.",
    "interfaces": "Each one's `name`, `node`, `reason`, [state](#a-state) `before` and planned state `after`, null "
    "where it does not exist. On SONiC also its own or its members' `aliases`.",
}

REPORT = {
    "version": "1.",
    "fabric": "Its name.",
    "time": "The run's end.",
    "mode": "`verify`, `check` or `apply`.",
    "partial": "Whether `--limit`, `rackwire_nodes` or shards left something out.",
    "errors": "How many there are.",
    "warnings": "How many there are.",
    "problems": "[The records](docs/reference/problems.md), errors first.",
    "addresses": "Each node's, by its name.",
    "subnets": "Each one's `network`, `tenant`, `name`, `cidr`, `segment`, `vlan`, `pool_size`, which may exceed 64 "
    "bits, and `pool_used` within its tenant. A stretched one comes once, with `vlan_by_segment`, no `segment`, and a "
    "`vlan` only if all agree.",
    "held_back": "Each `node` (null for ports that are no node's), with its `tenant`, `switches`, `problems`, and the "
    "values of `rackwire_allow_loss` that it waits for, as `allow_loss`.",
    "tenants": "Each one's `name`, `nodes`, `vlans` (as text), `vnis` and `switches`.",
    "vnis": "Each `vni`, with its `vlan` or `vrf`, `route_targets` (none if automatic), `tenants` and `switches`.",
    "switches": "[Each one](#a-switch-in-the-report), in order of name.",
}
REPORTED_SWITCH = {
    "name": "Its inventory name.",
    "outcome": "[How it was left](#a-switchs-outcome).",
    "plan": "Its digest, or null.",
    "drift": "Whether something is left to change or save. Null if it could not be compared.",
    "changes": "What was planned: each `interface` (null for VLANs, VNIs and other global settings), `node`, `reason`, "
    "a `summary` for people, and the [states](#a-state) `before` and `after`, or null. They have every key, "
    "but `translation`, `parked`, `routing` and `overlay` only where those apply.",
    "ports": "Each physical port as it was read, before any change. Empty if the switch was not read. A port has its "
    "`name`, `node`, `channel`, `enabled`, `untagged`, `tagged` and any `translation`, and a member has its "
    "port-channel's VLANs. Its `use` is a phase, `uplink`, `manual`, `held` (quarantined), `left alone`, `foreign` or "
    "`free`, and it may be [`unmanaged`](docs/glossary.md). `link` and a member's `bundled` are null, except from "
    "`verify`.",
}

RENDERED_PORT = {
    "node": "Its name.",
    "phase": "Its node's. On a fixed port it is null if the node is left alone.",
    "mode": "`access`, `trunk`, `disabled`, or `routed` for a rail.",
    "native_vlan": '1 for the switch\'s default VLAN, `"none"` for a trunk without one, and null if it is disabled or '
    "routed.",
    "allowed_vlans": "A trunk's, sorted, with the native VLAN. Empty for an access port.",
    "mtu": "The IP MTU that is asked for, or null.",
    "vlan_translation": "Only where it translates.",
    "class": "Only on a port that has one.",
    "addresses": "Only on a rail: the switch's, with prefix lengths.",
    "vrf": "Only on a rail: its VRF, or null.",
    "portchannel": "Only on a port: its portgroup's UUID, or null.",
    "aggregation_mode": "Only on a port-channel: `lacp` or `static`.",
    "members": "Only on a port-channel: their `port_id`s.",
    "multihomed": "Only on a port-channel: whether it spans a pair.",
}
