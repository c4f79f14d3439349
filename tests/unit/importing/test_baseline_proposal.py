import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.baseline import baseline_lines
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.cables import Cable
from ansible_collections.rackwire.fabric.plugins.plugin_utils.importing.reading import Reading, SeenInterface
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.states import State


def cables(host, *ports, channel_lines=None):
    """Servers on ports with these lines, each in a port-channel of its own if that has lines."""
    interfaces = {}
    for number, lines in enumerate(ports):
        channel = f"c{number}" if channel_lines else None
        interfaces[f"p{number}"] = SeenInterface(State(channel=channel), lines=tuple(lines))
        interfaces[f"c{number}"] = SeenInterface(State(), lines=tuple(channel_lines or ()))
    return [Cable(None, host, f"p{number}", Reading(interfaces, None)) for number in range(len(ports))]


def test_switches_with_the_same_result_share_a_proposal():
    found = cables("tor-1", "b", "ab", "abc") + cables("tor-2", "ab", "ab") + cables("tor-3", "", "", channel_lines="d")
    assert list(baseline_lines(found)) == [
        "# A baseline for tor-1, tor-2",
        "rackwire_port_lines:",
        '  - "a"  # missing on 1 of 5 ports',
        '  - "b"  # missing on 0 of 5 ports',
        "# A baseline for tor-3",
        "rackwire_portchannel_lines:",
        '  - "d"  # missing on 0 of 2 port-channels',
    ]


def test_half_is_not_most_and_one_port_shares_nothing():
    assert not list(baseline_lines(cables("tor-1", "a", "a", "", "") + cables("tor-2", "a")))


def test_any_line_can_be_pasted():
    lines = ['say "no": #1', "{{ 1 }}"]
    text = "\n".join(baseline_lines(cables("tor-1", lines, lines)))
    assert '!unsafe "{{' in text and yaml.load(text, yaml.BaseLoader) == {"rackwire_port_lines": lines}
