"""A snapshot in the planner's terms."""

import shlex
from collections.abc import Iterator

from ...base.codes import Code
from ...model.vlans import DEFAULT_VLAN
from ...switch.config import PairSetup, SwitchConfig
from ...switch.errors import SwitchError
from ...switch.traps import carrying_vni_of
from .gateways import read_gateways
from .overlay import SonicOverlay, prefixes_of
from .ports import NO_DEFAULT_VLAN, read_interfaces
from .rows import DEFAULT_MTU, Rows, is_enabled, owner_of, rows_in, table_of, vlan_of

MCLAG_DAEMON = "iccpd"
_ENTERPRISE_TABLES = ("POLICY_TABLE", "HARDWARE")
_ENTERPRISE_FIELDS = {
    "PORT": ("tagged_vlans@", "access_vlan"),
    "DEVICE_METADATA": ("intf_naming_mode",),
}


class NotCommunity(SwitchError):
    code = Code.UNSUPPORTED_FAMILY
    hint = "rackwire_driver sonic is for community SONiC on a switch with one chip. Take this one out of the inventory."


class ListsMembers(NotCommunity):
    def __init__(self, key: str) -> None:
        super().__init__(f"{key} has `members`: it runs Enterprise SONiC, or has that from community SONiC 201911")
        self.hint = (
            "Enterprise SONiC and 201911 are not supported. On a later community release, check that each member has "
            f"its row in VLAN_MEMBER. Then run `sonic-db-cli CONFIG_DB HDEL {shlex.quote(key)} members@`, "
            "likewise for each such VLAN, and `config save -y`."
        )


def require_community(config: Rows, version: str) -> None:
    """Enterprise SONiC keeps a port's VLANs in several places, so a change of ours would make them disagree."""
    if sign := "its version" if "enterprise" in version.lower() else next(_signs_of_enterprise(config), None):
        raise NotCommunity(f"it runs Enterprise SONiC, as {sign} shows, and that is not supported")
    if listing := [name for name, row in rows_in(config, "VLAN") if "members@" in row]:
        raise ListsMembers(f"VLAN|{listing[0]}")
    if not any(rows_in(config, "PORT")):
        raise NotCommunity("its CONFIG_DB has no ports, as on a switch with several chips")


def _signs_of_enterprise(config: Rows) -> Iterator[str]:
    for key, row in config.items():
        table = table_of(key)
        yield from [f"its table {table}"] if table in _ENTERPRISE_TABLES else ()
        yield from (f"`{name.rstrip('@')}` in {table}" for name in _ENTERPRISE_FIELDS.get(table, ()) if name in row)


def read_config(overlay: SonicOverlay, *, runs_mclag: bool) -> SwitchConfig:
    """VLAN 1 is listed so that nothing tries to create it."""
    snapshot, config, vrfs = overlay.snapshot, overlay.snapshot.config, overlay.vrfs
    rows = {vlan: row for name, row in rows_in(config, "VLAN") if (vlan := vlan_of(name))}
    of_vrfs = {each.vlan: carrying_vni_of(name) for name, each in vrfs.items() if each.vlan}
    vnis = overlay.vnis()
    relaying = (vlan_of(owner_of(key)) for key in config if table_of(key) in ("DHCP_RELAY", "DHCPV4_RELAY"))
    return SwitchConfig(
        read_interfaces(snapshot, overlay.frr),
        {DEFAULT_VLAN: ""} | {vlan: row.get("alias", "") for vlan, row in rows.items()},
        read_gateways(snapshot, of_vrfs),
        vnis=vnis,
        vrfs=vrfs,
        prefixes={
            owner_of(key): prefixes_of(config, key)
            for key, row in config.items()
            if table_of(key).endswith("INTERFACE") and key.count("|") == 1 and not row.get("vrf_name")
        },
        vlans_with_vni=frozenset(vnis) if any(rows_in(config, "VXLAN_TUNNEL")) else None,
        pair_setup=_pair_setup(config, runs_mclag=runs_mclag),
        vlan_traps={**of_vrfs, DEFAULT_VLAN: NO_DEFAULT_VLAN},
        routed_mtu=DEFAULT_MTU,
        lasting_vlans=frozenset({*of_vrfs, *filter(None, relaying)}),
        aliases={row["alias"]: name for name, row in rows_in(config, "PORT") if row.get("alias")},
        picks_targets=True,
    )


def _pair_setup(config: Rows, *, runs_mclag: bool) -> PairSetup:
    domain, row = next(rows_in(config, "MCLAG_DOMAIN"), ("", {}))
    needs = {
        "`config mclag add`": domain and row.get("source_ip") and row.get("peer_ip"),
        "a peer link in its MCLAG domain": not domain or row.get("peer_link"),
        f"a running `{MCLAG_DAEMON}`, the daemon of MCLAG, which default builds leave out": (
            runs_mclag if domain else is_enabled(config, MCLAG_DAEMON)
        ),
    }
    return PairSetup(domain, tuple(what for what, found in needs.items() if not found))
