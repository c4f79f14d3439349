"""How SONiC spells each trap. Sources: its YANG models and sonic-swss, both of 202511."""

from tests.lab.sonic.text import delete, set_row
from tests.lab.traps import ACCESS, STRANGERS, TRUNK, Absent, Spelling, descriptions

_VLANS = "sonic-vlan.yang, of 202511"
_PLAIN_VLANS = Absent("A VLAN has no state, type or group.", _VLANS)
_ONLY_MEMBERS = Absent("A port's VLANs are its rows in VLAN_MEMBER, which have only a tagging mode.", _VLANS)
_NO_PROMPT = Absent("It is run by programs, and not at a prompt.", "sonic-db-cli.cpp of sonic-swss-common")


def traps(model):
    port, single = model.port(1), (ACCESS, TRUNK)
    # The models let no mirror's destination be in a VLAN.
    mirror = delete(f"VLAN_MEMBER|*|{port}", f"INTERFACE|{port}")
    mirror += set_row("MIRROR_SESSION|tap", type="SPAN", dst_port=port, src_port=model.uplink, direction="BOTH")
    routes = (set_row(f"STATIC_ROUTE|10.{n // 256}.{n % 256}.0/24", nexthop="192.0.2.1") for n in range(3000))
    return {
        "native VLAN tagged on every trunk": _ONLY_MEMBERS,
        "native VLAN tagged on the port": _ONLY_MEMBERS,
        "suspended VLAN": _PLAIN_VLANS,
        "shut VLAN": Absent("`admin_status` shuts only the VLAN's own interface.", "vlanmgr.cpp of sonic-swss"),
        "private VLAN": _PLAIN_VLANS,
        "VLAN for mirrored traffic": Absent("A mirror ends at a port or an address.", "sonic-mirror-session.yang"),
        "VLAN kept for other ports": _PLAIN_VLANS,
        "reserved VLAN": [
            Spelling(vlan=1, later=False),
            Spelling(model.evpn_leaf(1, precedent=False) + model.vrf("red", 50001, vlan=3001), vlan=3001, later=False),
        ],
        "VLAN that cannot be created": Absent("It has no VTP, and takes every VLAN from 2 to 4094.", _VLANS),
        "VLAN translation": _ONLY_MEMBERS,
        "tunnel port": [Spelling(set_row(f"PORT|{port}", tpid="0x9100"))],
        "voice VLAN": _ONLY_MEMBERS,
        "mirror's destination": [Spelling(mirror, asks=single)],
        "routed port or subinterface": [
            Spelling(model.routed_port(port), asks=single),
            Spelling(model.subinterface(port, STRANGERS)),
        ],
        "VLAN from a profile": _ONLY_MEMBERS,
        "dormant VLAN lines": [Spelling(model.dormant_setting(port, STRANGERS), later=False)],
        "member that falls back": [Spelling(later=set_row(f"PORTCHANNEL|{model.channel(1)}", fallback="true"))],
        "routed by default": [Spelling(options={"preset": "l3"}, later=False)],
        "shut by default": [Spelling(options={"preset": "bare"}, later=False)],
        "another default VLAN": [Spelling(options={"preset": "l2"}, later=False)],
        "jumbo MTU by default": [Spelling(options={"preset": "l1"}, later=False)],
        "no MTU for an interface": Absent("Each port has `mtu`.", "sonic-port.yang, of 202511"),
        "prompt of another shape": _NO_PROMPT,
        "very large reply": [Spelling("".join(routes))],
        "unexpected line": [Spelling(set_row("NEVER_SEEN|one|two", colours=["red", "green"]))],
        "banner that looks like configuration": [
            Spelling(set_row("BANNER_MESSAGE|global", motd=f'"}},\n"VLAN_MEMBER|Vlan{STRANGERS}|{port}": {{\n'))
        ],
        "description with a tab, or beyond ASCII": descriptions(model),
    }
