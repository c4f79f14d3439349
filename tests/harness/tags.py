"""Trunks that translate, and what their tags really lead to."""

from contextlib import contextmanager

from tests.harness.fleet import IDLE, PROVISIONING
from tests.promise import wire

NATIVE = 100
# Every tag and VLAN that these tests use.
NUMBERS = (IDLE, PROVISIONING, 30, 31, 32, NATIVE, 200, 311, 312, 313)


def translating(tags, *plain, native=NATIVE):
    """`tags` has each tag with its VLAN."""
    translation = {str(tag): vlan for tag, vlan in tags.items()}
    return {"mode": "trunk", "native_vlan": native, "allowed_vlans": list(plain), "vlan_translation": translation}


def given(settings):
    """The tags that the settings give a server, each with its VLAN. None is for untagged frames."""
    tags = {vlan: vlan for vlan in settings.get("allowed_vlans", ())}
    tags |= {int(tag): vlan for tag, vlan in settings.get("vlan_translation", {}).items()}
    return tags if settings["native_vlan"] == "none" else {**tags, None: settings["native_vlan"]}


def ways_in(model, switch, port, tags=NUMBERS):
    return wire.ways_in(model, switch, port, tags)


def assert_gives(model, switch, port, settings, tags=NUMBERS):
    assert ways_in(model, switch, port, tags) == given(settings)
    assert wire.ways_out(switch, port, given(settings).values()) == given(settings)


@contextmanager
def watching_tags(model, switch, *ports):
    """Yields a list that gets each port's `ways_in` after every change."""
    seen = []

    def look(_):
        seen.extend(ways_in(model, switch, port) for port in ports)

    switch.watchers.append(look)
    yield seen
    switch.watchers.remove(look)


def strays(seen, *settings):
    return wire.strays(seen, *map(given, settings))


def interrupted(seen, before, after):
    return wire.interrupted(seen, given(before), given(after))
