"""What an operator would have configured, in each model's own words."""


def vlans(model, *ids):
    return "".join(f"vlan {vlan}\n" if model.is_ios else f"set vlans v{vlan} vlan-id {vlan}\n" for vlan in ids)


def interface(model, name, ios=(), junos=()):
    if model.is_ios:
        return "".join(f"{line}\n" for line in (f"interface {name}", *(f" {line}" for line in ios)))
    return "".join(f"set interfaces {name} {line}\n" for line in junos)


def _switching(model):
    return "unit 0 family ethernet-switching", "interface-mode" if model.name == "junos-els" else "port-mode"


def access_port(model, name, vlan):
    family, mode = _switching(model)
    ios = [f"switchport access vlan {vlan}", "switchport mode access"]
    return interface(model, name, ios, [f"{family} {mode} access", f"{family} vlan members v{vlan}"])


def trunk_port(model, name, native, *tagged):
    """With no VLANs at all, it carries every one."""
    family, mode = _switching(model)
    carried = [vlan for vlan in (native, *tagged) if vlan]
    ios = ["switchport trunk encapsulation dot1q"] * (model.name == "ios-15")
    ios += [f"switchport trunk native vlan {native}"] * bool(native)
    ios += [f"switchport trunk allowed vlan {','.join(map(str, carried))}"] * bool(carried)
    els = model.name == "junos-els"
    junos = [f"{family} vlan members {vlan}" for vlan in (carried if els else tagged) or ["all"]]
    junos += [f"{'' if els else family} native-vlan-id {native}"] * bool(native)
    return interface(model, name, [*ios, "switchport mode trunk"], [f"{family} {mode} trunk", *junos])


def lacp_channel(model, number, members, native, *tagged):
    name = model.channel(number)
    config = trunk_port(model, name, native, *tagged)
    if not model.is_ios:
        config += "set chassis aggregated-devices ethernet device-count 48\n"
        config += f"set interfaces {name} aggregated-ether-options lacp active\n"
    for member in members:
        config += trunk_port(model, member, native, *tagged) * model.is_ios
        config += interface(model, member, [f"channel-group {number} mode active"], [f"ether-options 802.3ad {name}"])
    return config


def routed_port(model, name):
    address = f"198.18.{name.rpartition('/')[2]}.1"
    ios = ["no switchport", f"ip address {address} 255.255.255.252"]
    return interface(model, name, ios, [f"unit 0 family inet address {address}/30"])


def shut(model, name):
    return interface(model, name, ["shutdown"], ["disable"])


def described(model, name, text):
    return interface(model, name, [f"description {text}"], [f'description "{text}"'])


def lldp(model):
    return "lldp run\n" if model.is_ios else "set protocols lldp interface all\n"


def spanning_tree(model):
    return "" if model.is_ios else "set protocols rstp interface all\n"


ARCHIVE = "archive\n path flash:archive\n"
