"""The rows that CONFIG_DB is to have after a plan."""

from collections.abc import Iterator

from ...switch.config import Gateway, Interface
from ...switch.kinds import VNIS, VRFS
from ...switch.overlay import Extension
from ...switch.plan import Change, Plan
from .gateways import VLAN_FIELDS, left_behind
from .overlay import rows_of
from .ports import own_key
from .rows import Row, Rows, list_in, owner_of, table_of, with_fields


def changes_in(plan: Plan) -> Iterator[Change[Interface] | Change[Gateway] | Change[Extension]]:
    for changes in (plan.interfaces, plan.gateways, plan.of(VNIS), plan.of(VRFS)):
        yield from changes.values()  # type: ignore[misc]


def target_of(plan: Plan, config: Rows) -> dict[str, Row]:
    """All that goes is taken away first, since a row may pass from one object to another."""
    rows = dict(config)
    for change in changes_in(plan):
        for key in _rows(change.before):
            rows.pop(key, None)
    for vlan, naming in plan.vlans.items():
        if naming.after is not None:
            rows[f"VLAN|Vlan{vlan}"] = with_fields({"vlanid": str(vlan)}, alias=naming.after or None)
    for change in changes_in(plan):
        rows |= _rows(change.after)
    for vlan, gateway in plan.gateways.items():
        key = f"VLAN|Vlan{vlan}"
        rest = with_fields(config.get(key, {"vlanid": str(vlan)}), **dict.fromkeys(VLAN_FIELDS))
        if vlan in plan.vlans and (alias := plan.vlans[vlan].after):
            rest["alias"] = alias
        own = gateway.after.syntax[key] if gateway.after else left_behind(gateway.before) if gateway.before else {}
        rows[key] = {**rest, **own}
    for name, port in plan.interfaces.items():
        _see_to_the_rest(rows, config, name, port)
    for vlan in (vlan for vlan, name in plan.vlans.items() if name.after is None):
        rows.pop(f"VLAN|Vlan{vlan}", None)
    return _without_stray_members(rows, config, plan)


def _rows(thing: Interface | Gateway | Extension | None) -> Rows:
    if isinstance(thing, Extension):
        return rows_of(thing)
    rows: Rows = thing.syntax.rows if isinstance(thing, Interface) else thing.syntax if thing else {}
    return rows


def _see_to_the_rest(rows: dict[str, Row], config: Rows, name: str, port: Change[Interface]) -> None:
    """It keeps the fields that we do not model. No ACL table may name a port-channel that is gone."""
    if side := port.before or port.after:
        if port.after:
            rows[own_key(name)] = {**side.syntax.rest, **rows[own_key(name)]}
        for key in side.syntax.filters if not (port.before and port.after) else ():
            bound = [each for each in list_in(rows.get(key, {}), "ports") if each != name] + [name] * bool(port.after)
            if key in config:
                rows[key] = with_fields(rows[key], **{"ports@": ",".join(bound) or None})


def _without_stray_members(rows: dict[str, Row], config: Rows, plan: Plan) -> dict[str, Row]:
    """A VLAN that goes leaves a peer link too. One that a port of the plan is to keep stays, as a plain VLAN."""
    for key in [key for key in rows if table_of(key) == "VLAN_MEMBER"]:
        vlan = f"VLAN|{key.split('|')[1]}"
        if vlan in config and vlan not in rows and owner_of(key) in plan.interfaces:
            rows[vlan] = with_fields(config[vlan], description=None)
    gone = {f"VLAN_MEMBER|{owner_of(key)}" for key in config.keys() - rows.keys() if table_of(key) == "VLAN"}
    return {key: row for key, row in rows.items() if key.rpartition("|")[0] not in gone}
