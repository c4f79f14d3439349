"""Layer 2 settings of ports and port-channels.

The `nonegotiate` refusal, the portfast warnings, and that `no switchport` forgets the layer 2 settings are from public
records of real switches. A port's own native tagging is in Cisco's YANG models for 17.9, where it is on by default,
and in genielibs' recording of a Catalyst 9000. The Catalyst 3750 Command Reference has no such keyword.
Unverified: the other messages; the portfast keywords of each release; that a voice VLAN turns portfast on (ios-15);
that a member cannot change layer alone.
"""

from functools import wraps

from tests.lab.cli import lists
from tests.lab.cli.errors import Invalid, Refused
from tests.lab.ios import names
from tests.lab.ios.commands.interfaces import each, setting
from tests.lab.ios.commands.vlans import create_for_port
from tests.lab.ios.models import CLASSIC, XE
from tests.lab.ios.state import IP_FIELDS, RESERVED_VLANS, SWITCHPORT_FIELDS, defaults

_PORTFAST_WARNING = (
    "%Warning: portfast should only be enabled on ports connected to a single\n"
    " host. Connecting hubs, concentrators, switches, bridges, etc... to this\n"
    " interface  when portfast is enabled, can cause temporary bridging loops.\n"
    " Use with CAUTION\n"
)


def each_switchport(handler):
    @each("port", "channel", propagates=True)
    @wraps(handler)
    def checked(session, port, *args):
        if port.routed:
            raise Refused(f"Command rejected: {names.short(port.name)} not a switching port.")
        return handler(session, port, *args)

    return checked


def _negotiation_conflict(port):
    return Refused(
        "Command rejected: Conflict between 'nonegotiate' and 'dynamic' status on this interface: "
        + names.short(port.name)
    )


def _check_ethernet(vlan):
    if vlan in RESERVED_VLANS:
        raise Refused(f"Command rejected: VLAN {vlan} is not an Ethernet VLAN.")


@setting("[no] switchport")
@each("port", "channel", propagates=True)
def layer(session, port):
    if port.routed == session.negated:
        return None
    if port.channel and port.channel not in session.target:
        raise Refused("Command rejected: Not a convertible port.")
    if session.negated:
        kept = tuple(pair for pair in port.kept if not pair[0].startswith(("switchport", "spanning-tree")))
        return {"routed": True, "kept": kept, **defaults((*SWITCHPORT_FIELDS, "portfast"))}
    return {"routed": False, **defaults(IP_FIELDS)}


@setting("switchport mode {access|trunk|dot1q-tunnel|dynamic auto|dynamic desirable}")
@setting("no switchport mode [access|trunk|dynamic]")
@each_switchport
def mode(session, port, *words):
    wanted = " ".join(words) or "dynamic auto"
    if wanted.startswith("dynamic") and port.nonegotiate:
        raise _negotiation_conflict(port)
    if wanted == "trunk" and session.model.has_isl and port.encapsulation == "negotiate":
        raise Refused(
            'Command rejected: An interface whose trunk encapsulation is "Auto" can not be configured to "trunk" mode.'
        )
    return {"mode": wanted}


@setting("switchport trunk encapsulation {dot1q|isl|negotiate}", model=CLASSIC)
@setting("no switchport trunk encapsulation [dot1q|isl|negotiate]", model=CLASSIC)
@each_switchport
def encapsulation(session, port, kind="negotiate"):
    if not session.model.has_isl:
        raise Invalid(2)
    if kind == "negotiate" and port.mode == "trunk":
        raise Refused('Command rejected: A port which is configured to "trunk" mode can not negotiate encapsulation.')
    return {"encapsulation": kind}


@setting("[no] switchport nonegotiate")
@each_switchport
def nonegotiate(session, port):
    if not session.negated and port.mode.startswith("dynamic"):
        raise _negotiation_conflict(port)
    return {"nonegotiate": not session.negated}


@setting("switchport access vlan <1-4094>", "no switchport access vlan [<1-4094>]")
@each_switchport
def access_vlan(session, port, vlan=1):
    vlan = 1 if session.negated else vlan
    _check_ethernet(vlan)
    create_for_port(session, vlan, "Access")
    return {"access_vlan": vlan}


@setting("switchport trunk native vlan <1-4094>", "no switchport trunk native vlan [<1-4094>]")
@each_switchport
def native_vlan(session, port, vlan=1):
    return {"native_vlan": 1 if session.negated else vlan}


@setting("[no] switchport trunk native vlan tag", model=XE)
@each_switchport
def native_tagging(session, port):
    return {"tags_native": not session.negated}


@setting("switchport voice vlan {<1-4094>|dot1p|none|untagged}", "no switchport voice vlan [<word>]")
@each_switchport
def voice_vlan(session, port, vlan=None):
    if session.negated:
        return {"voice_vlan": None}
    if isinstance(vlan, int):
        _check_ethernet(vlan)
        create_for_port(session, vlan, "Voice")
    return {"voice_vlan": vlan, "portfast": port.portfast or (None if session.model.xe else "edge")}


@setting("switchport trunk allowed vlan {<vlans>|all|none|add <vlans>|remove <vlans>|except <vlans>}")
@setting("no switchport trunk allowed vlan [<vlans>]")
@each_switchport
def allowed_vlans(session, port, action="all", vlans=None):
    match "all" if session.negated else action:
        case "all":
            allowed = lists.ALL_VLANS
        case "none":
            allowed = frozenset()
        case "add":
            allowed = port.allowed | vlans
        case "remove":
            allowed = port.allowed - vlans
        case "except":
            allowed = lists.ALL_VLANS - vlans
        case _:
            allowed = action
    return {"allowed": allowed}


@setting("[no] spanning-tree portfast [{trunk|disable}]", model=XE)
@setting("[no] spanning-tree portfast [{edge|edge trunk|trunk|network|disable}]", model=CLASSIC)
@each("port", "channel")
def portfast(session, port, *words):
    if {"edge", "network"} & set(words) and not session.model.says_edge:
        raise Invalid(2)
    if session.negated:
        return {"portfast": None}
    kind = words[-1] if words else "edge"
    if kind in ("edge", "trunk"):
        session.say(_PORTFAST_WARNING)
    if kind == "edge":
        session.say(
            f"%Portfast has been configured on {port.name} but will only\n"
            " have effect when the interface is in a non-trunking mode."
        )
    return {"portfast": kind}
