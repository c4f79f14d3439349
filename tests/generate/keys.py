"""The reference's page of the keys in Ironic's `extra`, and in the variables that hold mappings."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base import key_table

from .markdown import code, linking_variables, page, table

_MAPPINGS = {
    "A port's settings": (
        "In a port's `extra.switchport`, or a portgroup's `extra.portchannel` or `extra.lag`. "
        "See [tenant settings](docs/switches.md#tenant-settings).",
        key_table.SWITCHPORT | key_table.ONLY_OF_PORTCHANNEL | key_table.ONLY_OF_PORT,
    ),
    "A network": ("An item of `rackwire_networks`. See [routed networks](docs/networks.md).", key_table.NETWORK),
    "A subnet": ("An item of a network's `subnets`.", key_table.SUBNET),
    "A profile": ("An item of `rackwire_profiles`. See [profiles](docs/networks.md#profiles).", key_table.PROFILE),
    "A link": ("An item of a profile's `links`.", key_table.LINK),
    "A subport": ("An item of a link's `subports`.", key_table.SUBPORT),
    "A tenant": ("A value of `rackwire_tenants`. See [tenants](docs/tenants.md).", key_table.TENANT),
    "A VRF": ("A tenant's `vrf`.", key_table.VRF),
}


def text():
    return page("Keys", "plugins/plugin_utils/base/key_table.py", *map(linking_variables, _blocks()))


def _blocks():
    for heading, (introduction, keys) in _MAPPINGS.items():
        yield from (f"## {heading}", introduction)
        yield table(("Key", "Meaning"), ((code(key), meaning) for key, meaning in keys.items()))
    yield "## An operation"
    yield (
        "An item of `rackwire_operations`. See [single operations](docs/operations.md). Name a switch by its chassis "
        "ID or its inventory name. `node` is the name in the ports' markers, or a UUID if Ironic is reachable. "
        "A description may have 63 letters, digits, spaces and `._~:/@+=,()-`."
    )
    rows = ((code(name), code(*each.keys), each.meaning) for name, each in key_table.OPERATIONS.items())
    yield table(("`operation`", "Other keys", "Does"), rows)
