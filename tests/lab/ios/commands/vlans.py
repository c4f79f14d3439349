"""The VLAN database and VTP.

Sources: "Extended-Range VLAN Configuration Guidelines" for the Catalyst 3750-E and the IE 2000 (under VTP 1 and 2,
VLANs above 1005 need transparent mode; each routed port that is not shut holds a VLAN from 1006 up, which then cannot
be created). Public transcripts give the words of the VTP commands, of the refusals by a version 3 server that is not
the primary and of a VLAN in internal use, and show that an extended VLAN fails only when VLAN mode is left.
`show vlan internal usage` follows genieparser's capture.
Unverified: the other messages; that a hang-up applies the changes of VLAN mode; the name limits; that a list with one
bad VLAN creates none; that a Catalyst 9000 holds internal VLANs as older switches do.
"""

from tests.lab.cli import lists
from tests.lab.cli.errors import Invalid, Refused
from tests.lab.ios.grammar import command
from tests.lab.ios.state import RESERVED_VLANS, default_vlan


def _read_only(session):
    """Why VTP lets nobody change VLANs here, if it does not."""
    config = session.config
    if config.vtp_mode == "client":
        return "VTP VLAN configuration not allowed when device is in CLIENT mode."
    if config.vtp_mode == "server" and config.vtp_version == 3 and not session.switch.quirks.vtp_primary:
        return "VTP VLAN configuration not allowed when device is not the primary server for vlan database."
    return None


def _check_writable(session):
    if reason := _read_only(session):
        raise Refused(reason)


def _obstacle(session, numbers):
    """Why those VLANs cannot be added, if they cannot."""
    config = session.config
    new = [number for number in numbers if number not in config.vlans]
    if not config.vlans_in_text and config.vtp_version < 3 and any(number > 1005 for number in new):
        return "Extended VLAN(s) not allowed in current VTP mode.\n%Failed to commit extended VLAN(s) changes."
    internal = session.switch.internal_vlans() if any(number > 1005 for number in new) else {}
    if internal.keys() & new or len(config.vlans) + len(new) > session.model.most_vlans:
        return "VLAN(s) not available in Port Manager."
    return None


def create_for_port(session, number, role):
    config = session.config
    if number not in config.vlans and not _read_only(session) and not _obstacle(session, [number]):
        config.vlans[number] = default_vlan(number)
        session.say(f"% {role} VLAN does not exist. Creating vlan {number}")


@command("config", "vlan <vlans>")
def enter_vlans(session, numbers):
    _check_writable(session)
    edits = {number: {} for number in numbers}

    def apply():
        if obstacle := _obstacle(session, numbers):
            session.say(f"% Failed to create VLANs {','.join(lists.vlan_ranges(numbers))}\n{obstacle}")
            return
        vlans = session.config.vlans
        for number, changes in edits.items():
            vlans[number] = vlans.get(number, default_vlan(number))._replace(**changes)

    session.enter("config-vlan", edits, apply)


@command("config", "no vlan <vlans>")
def delete_vlans(session, numbers):
    _check_writable(session)
    if fixed := numbers & {1, *RESERVED_VLANS}:
        raise Refused(f"%Default VLAN {min(fixed)} may not be deleted.")
    for number in numbers:
        session.config.vlans.pop(number, None)


@command("config-vlan", "name <line>", "no name [<line>]")
def name_vlan(session, name=""):
    if len(session.target) > 1:
        raise Refused("%Can't modify the name of multiple VLANs at once.")
    (number,) = session.target
    if number == 1 or number in RESERVED_VLANS:
        raise Refused(f"%Default VLAN {number} may not have its name changed.")
    if len(name) > 128:
        raise Invalid
    if len(name) > 32 and session.config.vtp_version < 3 and session.config.vtp_mode != "off":
        raise Refused(
            "%You must disable VTPv1 and VTPv2 or switch to VTPv3 before configuring a VLAN name longer than 32 "
            "characters"
        )
    session.target[number]["name"] = default_vlan(number).name if session.negated else name


@command("config-vlan", "state {active|suspend}", "no state [<word>]")
def vlan_state(session, state="active"):
    for changes in session.target.values():
        changes["suspended"] = state == "suspend" and not session.negated


@command("config-vlan", "[no] shutdown")
def shut_vlan(session):
    for changes in session.target.values():
        changes["shutdown"] = not session.negated


@command("config-vlan", "[no] private-vlan {primary|isolated|community}")
def private_vlan(session, kind):
    if not session.config.vlans_in_text and session.config.vtp_version < 3:
        raise Refused("%Private VLANs can only be configured when VTP is in transparent/off mode.")
    for changes in session.target.values():
        changes["private"] = None if session.negated else kind


@command("config-vlan", "[no] remote-span")
def remote_span(session):
    for changes in session.target.values():
        changes["remote_span"] = not session.negated


@command("config", "vtp mode {server|client|transparent|off}", "no vtp mode")
def vtp_mode(session, mode="server"):
    config = session.config
    if mode == config.vtp_mode:
        return f"Device mode already VTP {mode.capitalize()} for VLANS."
    if mode in ("server", "client") and config.vtp_version < 3 and max(config.vlans) > 1005:
        raise Refused(f"Device mode cannot be VTP {mode.capitalize()} for VLANS because extended VLAN(s) exist")
    config.vtp_mode = mode
    return f"Setting device to VTP {mode.capitalize()} mode for VLANS."


@command("config", "vtp domain <word>")
def vtp_domain(session, name):
    old, session.config.vtp_domain = session.config.vtp_domain, name
    return f"Changing VTP domain name from {old or 'NULL'} to {name}"


@command("config", "vtp version <1-3>")
def vtp_version(session, number):
    session.config.vtp_version = number


@command("user exec", "show vlan internal usage")
def show_internal_usage(session):
    rows = [f"{vlan:<4} {name}" for vlan, name in sorted(session.switch.internal_vlans().items())]
    return "\n".join(["", "VLAN Usage", f"---- {'-' * 20}", *rows, ""])
