"""What os-net-config's nmstate provider needs around it, so that NetworkManager changes no more than we report."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from . import network_manager, providers
from .carry_over import unsaved_in_other_tables, with_dns, with_saved
from .devices import Config, Devices, entries_by_name
from .kernel import read_links
from .network_manager import Profile
from .plan import Plan
from .providers import Handover, Provider
from .resolver import dns_in_use, set_name_servers, uses_local_cache
from .steering import steering_of
from .system import NodeError, read, run

# A profile's file need not be named after its device, and may be an ifcfg file or live only until the next boot.
_PATTERNS = (
    Path("/etc/NetworkManager/system-connections/*"),
    Path("/run/NetworkManager/system-connections/*"),
    Path("/etc/sysconfig/network-scripts/ifcfg-*"),
    Path("/etc/sysconfig/network-scripts/route*-*"),
    Path("/etc/sysconfig/network-scripts/rule*-*"),
    Path("/etc/NetworkManager/dispatcher.d/nmstate-*"),
)
_GLOBAL_DNS = Path("/var/lib/NetworkManager/NetworkManager-intern.conf")
_HIGHEST_PRIORITY = 999
# The provider drops any other in silence.
_BOND_OPTION_NAMES = """
    ad_actor_sys_prio ad_actor_system ad_select ad_user_port_key all_slaves_active arp_all_targets arp_interval
    arp_ip_target arp_validate downdelay fail_over_mac lacp_rate lp_interval miimon min_links mode num_grat_arp
    num_unsol_na packets_per_slave primary primary_reselect resend_igmp tlb_dynamic_lb updelay use_carrier
    xmit_hash_policy
"""
BOND_OPTIONS = frozenset(_BOND_OPTION_NAMES.split())


class Nmstate(Provider):
    name = "nmstate"
    service = "NetworkManager.service"
    patterns = _PATTERNS
    why_restart = "With nmstate, any change may restart every interface in the file. "

    def __init__(self) -> None:
        self._found: list[Profile] = []  # before the change

    def files(self, devices: Iterable[str]) -> list[Path]:
        return [_GLOBAL_DNS]

    def fingerprint(self, devices: Iterable[str]) -> str:
        """Ask for the state, and not the files, which NetworkManager rewrites by itself."""
        return hashlib.sha256(read(providers.CONFIG) or b"").hexdigest()

    def with_slaac(self, config: Config, devices: Iterable[str]) -> Config:
        """Set `use_dhcpv6`, the only key for which the provider leaves autoconfiguration on.

        NetworkManager then follows the router's advertisements, and asks DHCPv6 only if they say so.
        """
        config = deepcopy(config)
        entries = entries_by_name(config)
        for name in devices:
            entries[name]["use_dhcpv6"] = True
        return config

    def hand_over(self, config: Config, plan: Plan) -> Handover:
        """Count every running device as restarted: nmstate may remake a bond and its VLANs for one new route."""
        _check_bond_options(plan.desired)
        plan = replace(plan, restart=tuple(name for name in plan.desired if name not in plan.start))
        self._found = network_manager.read_profiles()
        saved = {server for profile in self._found if profile.active_on for server in profile.dns_servers}
        learnt = {name: set(servers) - saved for name, servers in network_manager.dns_by_device().items()}
        config, losses = with_dns(config, plan, dns_in_use(), learnt)
        config, lost = with_saved(config, plan, self._found)
        losses += [line for name, each in lost.items() for line in each.lines(name)]
        losses += [f"route {route}" for route in unsaved_in_other_tables(plan, self._found)]
        return Handover(_without_former_rules(config, plan), plan, losses)

    def activate(self, plan: Plan) -> None:
        self._tool(providers.CONFIG)
        # Otherwise another profile that fits the device, such as cloud-init's, may win it at the next boot.
        for profile in network_manager.read_profiles():
            if profile.active_on in plan.desired and profile.priority != _HIGHEST_PRIORITY:
                priority = ("connection.autoconnect-priority", str(_HIGHEST_PRIORITY))
                run("nmcli", "connection", "modify", profile.uuid, *priority)
        # cloud-init often tells NetworkManager to leave the resolver's file alone.
        if not uses_local_cache():
            set_name_servers(plan)

    def up(self, device: str) -> None:
        active, link = network_manager.active_profiles(), read_links().get(device)
        # A member brings its bond up with it, and to do that again would drop the members.
        if device in active.values() and link and link.up:
            return
        # By its profile, since a bond or a VLAN that is down does not exist.
        before = [each.uuid for each in self._found if each.active_on == device and each.uuid in active]
        run("nmcli", "connection", "up", *(before[:1] or ["ifname", device]))

    def down(self, device: str) -> None:
        with suppress(NodeError):
            run("nmcli", "device", "disconnect", device)

    def forget(self, device: str) -> None:
        ours = {each.uuid for each in self._found if device in (each.interface, each.active_on)}
        for uuid in ours.intersection(network_manager.active_profiles()):
            run("nmcli", "connection", "delete", uuid)

    def reload(self) -> None:
        run("nmcli", "connection", "reload")
        run("nmcli", "general", "reload", "conf")


def _without_former_rules(config: Config, plan: Plan) -> Config:
    """The provider leaves a rule that has a priority in its profile, from where the next boot would bring it back."""
    old, new = ({each for own in steering_of(side).values() for each in own} for side in (plan.previous, plan.desired))
    config = deepcopy(config)
    for entry in config["network_config"][:1]:
        for rule in sorted({each.rule for each in old} - {each.rule for each in new}):
            entry.setdefault("rules", []).append({"rule": f"del {rule}"})
    return config


def _check_bond_options(devices: Devices) -> None:
    for name, device in devices.items():
        options = {word.partition("=")[0] for word in str(device.settings.get("bonding_options", "")).split()}
        if unknown := sorted(options - BOND_OPTIONS):
            raise NodeError(
                f"the nmstate provider cannot give {name} the option {', '.join(unknown)}",
                "Take it out of the portgroup's properties, or use the ifcfg provider.",
            )
