"""Creating, selecting and deleting interfaces, and the settings that every kind has.

Sources: public reports from 15.2 (deleting a port-channel shuts its members; deleting an absent one is invalid input);
"Troubleshoot MTU on Catalyst 9000 Series Switches" (from 17.1.1, ports and port-channels have an MTU of their own);
Catalyst 3560 Software Configuration Guide, "Configuring the System MTU" (its ports have none).
Unverified: that ios-xe deletes as 15.2 does; that a long description is cut without a word; that `shutdown`, `mtu` and
`default interface` on a port-channel reach its members; that an SVI starts shut on ios-xe alone; that an SVI takes
`mtu`, on either model; that a member refuses an `mtu` of its own; the MTU messages.
"""

from functools import wraps
from itertools import product

from tests.lab.cli.errors import Invalid, Refused
from tests.lab.ios import names
from tests.lab.ios.grammar import command, unsupported
from tests.lab.ios.state import SWITCHPORT_FIELDS, Interface, defaults

MODES = "config-if config-if-range"

unsupported(MODES, "arp carrier-delay dampening delay hold-queue keepalive mab macro mdix service")


def setting(*patterns, model=None):
    """Register a command for interface mode and ranges; stack it above `each`."""
    return command(MODES, *patterns, model=model)


def each(*kinds, propagates=False):
    """Run `handler(session, interface, *args)` on each selected interface, and apply the changes that it returns.

    A command that propagates is repeated on the members of a port-channel, as if typed there.
    """

    def decorate(handler):
        def apply(session, interface, args):
            if changes := handler(session, interface, *args):
                session.config.change(interface.name, **changes)

        @wraps(handler)
        def run(session, *args):
            for name in session.target:
                interface = session.config.interfaces.get(name)
                if interface is None or (kinds and interface.kind not in kinds):
                    raise Invalid(0)
                try:
                    apply(session, interface, args)
                    if propagates and interface.kind == "channel":
                        for member in session.config.members(name):
                            apply(session, member, args)
                except Refused as refusal:
                    if session.mode == "config-if-range" and not isinstance(refusal, Invalid):
                        raise Refused(f"{refusal}\n% Range command terminated because it failed on {name}") from None
                    raise

        return run

    return decorate


def each_routed(handler):
    """As `each`, for commands that a switch port does not know."""

    @each()
    @wraps(handler)
    def checked(session, interface, *args):
        if not interface.routed:
            raise Invalid
        return handler(session, interface, *args)

    return checked


def check_overlap(config, interface, addresses):
    for other in config.interfaces.values():
        if other.name == interface.name or other.shutdown or other.vrf != interface.vrf:
            continue
        for ours, theirs in product(addresses, other.addresses4):
            if ours.network.overlaps(theirs.network):
                secondary = "secondary address on " * (theirs != other.address)
                raise Refused(f"% {ours.network.network_address} overlaps with {secondary}{other.name}")


def _new(session, name):
    kind, (number, *more) = names.split(name)
    if kind == "Port-channel" and not more and 1 <= number <= session.model.highest_group:
        return Interface(name, "channel", routed=session.switch.routed_channels)
    if kind == "Vlan" and not more and 1 <= number <= 4094:
        return Interface(name, "svi", routed=True, shutdown=session.model.xe and not session.loading)
    if kind == "Loopback" and not more:
        return Interface(name, "loopback", routed=True)
    raise Invalid


def existing(session, name):
    if name not in session.config.interfaces:
        raise Invalid(2)
    return session.config.interfaces[name]


@command("config", "interface <interface>", "interface range <interfaces>")
def select(session, selection):
    single = isinstance(selection, str)
    selection = (selection,) if single else selection
    interfaces = session.config.interfaces
    interfaces.update({name: _new(session, name) for name in selection if name not in interfaces})
    session.enter("config-if" if single else "config-if-range", selection)


@command("config", "no interface <interface>")
def delete(session, name):
    if existing(session, name).kind in ("port", "management"):
        raise Refused("% Removal of physical interfaces is not permitted")
    if name == "Vlan1":
        raise Refused("% Default interface VLAN 1 may not be deleted.")
    for member in session.config.members(name):
        session.config.change(member.name, channel=None, channel_mode=None, shutdown=True)
    del session.config.interfaces[name]


@command("config", "default interface <interface>", "default interface range <interfaces>")
def default(session, selection):
    for old in [existing(session, name) for name in ((selection,) if isinstance(selection, str) else selection)]:
        routed = old.kind != "port" and old.routed
        vrf = old.vrf if old.kind == "management" else None
        session.config.interfaces[old.name] = Interface(old.name, old.kind, routed=routed, vrf=vrf)
        for member in session.config.members(old.name):
            session.config.change(member.name, **defaults((*SWITCHPORT_FIELDS, "mtu", "shutdown")))
        if isinstance(selection, str):
            session.say(f"Interface {old.name} set to default configuration")


@setting("default {description|duplex|mtu|shutdown|speed}", "default {spanning-tree|storm-control|switchport} <line>")
def default_setting(session, *words):
    session.run(" ".join(["no", *words]))


@setting("description <line>", "no description [<line>]")
@each()
def description(session, interface, text=""):
    return {"description": "" if session.negated else text[: session.model.longest_description].rstrip()}


@setting("[no] shutdown")
@each(propagates=True)
def shutdown(session, interface):
    if session.negated and interface.address:
        try:
            check_overlap(session.config, interface, interface.addresses4)
        except Refused as overlap:
            raise Refused(f"{overlap}\n{interface.name}: incorrect IP address assignment") from None
    return {"shutdown": not session.negated}


@setting("mtu <1500-9198>", "no mtu [<1500-9198>]")
@each(propagates=True)
def mtu(session, interface, size=None):
    if interface.kind == "management" or not (session.model.xe or interface.kind == "svi"):
        raise Refused(f"% Interface {interface.name} does not support user settable mtu.")
    if interface.channel and interface.channel not in session.target:
        raise Refused(f"Command rejected: {names.short(interface.name)} takes its MTU from {interface.channel}.")
    inherited = session.config.system_mtu if session.model.xe else session.config.routing_mtu
    size = inherited if session.negated else size
    if not session.model.xe and size > session.config.system_mtu:
        raise Invalid
    # The IP sizes cannot exceed it, and are hidden when they equal it.
    sizes = {name: None for name in ("ip_mtu", "ipv6_mtu") if (getattr(interface, name) or 0) >= size}
    return {"mtu": None if size == inherited else size, **sizes}
