"""`router bgp`: its blocks for VLANs, bundles and VRFs. Its other lines are kept, and hardly checked.

Sources: the captures of 4.23 and AVD's templates (the spelling); suzieq's capture (automatic targets);
networking-generic-switch (`no vlan` here removes a
block, and no VLAN); the errors that gnetcli looks for (a second AS number).
Unverified: that a VLAN's equal import and export are shown as `both`, and a VRF's `both` as two lines; that a bundle's
`vlan` without `add` replaces its list; that a VLAN can be in only one block or bundle, and the words of that refusal;
that a block may name a VLAN or a VRF that does not exist; the prompts.
"""

from typing import NamedTuple

from tests.lab.cli.errors import Refused
from tests.lab.eos import names
from tests.lab.eos.bgp import Bgp
from tests.lab.eos.grammar import command, undoing

_BRIDGING = "bgp-vlan bgp-bundle"
_ROUTING = "bgp bgp-af bgp-vrf bgp-vrf-af"
_KEPT = (
    "aggregate-address|bgp|distance|graceful-restart|graceful-restart-helper|maximum-paths|neighbor|network|timers"
    "|update"
)
_WAYS = {"import": ("import",), "export": ("export",), "both": ("import", "export")}


class _Block(NamedTuple):
    label: str  # in the prompt
    asn: int
    path: tuple = ()
    parent: "_Block | None" = None


def _bgp(session):
    """Another login may have removed the process meanwhile."""
    return session.config.bgp or Bgp(session.target.asn, {(): ()})


def _edit(session, is_replaced, *added):
    bgp, path = _bgp(session), session.target.path
    kept = [line for line in bgp.blocks.get(path, ()) if line in added or not is_replaced(line)]
    session.config.bgp = bgp.with_lines(path, dict.fromkeys((*kept, *added)))


def _positive(session):
    return session.command.split(" ", 1)[1] if session.negated else session.command


@command("config", "router bgp <1-4294967295>", *undoing("router bgp [<1-4294967295>]"))
def process(session, asn=None):
    config = session.config
    if config.bgp and asn not in (None, config.bgp.asn):
        raise Refused(f"% BGP is already running with AS number {config.bgp.asn}")
    config.bgp = None if session.negated else config.bgp or Bgp(asn, {(): ()})
    if not session.negated:
        session.enter("bgp", _Block("router-bgp", asn))


def _open(session, mode, label):
    bgp, outer = _bgp(session), session.target
    path = (*outer.path, _positive(session))
    if session.negated:
        session.config.bgp = bgp.without(path)
    else:
        session.config.bgp = bgp.with_lines(path, bgp.blocks.get(path, ()))
        session.enter(mode, _Block(label, outer.asn, path, outer))


def _check_are_free(session, vlans, path):
    for vlan, holder in _bgp(session).vlan_blocks().items():
        if vlan in vlans and holder != path:
            raise Refused(f"% VLAN {vlan} is already configured in {holder[0]}")


@command("bgp", "vlan <1-4094>", *undoing("vlan <1-4094>"))
def vlan_block(session, vlan):
    if not session.negated:
        _check_are_free(session, {vlan}, (session.command,))
    _open(session, "bgp-vlan", f"macvrf-{vlan}")


@command("bgp", "vlan-aware-bundle <word>", *undoing("vlan-aware-bundle <word>"))
def bundle(session, name):
    _open(session, "bgp-bundle", f"macvrf-{name}")


@command("bgp", "vrf <word>", *undoing("vrf <word>"))
def vrf_block(session, name):
    _open(session, "bgp-vrf", f"router-bgp-vrf-{name}")


@command("bgp", "[no] address-family {evpn|ipv4|ipv6|rt-membership|vpn-ipv4|vpn-ipv6}")
@command("bgp-vrf", "[no] address-family {ipv4|ipv6}")
def address_family(session, _):
    _open(session, f"{session.mode}-af", f"{session.target.label}-af")


@command("bgp-bundle", "vlan [{add|remove}] <vlans>", *undoing("vlan [<vlans>]"))
def bundle_vlans(session, *words):
    path = session.target.path
    before = _bgp(session).vlans_of(path)
    named = words[-1] if words else before
    if session.negated or "remove" in words:
        after = before - named
    else:
        _check_are_free(session, named, path)
        after = before | named if "add" in words else named
    _edit(session, lambda line: line.startswith("vlan "), *([f"vlan {names.ranges(after)}"] if after else []))


@command(f"{_BRIDGING} bgp-vrf", "rd <distinguisher>", *undoing("rd [<distinguisher>]"))
@command(_BRIDGING, "[no] rd auto")
@command("bgp bgp-vrf", "router-id <ipv4>", *undoing("router-id [<ipv4>]"))
@command(_BRIDGING, "[no] redistribute {learned|static|igmp|host-route|router-mac|dot1x}")
@command(_ROUTING, "[no] redistribute {connected|static|attached-host|ospf|isis} [route-map <word>]")
def single_line(session, *_):
    words = _positive(session).split()
    start = " ".join(words[: 2 if words[0] == "redistribute" else 1])
    _edit(session, lambda line: f"{line} ".startswith(f"{start} "), *([] if session.negated else [session.command]))


@command(_BRIDGING, "[no] route-target export auto [<1-65535>]", "[no] route-target import auto <1-65535>")
def automatic_target(session, *_):
    line = _positive(session)
    _edit(session, lambda old: old == line, *([] if session.negated else [line]))


@command(_BRIDGING, "[no] route-target {import|export|both} <distinguisher>")
def bridging_target(session, way, target):
    bgp, path = _bgp(session), session.target.path
    spellings = {each: f"route-target {each} {target}" for each in _WAYS}
    ways = {each for word, line in spellings.items() if line in bgp.blocks.get(path, ()) for each in _WAYS[word]}
    ways = ways.difference(_WAYS[way]) if session.negated else ways.union(_WAYS[way])
    shown = [line for word, line in spellings.items() if set(_WAYS[word]) == ways]
    _edit(session, lambda line: line in spellings.values(), *shown)


@command("bgp-vrf", "[no] route-target {import|export|both} [{evpn|vpn-ipv4|vpn-ipv6}] <distinguisher>")
def routing_target(session, way, *rest):
    lines = [" ".join(("route-target", each, *rest)) for each in _WAYS[way]]
    _edit(session, lambda line: line in lines, *([] if session.negated else lines))


@command(_ROUTING, f"[no] {{{_KEPT}}} [<line>]")
def kept_line(session, *_):
    """`no` removes the lines that start with its words. Some settings are shown in that form."""
    start = _positive(session)
    is_shown = not session.negated or start.startswith("bgp default") or start.endswith(" activate")

    def is_replaced(line):
        return line == f"no {start}" or (session.negated and f"{line} ".startswith(f"{start} "))

    _edit(session, is_replaced, *([session.command] if is_shown else []))
