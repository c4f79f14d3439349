"""What the traps of IOS-like command lines have in common."""

from tests.lab.traps import NATIVE, STRANGERS, TAGGED, Absent, Spelling

_ROUTES = 4000


def in_each_vlan(*lines, before=""):
    """The same lines under the server's VLANs: so it meets them with its untagged VLAN, or with its tagged one."""
    return [Spelling(before + f"vlan {TAGGED}\n" + "".join(f" {line}\n" for line in lines), vlan=TAGGED)]


def banner_text(model):
    """Lines that would stop the server, hide the rest of the configuration or end the reply, if they were no text."""
    port = model.interface(model.port(1), "shutdown", f"switchport access vlan {STRANGERS}")
    return f"Rules of this switch:\n{port}vlan {NATIVE}\n state suspend\nvlan dot1q tag native\nend\n% Invalid input\n"


def many_routes(spell):
    """Some 150 kB of configuration. `spell` gives the words for a /24, from its address."""
    return "".join(f"ip route {spell(f'10.{n // 250}.{n % 250}.0')} 192.0.2.1\n" for n in range(_ROUTES))


def one_default_vlan(source):
    return Absent("A port without a VLAN line is always on VLAN 1.", source)
