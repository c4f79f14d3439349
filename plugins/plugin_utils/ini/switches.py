"""Switch files, in the specification's form and in upstream's, to each switch's inventory variables."""

import difflib
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_path
from ..base.problems import Invalid, Problem, Refusal, about, collecting, quoted
from ..base.values import as_bool, as_int, as_list, required
from ..base.variables import PREFIX, Variables
from ..drivers.families import FAMILIES
from ..model.mac import id_ranges, parse_switch_ids
from ..model.portsets import parse_ports
from ..model.vlans import parse_vlans
from ..switch.driver import Family
from ..switch.transport import TransportKind
from .ironic_conf import networking_options
from .sections import Section, read_sections, section

HostVariables = dict[str, object]

_POLICY = ("allowed_vlans", "denied_vlans", "allowed_ports", "denied_ports", "portchannels_allowed")
# Upstream's keys, by the specification's names.
_SPELLINGS = {"device_type": "driver", "address": "host", "mac_address": "switch_id", "key_file": "key_filename"}
_NEVER_INHERITED = ("host", "switch_id")
_DRIVERS = f"Use {', or '.join(f'{family.ini_drivers[0]} for {family.name}' for family in FAMILIES)}."


def read_switches(paths: Iterable[Path], options: Section, warn: Callable[[str], None]) -> dict[str, HostVariables]:
    """Read each switch's variables, or raise Invalid. The policy in ironic.conf's `options` is the default.

    A switch whose driver we lack is left out, since Ironic may serve it by another, and `warn` is told.
    """
    switches: dict[str, HostVariables] = {}
    names: list[str] = []
    problems: list[Problem] = []
    for path in paths:
        with collecting(problems), about(str(path), Code.INVALID_FILE):
            sections = read_sections(path)
            shared = _policy_of(options | networking_options(sections)) | _inherited(section(sections, "default"))
            for name, keys in _switch_sections(sections):
                subject, keys = f"{path}: switch {quoted(name)}", shared | _spelt(keys)
                with collecting(problems), about(subject, Code.INVALID_FILE):
                    if family := _family(keys):
                        _check_name(name, names)
                        switches[name] = _variables(name, family, keys, path.parent)
                    else:
                        warn(f"{subject} is left out: the driver {quoted(keys['driver'])} is not supported. {_DRIVERS}")
                    names.append(name)
    if problems:
        raise Invalid(problems)
    return switches


def _switch_sections(sections: dict[str, Section]) -> list[tuple[str, Section]]:
    found = []
    enabled = section(sections, "default").get("enabled_devices")
    for name, keys in sections.items():
        if upstream := re.fullmatch(r"(?i)switch *: *(.*)", name):
            found.append((upstream[1], keys))
        elif enabled is None and name.lower() != "default" and _spelt(keys).keys() & {"driver", "host", "switch_id"}:
            found.append((name, keys))
    for name in dict.fromkeys(map(str, as_list(enabled))):
        if keys := section(sections, name):
            found.append((name, keys))
        elif name not in dict(found):
            raise Refusal(
                Code.INVALID_FILE,
                f"enabled_devices lists {quoted(name)}, which has no section",
                "Add it, or mend the name.",
            )
    if not found:
        raise Refusal(
            Code.INVALID_FILE,
            "it has no switch",
            "Add a [switch:NAME] section, or list [NAME] sections in enabled_devices.",
        )
    return found


def _check_name(name: str, earlier: Iterable[str]) -> None:
    # The driver passes it to --limit, where other characters make a pattern.
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise Refusal(Code.INVALID_FILE, "that cannot name an inventory host", "Use letters, digits, dots and dashes.")
    if name.lower() in map(str.lower, earlier):
        raise Refusal(Code.INVALID_FILE, "it is defined twice", "Keep one section for it.")


def _policy_of(keys: Section) -> Section:
    return {key: value for key, value in keys.items() if key in _POLICY}


def _inherited(defaults: Section) -> Section:
    return {key: value for key, value in _spelt(defaults).items() if key not in _NEVER_INHERITED}


def _spelt(keys: Section) -> Section:
    return {_SPELLINGS.get(key, key): value for key, value in keys.items()}


def _variables(name: str, family: Family, keys: Section, directory: Path) -> HostVariables:
    variables: HostVariables = {
        "ansible_host": keys.get("host") or name,
        **family.selection,
        "ansible_connection": family.transport.value[0],
    }
    readers: dict[str, tuple[str, Callable[[str], object]]] = {
        "switch_id": ("rackwire_switch_id", _switch_ids),
        "port": ("ansible_port", lambda value: as_int(value, 1, 65535, "a TCP port")),
        "username": ("ansible_user", str),
        "password": ("ansible_password", str),
        "key_filename": ("ansible_private_key_file", lambda value: str(directory / parse_path(value))),
        "hostkey_verify": ("ansible_host_key_checking", as_bool),
    }
    for key, (variable, read) in readers.items():
        if keys.get(key):
            with about(key):
                variables[variable] = read(keys[key])
    variables |= {PREFIX + option: keys[option] for option in family.options if keys.get(option)}
    variables |= family.ini_variables(keys)
    # Checked here too, so that a mistake is reported with its file and section.
    with_options = Variables(variables)
    family = family.with_options(family, with_options)
    for problem in with_options.problems:
        raise Refusal(problem.code, problem.message.removeprefix(PREFIX), problem.hint)
    if keys.get("enable_secret") and family.transport is TransportKind.TERMINAL:
        secret = keys["enable_secret"]
        variables |= {"ansible_become": True, "ansible_become_method": "enable", "ansible_become_password": secret}
    return variables | _policy(keys, family)


def _switch_ids(value: str) -> list[str]:
    """The IDs in their canonical spelling, and in the order in which they are written."""
    return [text for item in as_list(value) for text in id_ranges(parse_switch_ids(item))]


def _family(keys: Section) -> Family | None:
    name = _plain(str(required(keys, "driver", f"Add driver or device_type. {_DRIVERS}")))
    device = re.search(r"name\s*:\s*(\w+)", keys.get("device_params", "").lower())
    by_device = (each for each in FAMILIES if device and device[1] in each.ini_devices.get(name, ()))
    by_driver = (each for each in FAMILIES if name in map(_plain, each.ini_drivers))
    return next(by_device, None) or next(by_driver, None)


def _plain(driver: str) -> str:
    """Netmiko's names are written with or without the `netmiko_` that networking-generic-switch puts before them."""
    return driver.lower().replace("-", "_").removeprefix("netmiko_").removesuffix("_ssh")


def _policy(keys: Section, family: Family) -> HostVariables:
    """The policy variables. They are checked here too, so that a mistake is reported with its file and section."""
    parsers: dict[str, Callable[[object], object]] = {
        "vlans": parse_vlans,
        "ports": partial(parse_ports, naming=family.naming),
        "allowed": as_bool,
    }
    variables: HostVariables = {}
    for key, value in keys.items():
        if key in _POLICY:
            # An empty allow list allows nothing; the others mean nothing when empty.
            if value or key.startswith("allowed"):
                with about(key):
                    parsers[key.rpartition("_")[2]](value)
            variables[PREFIX + key] = value
        elif close := difflib.get_close_matches(key, _POLICY, n=1, cutoff=0.85):
            raise Refusal(
                Code.INVALID_FILE,
                f"unknown key {quoted(key)}, which would leave a policy unset",
                f"Did you mean {close[0]}?",
            )
    return variables
