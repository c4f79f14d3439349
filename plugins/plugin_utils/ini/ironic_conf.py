"""Phase networks from an ironic.conf, so that they are written in one place."""

from collections.abc import Mapping
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_path
from ..base.problems import Refusal, about
from ..base.values import is_blank
from ..base.variables import PREFIX
from ..model.phase import NETWORK_KEYS
from ..model.switchport import parse_phase_network
from .sections import Section, read_sections, section

# The specification's name for it, and upstream's.
_SECTIONS = ("networking", "ironic_networking")


def networking_options(sections: dict[str, Section]) -> Section:
    old, new = ({key: value for key, value in section(sections, name).items() if value} for name in _SECTIONS)
    for key in NETWORK_KEYS.values():
        with about(key):
            if len({parse_phase_network(options[key]) for options in (old, new) if key in options}) > 1:
                raise Refusal(Code.INVALID_FILE, "[networking] and [ironic_networking] differ", "Keep one of them.")
    return old | new


def read_ironic_conf(path: Path) -> Section:
    with about(str(path)):
        sections = read_sections(path, repeats=True)
        if not {name.lower() for name in sections} & set(_SECTIONS):
            raise Refusal(
                Code.INVALID_FILE,
                "it has no [ironic_networking] or [networking] section",
                "Check that it is the conductor's.",
            )
        return networking_options(sections)


def network_variables(options: Section) -> dict[str, str]:
    return {PREFIX + key: options[key] for key in NETWORK_KEYS.values() if key in options}


def with_conf_networks(values: Mapping[str, object]) -> dict[str, object]:
    """Add the phase networks that the inventory lacks, from the file that `rackwire_ironic_conf` names."""
    if is_blank(path := values.get("rackwire_ironic_conf")):
        return dict(values)
    with about("rackwire_ironic_conf"):
        networks = network_variables(read_ironic_conf(parse_path(path)))
    return {**values, **{name: network for name, network in networks.items() if is_blank(values.get(name))}}
