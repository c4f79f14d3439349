"""The part of SONiC in `check_switches`."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from ...switch.checkup import Checkup, Probe, Rights
from ...switch.config import SwitchConfig
from ...switch.errors import Rejected, Unreadable
from ...switch.transport import Shell
from ..sieves import json_keeping, masked, system_description, text_keeping
from . import lldp
from .driver import IS_MCLAG_RUNNING, SAVED_FILE, VERSION_FILE
from .frr import KNOWN_LINES, SHOW
from .gateways import RELAY
from .host import AS_ROOT, Host
from .ports import FIELDS_WITHOUT_SECRETS, MODELLED
from .rows import is_enabled
from .snapshot import CONFIG_TABLES, read_tables, take_snapshot
from .status import ACTIVITY, VNIS

_RELEASE = r"^build_version: *'?([\w.+~-]+)"
_READ_FIELDS = (
    *(*MODELLED, *FIELDS_WITHOUT_SECRETS, "tagging_mode", "vlanid", "vlan", "vni", "vrf", "vrf_name", "vnet_name"),
    *("secondary", "if_type", "dhcp_servers", "dhcpv4_servers", "dhcpv6_servers", "ipv6_use_link_local_only", "ports"),
    *("mac", "hwsku", "has_sonic_dhcpv4_relay", "state", "source_ip", "peer_ip", "peer_link", "dst_port"),
    *("source_vtep", "src_ip", "dst_ip", "oper_status", "port", "system_mac", "runner.aggregator.selected"),
)
_END = r"(?=\r?$)"  # ssh gives the command a terminal, which ends lines so
_FRR_LINES = KNOWN_LINES.replace("(", "(?:").replace("$", _END)
_FIELD = f"({'|'.join(_READ_FIELDS)})@?"


def _sift_saved(text: str) -> str:
    """A key may be a secret too, as an SNMP community is, so the tables that we do not read are left out."""
    try:
        tables = {name: rows for name, rows in json.loads(text).items() if name in CONFIG_TABLES}
    except (ValueError, AttributeError, RecursionError):
        return masked(text)
    return json_keeping(f".*/{_FIELD}")(json.dumps(tables))


class SonicCheckup(Checkup):
    sieves: ClassVar = {
        "sonic-db-cli .*": json_keeping(
            rf"/native/Ethernet\d+|/native/PortChannel\d+|/6/RACKWIRE.*/Vlan\d+|.*/{_FIELD}"
        ),
        f"cat {SAVED_FILE}": _sift_saved,
        f"cat {VERSION_FILE}": text_keeping(r"^build_version: *'?[\w.+~-]+'?"),
        "lldp.*": json_keeping(r".*/id/(type|value)|.*/capability/(type|enabled)", {".*/descr": system_description}),
        "vtysh -c 'show running-config'": text_keeping(rf"^ *(?:{_FRR_LINES})"),
        "vtysh .* json'": json_keeping("/(vni|state)"),
        "systemctl .*": text_keeping(rf"^(?:in)?active{_END}"),
    }

    def __init__(self, shell: Shell) -> None:
        self._host = Host(shell)

    def product(self) -> str:
        answer = self._host.run("cat", VERSION_FILE)
        if not (release := re.search(_RELEASE, answer, re.MULTILINE)):
            raise Unreadable(f"`cat {VERSION_FILE}`", answer)
        model = take_snapshot(self._host).config.get("DEVICE_METADATA|localhost", {}).get("hwsku")
        return ", ".join(filter(None, (model, f"release {release[1]}")))

    def rights(self) -> Rights:
        try:
            self._host.run(*AS_ROOT, "true")
        except Rejected:
            return Rights("no sudo without a password", "Allow that, or set ansible_become and its password.")
        return Rights("sudo")

    def way_back(self, minutes: int) -> str:
        return "no timer: a run that fails undoes its own writes, and if it is cut off the next finishes"

    def saving(self) -> str:
        return "by `config save`"

    def lacks_for_gateways(self, config: SwitchConfig) -> Iterator[str]:
        if not is_enabled(take_snapshot(self._host).config, RELAY):
            yield f"`config feature state {RELAY} enabled`, for DHCP relay"

    def probes(self, config: SwitchConfig) -> Iterator[Probe]:
        """FRR is asked on a leaf, or for a routed port that might be taken. A change sleeps while the daemons work."""
        host = self._host
        yield Probe(partial(host.output_or_reason, *SHOW))
        yield Probe(partial(host.output_or_reason, *VNIS))
        yield Probe(partial(host.output_or_reason, *IS_MCLAG_RUNNING))
        yield Probe(partial(host.output_or_reason, "cat", SAVED_FILE))
        yield Probe(partial(host.output_or_reason, *lldp.NEIGHBOURS))
        yield Probe(partial(host.output_or_reason, *lldp.OWN_CHASSIS))
        yield Probe(partial(read_tables, host, ACTIVITY), is_needed=True)
        yield Probe(partial(host.sleep, 0.1), is_needed=True)
