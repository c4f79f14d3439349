"""From any starting configuration and any intent."""

import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

from tests.harness.fleet import CLEANING, IDLE, PROVISIONING, access, trunk
from tests.harness.rack import Rack
from tests.harness.watching import watching_vlans

PORTS = range(1, 9)
VLANS = [IDLE, 50, 51, 100, 101, 200]
STATES = {"active": None, "available": IDLE, "deploying": PROVISIONING, "clean wait": CLEANING, "enroll": 0, "error": 0}

vlan_lists = st.lists(st.sampled_from(VLANS), min_size=2, max_size=4, unique=True)
switchports = st.builds(
    lambda vlans, kind, mtu: (access(vlans[0]), trunk(*vlans), trunk("none", *vlans))[kind] | mtu,
    vlan_lists,
    st.integers(0, 2),
    st.sampled_from([{}, {}, {}, {"mtu": 9000}]),
)
starting_ports = st.lists(
    st.tuples(
        st.sampled_from(["blank"] * 4 + ["access", "trunk", "all", "routed", "shut", "described", "latent", "channel"]),
        vlan_lists,
    ),
    min_size=len(PORTS),
    max_size=len(PORTS),
)
wishes = st.tuples(
    st.sampled_from(["active"] * 4 + list(STATES)),
    st.none() | switchports | switchports,
    st.sampled_from([None, None, "lacp", "static"]),
)
rounds = st.fixed_dictionaries(
    {
        "cabling": st.permutations(PORTS) | st.just(list(PORTS)),
        "nodes": st.lists(st.none() | wishes | wishes, min_size=3, max_size=3),
        "adopt": st.booleans(),
        "denied_vlans": st.sampled_from([None, None, 101]),
        "max_resets": st.sampled_from([99, 99, 99, 1]),
    }
)
# Random rounds are seldom refused, and which ones are drawn shifts with any edit to the test.
TOO_MANY_RESETS = {
    "cabling": list(PORTS),
    "nodes": [("active", access(100), None)],
    "adopt": True,
    "denied_vlans": None,
    "max_resets": 1,
}


def starting_config(model, ports):
    config = model.spanning_tree() + model.vlans(*VLANS, PROVISIONING, CLEANING)
    bundled = set()
    for number, (kind, vlans) in zip(PORTS, ports, strict=True):
        name = model.port(number)
        if number in bundled:
            continue
        if kind == "channel":
            bundled = {number, number + 1}
            config += model.lacp_channel(number, [model.port(n) for n in sorted(bundled)], *vlans)
        config += {
            "access": model.access_port(name, vlans[0]),
            "trunk": model.trunk_port(name, *vlans),
            "all": model.trunk_port(name, None, *(() if model.can("trunk_of_all_vlans") else VLANS)),
            "routed": model.routed_port(name) if model.can("layer_3_ports") else "",
            "shut": model.shut(name),
            "described": model.described(name, "do not touch"),
            "latent": model.dormant_setting(name, vlans[0]),
        }.get(kind, "")
    return config


def enrol(rack, step):
    """Each node keeps its UUIDs from round to round, wherever it is cabled. Gives what each port should then be."""
    rack.ironic.__init__()
    wanted = {}
    for index, wish in enumerate(step["nodes"]):
        state, switchport, aggregation = wish or ("active", None, None)
        node = rack.ironic.node(f"node-{index}", state)
        names = [rack.model.port(number) for number in step["cabling"][2 * index : 2 * index + 2]]
        is_bond = bool(switchport and aggregation)
        rack.ironic.bond(node, names, switchport | {"aggregation_mode": aggregation} if is_bond else None)
        for port in rack.ironic.ports_of(node):
            port["extra"] = {"switchport": switchport} if switchport and not is_bond else {}
        if not wish:
            rack.ironic.delete(node)
        elif STATES[state]:
            wanted |= dict.fromkeys(names, (node["name"], STATES[state], set(), False))
        elif state == "active" and switchport:
            tagged = set(switchport.get("allowed_vlans", ()))
            untagged = None if switchport["native_vlan"] == "none" else switchport["native_vlan"]
            wanted |= dict.fromkeys(names, (node["name"], untagged, tagged, is_bond))
    return wanted


@pytest.mark.slow
def test_one_apply_converges_or_refuses_and_touches_nothing_else(model):
    outcomes = set()

    @seed(model.name)  # so that no two models spend their time on the same examples
    @settings(max_examples=60)
    @example([("access", [50, 51])] * len(PORTS), [TOO_MANY_RESETS])
    @given(starting_ports, st.lists(rounds, min_size=2, max_size=3))
    def check(ports, steps):
        rack = Rack(model, starting_config(model, ports))
        for step in steps:
            wanted = enrol(rack, step)
            variables = {name: step[name] for name in ("adopt", "denied_vlans", "max_resets")}
            before, text = rack.switch.ports(), model.comparable(rack.switch.running_config())
            planned = rack.apply(check=True, **variables)
            with watching_vlans(rack.switch) as strays:
                result = rack.apply(**variables)
            after = rack.switch.ports()
            outcomes.add(result.outcome)

            assert result.outcome in ("applied", "unchanged", "refused"), result.problems
            assert result.commands == planned.commands and not strays
            assert result.changed == (model.comparable(rack.switch.running_config()) != text)
            assert not rack.apply(**variables).changed

            stopped = {problem.node for problem in result.problems if problem.severity == "error"}
            for name, (node, untagged, tagged, is_bond) in wanted.items():
                if result.outcome != "refused" and node not in stopped:
                    port = after[name]
                    assert (port.untagged, port.tagged, bool(port.channel)) == (untagged, tagged, is_bond)
            # A node with an error keeps its ports, unless its deployment has ended.
            ended = {each["name"] for each in rack.ironic["nodes"] if each["provision_state"] != "active"}
            for name, port in before.items():
                was_ours = "[rackwire:" in port.description
                if was_ours and port.description.split()[0] in ended and name in after and after[name].vlans == {IDLE}:
                    continue
                if name in after and (not was_ours or port.description.split()[0] in stopped):
                    claimed = name in wanted and wanted[name][0] not in stopped
                    adopted = any(after[each].channel == name for each in wanted)
                    assert after[name] == port or (
                        (claimed or adopted) and (not was_ours or "idle" in port.description)
                    )

    check()
    assert outcomes == {"applied", "unchanged", "refused"}
