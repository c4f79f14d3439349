"""Finds where a profile gives its nodes a larger MTU than the rest of a network has."""

from collections.abc import Iterator

from ..base.codes import Code
from ..base.problems import Problem, warning
from .layout import DEFAULT_MTU, Layout


def mtu_warnings(layout: Layout) -> Iterator[Problem]:
    """Warn of each such network, since its gateway and its other nodes drop the larger packets without a word."""
    for trunk in layout.trunks:
        for local in trunk.local_networks:
            is_untagged = local is trunk.untagged
            given, own = trunk.mtu if is_untagged else local.attachment.mtu, local.network.mtu or DEFAULT_MTU
            if not given or given <= own:
                continue
            message = (
                f"profile {layout.profile.name} gives its nodes MTU {given} on network {local.name}, which has {own}"
            )
            remedy = "remove the profile's mtu"
            if is_untagged and (needing := [each.name for each in trunk.subports if each.attachment.mtu == given]):
                message += f", because it is untagged on the link that carries {needing[0]}"
                remedy = f"make {local.name} a subport, or put {needing[0]} on another link"
            yield warning(Code.MTU_ABOVE_NETWORK, None, message, f"Set the network's mtu to {given}, or {remedy}.")
