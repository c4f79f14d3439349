"""Making, naming and removing VLANs.

Sources: the 7160's records (`no vlan` is silent, and leaves every line that names the VLAN); AVD (`vlan internal
order`, `trunk group`).
Unverified: that a VLAN which a routed port or EVPN holds is refused, and in which words; the length of a name.
"""

from tests.lab.cli.errors import Invalid, Refused
from tests.lab.eos.grammar import command, undoing
from tests.lab.eos.state import Vlan

_LONGEST_NAME = 32


def create_vlans(session, vlans):
    config = session.config
    new = [vlan for vlan in sorted(vlans) if vlan not in config.vlans]
    if new and not session.loading and new[-1] >= config.internal_order()[1]:
        running = session.switch.config
        if held := {*running.internal_vlans(), *running.dynamic_vlans()}.intersection(new):
            raise Refused(f"% VLAN {min(held)} is in use as an internal VLAN")
    config.vlans |= dict.fromkeys(new, Vlan())


@command("config", "vlan <vlans>")
def enter_vlans(session, vlans):
    create_vlans(session, vlans)
    session.enter("vlan", vlans)


@command("config", *undoing("vlan <vlans>"))
def remove_vlans(session, vlans):
    for vlan in vlans:
        session.config.vlans.pop(vlan, None)
    session.config.vlans.setdefault(1, Vlan())


def _change(session, change):
    vlans = session.config.vlans
    for number in session.target:
        vlans[number] = change(vlans.get(number, Vlan()))


@command("vlan", "name <line>", *undoing("name [<line>]"))
def name_vlan(session, name=""):
    if len(name) > _LONGEST_NAME:
        raise Invalid
    _change(session, lambda vlan: vlan._replace(name=None if session.negated else name))


@command("vlan", "state {active|suspend}", *undoing("state"))
def set_state(session, state="active"):
    _change(session, lambda vlan: vlan._replace(suspended=state == "suspend"))


@command("vlan", "private-vlan {isolated|community} primary vlan <1-4094>", *undoing("private-vlan"))
def private_vlan(session, *_):
    _change(session, lambda vlan: vlan._replace(private=None if session.negated else session.command))


@command("vlan", "trunk group <word>", *undoing("trunk group [<word>]"))
def trunk_group(session, group=None):
    def change(vlan):
        if not session.negated:
            return vlan._replace(trunk_groups=vlan.trunk_groups | {group})
        return vlan._replace(trunk_groups=vlan.trunk_groups - {group} if group else frozenset())

    _change(session, change)


@command(
    "config", "vlan internal order {ascending|descending} [range <2-4094> <2-4094>]", *undoing("vlan internal order")
)
def internal_order(session, direction="ascending", low=1006, high=4094):
    if low > high:
        raise Invalid
    session.config.remove("vlan internal order")
    if (direction, low, high) != ("ascending", 1006, 4094):
        session.config.sections[f"vlan internal order {direction} range {low} {high}"] = ()
