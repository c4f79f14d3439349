"""How EOS spells each trap.

Sources: the templates of pyavd 6.4 (every line here); ansible/ansible 28309 (the prompt of a modular switch); AVD's
issue 3123 (a prompt with the time, and models that take no `mtu`), and its issue 3367 (individual fallback).
"""

from tests.lab.cli.traps import banner_text, in_each_vlan, many_routes, one_default_vlan
from tests.lab.traps import MISSING, NATIVE, STRANGERS, TAGGED, Absent, Spelling, descriptions

_VLANS = "Arista's template for VLANs, in pyavd 6.4"
_DEFAULTS = "Arista's templates for `switchport default` and `interface defaults`, in pyavd 6.4"


def traps(model):
    port = model.port(1)
    jumbo = "interface defaults\n   mtu 9214\n"
    evpn = model.vxlan_leaf() + model.interface("Vxlan1", "vxlan vrf red vni 50001")
    profile = f"interface profile servers\n   command switchport access vlan {STRANGERS}\n"
    phone = "switchport mode trunk phone"
    return {
        "native VLAN tagged on every trunk": Absent("Only a port has that setting.", _DEFAULTS),
        "native VLAN tagged on the port": [Spelling(model.interface(port, "switchport dot1q vlan tag required"))],
        "suspended VLAN": in_each_vlan("state suspend"),
        "shut VLAN": Absent("A VLAN has a state, but no `shutdown`.", _VLANS),
        "private VLAN": in_each_vlan(f"private-vlan isolated primary vlan {STRANGERS}"),
        "VLAN for mirrored traffic": Absent("No setting gives a VLAN to a mirror.", _VLANS),
        "VLAN kept for other ports": in_each_vlan("trunk group storage"),
        "reserved VLAN": [
            Spelling(model.routed_port(model.port(40)), vlan=1006, later=False),
            Spelling(evpn, vlan=4094, later=False),
        ],
        "VLAN that cannot be created": Absent("It has no VTP, and room for every VLAN.", "The templates of pyavd 6.4"),
        "VLAN translation": [Spelling(model.interface(port, f"switchport vlan translation {TAGGED} {STRANGERS}"))],
        "tunnel port": [Spelling(model.interface(port, "switchport mode dot1q-tunnel"))],
        "voice VLAN": [
            Spelling(model.interface(port, f"switchport phone vlan {STRANGERS}", phone)),
            Spelling(f"switchport default phone vlan {STRANGERS}\n" + model.interface(port, phone)),
        ],
        "mirror's destination": [Spelling(f"monitor session tap destination {port}\n")],
        "routed port or subinterface": [
            Spelling(model.routed_port(port), asks=("access", "trunk")),
            Spelling(model.interface(f"{port}.{STRANGERS}", f"encapsulation dot1q vlan {STRANGERS}")),
        ],
        "VLAN from a profile": [Spelling(profile + model.interface(port, "profile servers"), later=False)],
        "dormant VLAN lines": [Spelling(model.dormant_setting(port, STRANGERS), later=False)],
        "member that falls back": [
            Spelling(later=model.interface(model.channel(1), f"port-channel lacp fallback {kind}"))
            for kind in ("individual", "static")
        ],
        "routed by default": [Spelling("switchport default mode routed\n", later=False)],
        "shut by default": [Spelling("interface defaults\n   ethernet\n      shutdown\n", later=False)],
        "another default VLAN": one_default_vlan(_DEFAULTS),
        "jumbo MTU by default": [Spelling(jumbo, later=False)],
        "no MTU for an interface": [Spelling(options={"has_interface_mtu": False, "has_l2_mtu": False}, later=False)],
        "prompt of another shape": [
            Spelling(options={"supervisor": "s1"}, later=False),
            Spelling(options={"prompt_with_time": "{}__%H:%M:%S"}, later=False),
            Spelling(options={"prompt_with_time": "[%H:%M:%S] {}", "supervisor": "s2"}, later=False),
            Spelling("hostname config-s-leaf.example.net\n"),
        ],
        "very large reply": [Spelling(many_routes(lambda address: f"{address}/24"))],
        "unexpected line": [
            Spelling(f"router bgp 65001\n   vlan {MISSING}\n      rd auto\nvlan internal order descending\n"),
            Spelling(f"switchport default phone vlan {STRANGERS}\nvlan {NATIVE}\n   name state suspend\n"),
        ],
        "banner that looks like configuration": [Spelling(f"banner motd\n{banner_text(model)}EOF\n")],
        "description with a tab, or beyond ASCII": descriptions(model),
    }
