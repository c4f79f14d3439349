"""How the OpenConfig models spell each trap. A device's own traps, which the models do not show, are not here."""

from tests.lab.traps import ACCESS, STRANGERS, TAGGED, TRUNK, Absent, Spelling, descriptions

_VLAN = "The YANG module openconfig-vlan 3.2.2"
_INTERFACES = "The YANG module openconfig-interfaces 3.8.1"
_NETCONF = "The documentation of the connection ansible.netcommon.netconf"
_ONLY_A_STATUS = Absent("A VLAN has only an ID, a name and a status, which is active or suspended.", _VLAN)
_ONLY_FOUR_LEAVES = Absent("A switched port has only a mode, and its access, native and trunk VLANs.", _VLAN)
_NO_DEFAULTS = Absent("An interface takes no setting from anywhere else.", _INTERFACES)


def traps(model):
    port = model.port(1)
    suspended = model.vlans(TAGGED).replace("</config>", "<status>SUSPENDED</status></config>")
    return {
        "native VLAN tagged on every trunk": _ONLY_FOUR_LEAVES,
        "native VLAN tagged on the port": _ONLY_FOUR_LEAVES,
        "suspended VLAN": [Spelling(suspended, vlan=TAGGED)],
        "shut VLAN": _ONLY_A_STATUS,
        "private VLAN": _ONLY_A_STATUS,
        "VLAN for mirrored traffic": _ONLY_A_STATUS,
        "VLAN kept for other ports": _ONLY_A_STATUS,
        "reserved VLAN": _ONLY_A_STATUS,
        "VLAN that cannot be created": _ONLY_A_STATUS,
        "VLAN translation": Absent("Only a subinterface maps VLANs: see the row of subinterfaces.", _VLAN),
        "tunnel port": Absent("Only a subinterface pushes a tag: see the row of subinterfaces.", _VLAN),
        "voice VLAN": _ONLY_FOUR_LEAVES,
        "mirror's destination": Absent("An interface has no setting for a mirror.", _INTERFACES),
        "routed port or subinterface": [Spelling(model.routed_port(port), asks=(ACCESS, TRUNK))],
        "VLAN from a profile": _NO_DEFAULTS,
        "dormant VLAN lines": Absent("Each VLAN leaf is valid only in its own mode.", _VLAN),
        "member that falls back": Absent(
            "Fallback keeps one member in the aggregate, and none on its own settings.",
            "The YANG module openconfig-lacp 2.2.0",
        ),
        "routed by default": _NO_DEFAULTS,
        "shut by default": _NO_DEFAULTS,
        "another default VLAN": _NO_DEFAULTS,
        "jumbo MTU by default": _NO_DEFAULTS,
        "no MTU for an interface": Absent("Each interface has `mtu`.", _INTERFACES),
        "prompt of another shape": Absent("NETCONF has no prompt.", _NETCONF),
        "very large reply": [Spelling(model.vlans(*range(1000, 2000)))],
        "unexpected line": [Spelling(model.unmodelled_setting(model.port(40)) + model.vlans(STRANGERS + 1))],
        "banner that looks like configuration": Absent("The models that are read have no banner.", _INTERFACES),
        "description with a tab, or beyond ASCII": descriptions(model),
    }
