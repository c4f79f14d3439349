"""What a port does to tags. Each family's `translation.py` says where its rules come from.

These hold on every simulated family. No source was found for them, so they are the readings that do most harm:

- A tag without a mapping is taken as a VLAN's own ID, even if that VLAN is the target of a mapping.
- A frame that is tagged with the untagged VLAN's ID gets into that VLAN.
- A VLAN that is allowed under a mapped tag's own number still leaves with that tag.
- A mapping whose tag or target is the native VLAN stops both of its VLANs. understack's pull request 1310 reports
  that such a tag breaks a port.
- A mapping that the vendor calls unsupported is taken without a word, and does nothing.

Mappings that add or match a second tag are kept as lines, and show only in `PortView.retags`.
"""

from typing import NamedTuple


class Pairs(dict):
    """A dict that nobody changes, so that a view which holds one can be hashed."""

    def __hash__(self):
        return hash(frozenset(self.items()))


NO_PAIRS = Pairs()


class Rewriting(NamedTuple):
    """The mappings that are in effect, which may be fewer than those that are configured."""

    inward: Pairs = NO_PAIRS  # tag: VLAN
    outward: Pairs = NO_PAIRS  # VLAN: tag
    only_mapped_in: bool = False
    only_mapped_out: bool = False
    tunnels: bool = False  # every frame gets into the untagged VLAN, whatever its tag

    @classmethod
    def both_ways(cls, mappings):
        return cls(Pairs(mappings), Pairs({vlan: tag for tag, vlan in mappings.items()}))

    @classmethod
    def to_carried(cls, mappings, allowed):
        """Only the mappings whose target is allowed on the trunk."""
        return cls.both_ways({tag: vlan for tag, vlan in mappings.items() if vlan in allowed})

    def stopped(self, native):
        """The VLANs that pass nothing because a mapping names the native VLAN."""
        pairs = (*self.inward.items(), *((tag, vlan) for vlan, tag in self.outward.items()))
        return frozenset(each for tag, vlan in pairs if native in (tag, vlan) for each in (native, vlan))


PLAIN, TUNNEL = Rewriting(), Rewriting(tunnels=True)


def vlan_for(port, tag):
    """As `Switch.vlan_for`, of a PortView, which does not know whether a VLAN exists."""
    rules = port.rewriting
    if rules.only_mapped_in and tag not in rules.inward:
        return None
    vlan = port.untagged if tag is None or rules.tunnels else rules.inward.get(tag, tag)
    return vlan if _passes(port, vlan) else None


def tag_for(port, vlan):
    """As `Switch.tag_for`, of a PortView."""
    rules = port.rewriting
    if not _passes(port, vlan) or (rules.only_mapped_out and vlan not in rules.outward):
        return False
    return None if vlan == port.untagged else rules.outward.get(vlan, vlan)


def _passes(port, vlan):
    is_up = port.enabled and not port.suspended and not port.routed
    return is_up and vlan is not None and (vlan == port.untagged or vlan in port.tagged) and vlan not in port.blocked
