"""What a port's marker records of the deployment that it serves, and of the tenant who had it before."""

from dataclasses import replace

from ...model.claims import NodeRequest, Request
from ...model.deployment import NO_TENANT, FormerTenant, Standing
from ...model.marker import Kind, Marker
from ...model.phase import DEPLOYED_PHASES, Phase
from ...model.vlans import Vlans
from .facts import SwitchFacts

STAGING_SECONDS = 3600
# Staging again so soon does not start the hour anew, so that a repeated run has nothing to change.
_RESTAGING_SECONDS = 300


def with_tenant(facts: SwitchFacts, request: Request, name: str, new: Marker, vlans: Vlans, *, is_same: bool) -> Marker:
    """Bring these words of a port's new marker up to date. It is to carry `vlans`; `is_same` if no setting changes."""
    old = facts.marker(facts.config.interfaces[name])
    if new.is_fixed:
        new = replace(new, tenant=None, deployment=None, staged_at=None)
    elif request.usage and new.uuid:
        new = _with_deployment(facts, request, old, new, is_same=is_same)
    elif new.kind is Kind.IDLE:
        new = replace(new, tenant=None, staged_at=None, deployment=new.deployment if new.uuid else None)
    next_tenant = old.next_tenant if old and is_same and old.tenant == new.tenant else None
    return replace(new, former=_former(facts, request, name, old, new, vlans), next_tenant=next_tenant)


def with_present_tenant(facts: SwitchFacts, name: str, restored: Marker, vlans: Vlans) -> Marker:
    """The same for a marker that an undo puts back. Whose server is on the port is no setting, and does not go back."""
    now = facts.marker(facts.config.interfaces[name])
    if now and now.uuid and now.uuid == restored.uuid and not (now.is_fixed or restored.is_fixed):
        restored = replace(
            restored, tenant=now.tenant if restored.kind is Kind.PORT else None, deployment=now.deployment
        )
    former = _former(facts, Request(name, None, ""), name, now, restored, vlans)
    return replace(restored, staged_at=None, former=former if restored.kind else None, next_tenant=None)


def is_staged(facts: SwitchFacts, marker: Marker | None, request: Request) -> bool:
    """Whether rackwire_phase has put the port where it is, less than an hour ago and in the node's present state."""
    if not (marker and marker.staged_at and request.usage) or marker.uuid not in (request.ironic_ports or ()):
        return False
    if (
        not 0
        <= facts.settings.safety.now + _RESTAGING_SECONDS - marker.staged_at
        < STAGING_SECONDS + _RESTAGING_SECONDS
    ):
        return False
    standing = request.usage.standing(marker.deployment, marker.tenant)
    return standing is Standing.SAME or (standing is Standing.UNRECORDED and request.phase is Phase.IDLE)


def _with_deployment(facts: SwitchFacts, request: Request, old: Marker | None, new: Marker, *, is_same: bool) -> Marker:
    usage = request.usage
    if not usage:
        return new
    is_staging = isinstance(request, NodeRequest) and request.is_staged
    fresh = replace(new, tenant=usage.tenant if new.kind is Kind.PORT else None, deployment=usage.deployment)
    fresh = replace(fresh, staged_at=_staged_at(facts, old, new) if is_staging else None)
    if not old or old.uuid != new.uuid or old.is_fixed:
        return fresh
    standing = usage.standing(old.deployment, old.tenant)
    is_deployed = request.phase in DEPLOYED_PHASES
    if standing.proves_nothing and is_same and not is_deployed:
        # To record this would let the next run take it for proof.
        return replace(old, held=new.held, off=new.off, port_class=new.port_class)
    if standing is Standing.OLDER:
        return replace(fresh, tenant=old.tenant if new.kind is Kind.PORT else None, deployment=old.deployment)
    if old.serves_a_tenant and fresh.serves_a_tenant and standing is not Standing.REDEPLOYED:
        fresh = replace(fresh, tenant=fresh.tenant or old.tenant)
    # Only a deployment's time must be current. In other phases, it is written along with a change.
    instances = [each.instance if each else None for each in (old.deployment, usage.deployment)]
    is_current = standing is Standing.SAME and instances[0] == instances[1]
    may_wait = not (fresh.serves_a_tenant or is_staging or standing.proves_nothing)
    unchanged = replace(fresh, deployment=old.deployment)
    return unchanged if is_same and unchanged == old and (is_current or may_wait) else fresh


def _staged_at(facts: SwitchFacts, old: Marker | None, new: Marker) -> int:
    now = facts.settings.safety.now
    if old and old.staged_at and (old.kind, old.phase) == (new.kind, new.phase):
        return old.staged_at if abs(now - old.staged_at) < _RESTAGING_SECONDS else now
    return now


def _former(
    facts: SwitchFacts, request: Request, name: str, old: Marker | None, new: Marker, vlans: Vlans
) -> FormerTenant | None:
    """Remember the tenant's VLANs that leave the port, and forget those that it is given again."""
    if not old:
        return None
    former, switching = old.former, facts.config.switching_of(name)
    tenant = old.tenant
    if not old.deployment and old.serves_a_tenant and request.usage and old.uuid == new.uuid:
        # The marker is from before tenants were recorded, and Ironic's word is all that there is.
        tenant = tenant or request.usage.tenant
    carried = switching.vlans if switching else frozenset()
    if old.is_routed or (old.tenant and not old.kind):
        # A rail has only just become a switched port again: in a run that was killed, or by hand.
        carried -= {facts.dialect.default_vlan}
    had = old.tenants_share(carried)
    if old.next_tenant not in (None, NO_TENANT, request.usage and request.usage.tenant) and carried - had:
        # The tenant to whom a killed run had begun to give the port has gone too.
        tenant, had = old.next_tenant, carried - had
    if tenant and (gone := had - vlans):
        own = (network.vlans(facts.dialect.default_vlan) for network in request.own_networks)
        if gone := gone.difference(facts.shared_vlans, *own):
            former = FormerTenant(tenant, gone | former.vlans if former and former.tenant == tenant else gone)
    remaining = former.vlans - vlans if former else frozenset()
    return FormerTenant.of(former.tenant, remaining) if former and remaining else None
