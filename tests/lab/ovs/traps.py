"""How Open vSwitch spells each trap. Source: ovs-vswitchd.conf.db(5) and vswitch.ovsschema, of release 3.1."""

from tests.lab.ovs.blank import BRIDGE
from tests.lab.traps import ACCESS, STRANGERS, TAGGED, TRUNK, Absent, Spelling, descriptions

_SCHEMA = "vswitch.ovsschema 8.3.1"
_NO_VLANS = Absent("No table describes a VLAN, so every one exists and is active.", _SCHEMA)
_NO_DEFAULTS = Absent("A Port and an Interface take nothing from their Bridge, or from any other row.", _SCHEMA)


def _mirror(output):
    return f"--id=@mirror create Mirror name=tap select_all=true {output}\nadd Bridge {BRIDGE} mirrors @mirror\n"


def traps(model):
    port = model.port(1)
    return {
        "native VLAN tagged on every trunk": _NO_DEFAULTS,
        "native VLAN tagged on the port": [Spelling(f"set Port {port} vlan_mode=native-tagged\n")],
        "suspended VLAN": _NO_VLANS,
        "shut VLAN": _NO_VLANS,
        "private VLAN": _NO_VLANS,
        "VLAN for mirrored traffic": [Spelling(_mirror(f"output_vlan={TAGGED}"), vlan=TAGGED)],
        "VLAN kept for other ports": _NO_VLANS,
        "reserved VLAN": _NO_VLANS,
        "VLAN that cannot be created": _NO_VLANS,
        "VLAN translation": Absent("A Port has no column that maps one VLAN to another.", _SCHEMA),
        "tunnel port": [Spelling(f"set Port {port} vlan_mode=dot1q-tunnel\n")],
        "voice VLAN": Absent("An access port has only its `tag`.", _SCHEMA),
        "mirror's destination": [
            Spelling(f"--id=@port get Port {port}\n" + _mirror("output_port=@port"), asks=(ACCESS, TRUNK))
        ],
        "routed port or subinterface": Absent("A Port has no address and no subinterface.", _SCHEMA),
        "VLAN from a profile": _NO_DEFAULTS,
        "dormant VLAN lines": [Spelling(model.dormant_setting(port, STRANGERS), later=False)],
        "member that falls back": [Spelling(later=f"set Port {model.channel(1)} other_config:lacp-fallback-ab=true\n")],
        "routed by default": _NO_DEFAULTS,
        "shut by default": _NO_DEFAULTS,
        "another default VLAN": _NO_DEFAULTS,
        "jumbo MTU by default": _NO_DEFAULTS,
        "no MTU for an interface": Absent("Each Interface has `mtu_request`.", "ovs-vswitchd.conf.db(5)"),
        "prompt of another shape": Absent("It is run by programs, and not at a prompt.", "ovs-vswitchd.conf.db(5)"),
        "very large reply": [
            Spelling(
                "".join(f"set Interface {model.port(n)} external_ids:note={'x' * 40_000}\n" for n in range(40, 46))
            )
        ],
        "unexpected line": [Spelling(f"set Bridge {BRIDGE} flood_vlans={STRANGERS} other_config:never-seen=1\n")],
        "banner that looks like configuration": Absent("The database has no banner.", _SCHEMA),
        "description with a tab, or beyond ASCII": descriptions(model),
    }
