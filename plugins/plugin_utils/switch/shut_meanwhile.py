"""Someone who shuts a port during a run has a reason. Going back must not bring that port up again."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..model.marker import read_marker
from .config import Interface, SwitchConfig
from .driver import Dialect, Family
from .plan import Plan


def shut_by_others(plan: Plan, current: SwitchConfig, family: Family) -> Iterator[str]:
    """The interfaces that are shut now, though no part of the plan would shut them."""
    for name, now in current.interfaces.items():
        before, after = plan.before.interfaces.get(name), plan.after.interfaces.get(name)
        is_unasked = before and after and before.enabled and after.enabled and not now.enabled
        if is_unasked and not ((family.shuts_on_the_way and _role(before) != _role(after)) or _is_marked_off(now)):
            yield name


def leaving_shut(plan: Plan, names: Collection[str], dialect: Dialect) -> Plan:
    """The plan as if those had been shut before it began, so that its rollback leaves them so."""
    ports = plan.before.interfaces
    shut = {name: dialect.shut(name, ports[name].description, plan.before) for name in names}
    return replace(plan, before=replace(plan.before, interfaces={**ports, **shut})) if shut else plan


def _is_marked_off(port: Interface) -> bool:
    """A driver that shuts a port for a moment may say so in its marker."""
    marker = read_marker(port.description)
    return bool(marker and marker.off and not marker.held)


def _role(port: Interface | None) -> object:
    return port and (port.parent, port.aggregation, port.routing, port.switching is None)
