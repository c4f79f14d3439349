"""Reads `rackwire_*` variables, and keeps every refusal so that all are reported together."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TypeVar

from .codes import Code
from .problems import Invalid, Problem, about, collecting, error, warning
from .values import is_blank

PREFIX = "rackwire_"
_SUFFIXES = """
    fabric switch_group output_dir report_file capture_dir fill_links
    ironic_cloud ironic_url ironic_files ironic_ca_cert ironic_shards ironic_timeout ironic_retries ironic_extra_keys
    idle_network inspection_network provisioning_network cleaning_network rescuing_network servicing_network
    switch_id switch_pairs segment uplinks idle_ports portchannel_range manage_vlans
    allowed_vlans denied_vlans tenant_vlans shared_vlans allowed_ports denied_ports portchannels_allowed
    nodes phase operations adopt allow_loss max_resets approved_plan lock_dir lock_timeout revert_minutes
    networks networks_file subnets profiles fixed_addresses reserved_addresses readdress_nodes placeholders
    manage_gateways gateway_addresses
    node_group node_serial node_provider node_confirm_timeout allow_restart
    ironic_conf calls
    journal_dir ticket undo changes ports since until port_lines portchannel_lines
    driver ovs_bridge network_instance link_aggregate_prefix port_id_re_sub disabled_properties
    link_aggregate_range running_persists
"""
NAMES = frozenset(PREFIX + suffix for suffix in _SUFFIXES.split())
# Without one of these, a run may do more than it was meant to.
_GUARD_SUFFIXES = """
    allowed_vlans denied_vlans tenant_vlans allowed_ports denied_ports portchannels_allowed portchannel_range uplinks
    nodes phase adopt max_resets approved_plan ironic_shards switch_id manage_vlans
"""
_GUARDS = frozenset(PREFIX + suffix for suffix in _GUARD_SUFFIXES.split())
# A blank extra variable unsets these: it withdraws a consent, picks another source of Ironic's data, or turns an output
# off. Any other gives way to the value beneath it, so a new variable is safe without being listed.
_UNSET_SUFFIXES = """
    adopt allow_loss allow_restart readdress_nodes operations undo fill_links
    ironic_cloud ironic_url ironic_files output_dir report_file capture_dir
"""
_GIVING_WAY = NAMES - {PREFIX + suffix for suffix in _UNSET_SUFFIXES.split()}
# An empty one of these allows nothing, which is stricter than whatever is beneath it.
_ALLOW_LISTS = frozenset(PREFIX + suffix for suffix in ("allowed_vlans", "tenant_vlans", "allowed_ports"))

_T = TypeVar("_T")
_Default = TypeVar("_Default")


class Variables:
    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values
        self.problems: list[Problem] = []

    def get(
        self, name: str, parse: Callable[[object], _T], default: _Default, *, blank_counts: bool = False
    ) -> _T | _Default:
        """Parse one variable, or return its default.

        A survey sends an empty string for a question left open, so that means unset, unless `blank_counts`.
        """
        value = self._values.get(PREFIX + name)
        if value is not None and (blank_counts or not is_blank(value)):
            with collecting(self.problems), about(PREFIX + name, Code.INVALID_VARIABLE):
                return parse(value)
        return default

    def is_set(self, name: str) -> bool:
        return not is_blank(self._values.get(PREFIX + name))

    def check(self) -> None:
        if self.problems:
            raise Invalid(self.problems)


def left_open(extra_names: Iterable[str], value_of: Callable[[str], object]) -> dict[str, object]:
    """The extra variables that must not hide the inventory's or the play's, each with its value if those have none.

    They come from an unset shell variable or a survey's open question. "$A,$B" leaves a bare comma.
    """
    found: dict[str, object] = {}
    for name in _GIVING_WAY.intersection(extra_names):
        value = value_of(name)
        if value is None:
            # To give it at all asks for approval, and null is what a query for missing digests yields.
            found[name] = "" if name == f"{PREFIX}approved_plan" else None
        elif isinstance(value, str) and not value.replace(",", "").strip() and name not in _ALLOW_LISTS:
            found[name] = value
    return found


def misspelt(names: Iterable[str]) -> list[tuple[str, Problem]]:
    """Each name that is nearly one of ours, as the name that was meant and a problem. Others are the user's own.

    For a guard that is an error, since the run would otherwise go on without the guard.
    """
    found = []
    for name in sorted(names):
        if meant := _meant_by(name):
            # Such as rackwire_uplinks_of_spines, which people define in order to build ours from it.
            is_users_own = name.startswith(f"{meant}_")
            kind = error if meant in _GUARDS and not is_users_own else warning
            message = f"{name} is not a variable of this collection"
            found.append((meant, kind(Code.MISSPELT_VARIABLE, None, message, f"Did you mean {meant}?")))
    return found


@cache
def _meant_by(name: str) -> str | None:
    word = name.lower()
    if name in NAMES or name.startswith("_"):
        return None
    if word.startswith(PREFIX):
        close = difflib.get_close_matches(word.removeprefix(PREFIX), _SUFFIXES.split(), n=1, cutoff=0.8)
        return PREFIX + close[0] if close else None
    # The slip may be in the prefix itself.
    close = [] if f"_{PREFIX}" in word else difflib.get_close_matches(word, NAMES, n=1, cutoff=0.9)
    return close[0] if close else None
