"""What the switch does to frames, by what its daemons have made. Only descriptions come from CONFIG_DB.

Unverified, and read in the way that does most harm:

- A port that Linux's bridge has lost passes nothing, though the chip may still switch it.
- A port that is both routed and in a VLAN, or has a subinterface, counts as routed, and is still in its VLANs.
- A member in fallback is the first that has a link.
"""

from dataclasses import replace
from functools import lru_cache
from ipaddress import ip_interface

from tests.lab.sonic import mclag, rows
from tests.lab.sonic.blank import MANAGEMENT_PORT
from tests.lab.sonic.managers import tagging_mode
from tests.lab.switch import GatewayView, PortView, RoutedPortView
from tests.lab.translation import PLAIN, TUNNEL

_port_view = lru_cache(maxsize=1 << 12)(PortView)  # most ports are as they were, and as on other switches


def has_carrier(switch, name):
    """Of a port."""
    return switch.swss.network.links[name].is_up and name not in switch.links_down


def bundled(switch, channel):
    """The members that carry its frames."""
    network = switch.swss.network
    link = network.links[channel]
    if not link.is_up or channel in switch.links_down or channel in mclag.dropped_halves(switch):
        return []
    linked = [name for name in network.enslaved_to(channel) if has_carrier(switch, name)]
    answering = [name for name in linked if name not in switch.silent_partners]
    if not answering and link.team.fallback:
        return sorted(linked, key=rows.natural)[:1]
    return answering if len(answering) >= link.team.min_links else []


def is_running(switch, name):
    return bool(bundled(switch, name)) if switch.swss.network.links[name].team else has_carrier(switch, name)


def ports(switch):
    network = switch.swss.network
    routed = {rows.parent_of(name) if "." in name else name for name in network.interfaces}
    mirrored = {row.get("dst_port") for row in network.mirrors.values()}
    views = {name: _own_view(switch, name, name in routed, name in mirrored) for name in network.links}
    for channel in network.teams():
        is_shared = switch.domain and channel in switch.domain.channels
        views[channel] = whole = replace(
            views[channel], lacp=True, pair_id=rows.number_in(channel) if is_shared else None
        )
        carrying = bundled(switch, channel)
        for name in network.enslaved_to(channel):
            own = views[name]
            views[name] = replace(
                whole,
                description=own.description,
                enabled=own.enabled and whole.enabled,
                routed=own.routed or whole.routed,
                overhears=own.overhears,
                channel=channel,
                suspended=whole.enabled and has_carrier(switch, name) and name not in carrying,
            )
    return views | {MANAGEMENT_PORT: _port_view(routed=True)}


def _own_view(switch, name, is_routed, is_mirrored):
    network = switch.swss.network
    link, members = network.links[name], network.members.get(name, {})
    untagged = link.pvid if link.pvid in members else None
    # Such a VLAN's frames still leave the port, but the server's do not get into it.
    one_way = {vlan for vlan, row in members.items() if tagging_mode(row) != "tagged"} - {untagged}
    tunnels = link.fields.get("tpid", "0x8100").lower() != "0x8100"
    return _port_view(
        description=switch.config.get(f"{'PORTCHANNEL' if link.team else 'PORT'}|{name}", {}).get("description", ""),
        enabled=link.is_up,
        routed=is_routed,
        untagged=untagged,
        tagged=frozenset(members.keys() - {untagged}),
        mtu=link.mtu,
        blocked=frozenset(one_way | (members.keys() - link.bridged)),
        retags=tunnels,
        rewriting=TUNNEL if tunnels else PLAIN,
        overhears=is_mirrored,
    )


@lru_cache(maxsize=1 << 12)
def _canonical(prefix):
    return str(ip_interface(prefix))


def _addresses(interface):
    prefixes = interface.addresses
    return tuple(
        map(_canonical, sorted(prefixes, key=lambda each: (":" in each, prefixes[each].get("secondary") == "true")))
    )


def gateways(switch):
    """Without the interfaces that only carry an L3 VNI."""
    network, found = switch.swss.network, {}
    of_vrfs = {vlan for vlan, vni in network.maps.values() if vni in network.vrfs.values()}
    for vlan, link in network.vlans.items():
        interface = network.interfaces.get(name := f"Vlan{vlan}")
        if interface and (interface.addresses or vlan not in of_vrfs):
            newer = switch.relay.newer_row(name)
            source = network.interfaces.get(newer.get("source_interface"))
            found[vlan] = GatewayView(
                description=switch.config.get(f"VLAN|{name}", {}).get("description", ""),
                enabled=link.is_up,
                addresses=_addresses(interface),
                relay=switch.relay.servers(name),
                mtu=link.mtu,
                vrf=interface.vrf or None,
                relay_vrf=newer.get("server_vrf", interface.vrf or None) if newer else None,
                relay_source=next((each.partition("/")[0] for each in _addresses(source)), None) if source else None,
            )
    return found


def routed_ports(switch):
    views = switch.ports()
    return {
        name: RoutedPortView(view.description, view.enabled, _addresses(interface), interface.vrf or None, view.mtu)
        for name, interface in switch.swss.network.interfaces.items()
        if (view := views.get(name)) and not view.channel
    }
